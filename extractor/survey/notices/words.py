"""The words of not-found pages, errors, bot checks and teasers."""

from utils.text import any_of

# These two must be the whole of a heading, apart from a status code.
MISSING_HEADING = any_of(
    r"((the |this )?(page|file|document|resource) )?(was )?not found",
    r"(this |that )?page (does not|doesn.t) exist",
    r"(this )?page (could not|cannot|can.t) be found",
    r"(お探しの|指定された)?(ページ|ファイル)[がは]?"
    r"(見つかりません|存在しません)(でした)?",
    r"(页面|网页|頁面|網頁)(未找到|不存在)|(找不到|未找到)(页面|网页|頁面|網頁)",
    r"페이지를 찾을 수 없습니다",
    r"seite (wurde )?nicht gefunden",
    r"page (introuvable|non trouvée)",
    r"p[aá]gina (no encontrada|não encontrada|non trovata)",
    r"страница не найдена",
)
DOWN_HEADING = any_of(
    r"(the )?(service|site|server) (is )?(temporarily )?unavailable",
    r"temporarily unavailable",
    r"(site |website )?(is )?(down for|under(going)?) maintenance",
    r"we.ll be (right )?back( soon| shortly)?",
    r"(ただいま|只今|現在)?、?(システム|サーバー?)?メンテナンス中(です)?",
    r"(系统|系統|网站|網站)?(维护|維護)中",
    r"(서비스|시스템)? ?점검 ?중(입니다)?",
    r"(site )?en (maintenance|mantenimiento)|em manutenção|in manutenzione",
)
MISSING_SENTENCE = any_of(
    r"(page|url|document|file) (that )?you( a|.)?(re| were| have)?"
    r" (looking for|requested)[^.]{0,30}"
    r"(not|n.t|no longer|removed|moved)",
    r"requested (url|page|resource)\b.{0,200} (not|n.t) (be )?found",
    r"(could ?n.t|could not|can.?t|cannot) find (what you|the page|that page)",
    r"(お探しの|指定された|アクセスされた|ご指定の)(ページ|URL|ファイル)"
    r"[^。]{0,40}(見つかりません|存在しません|見つけることができません|削除され)",
    r"[您你](要|所)?(访问|訪問|查找|请求)的(页面|頁面|网页).{0,10}(不存在|找不到)",
    r"요청하신 페이지.{0,20}(찾을 수 없|존재하지 않)",
    r"(angeforderte|gesuchte) seite.{0,40}nicht",
    r"page (demandée|que vous (re)?cherchez).{0,20}(pas|introuvable)",
    r"página (solicitada|que (busca|você procura)s?).{0,20}(no|não) ",
    r"запрашиваемая страница.{0,20}не ",
)
DOWN_SENTENCE = any_of(
    r"(we are|we.re|(site|service|server|system) is) (currently |temporarily )"
    r"(down|unavailable|offline|unable|undergoing|performing|under )",
    r"(we are|we.re|this (web)?site is) (down for|undergoing|performing)"
    r"[^.]{0,20}maintenance",
    r"(ただいま|只今|ただ今|現在)[^。]{0,30}"
    r"(メンテナンス(作業)?(中です|中のため|を(行|実施し)っ?て)|利用いただけません)",
    r"メンテナンス(中)?のため[^。]{0,30}(停止|休止)して(おり|い)ます",
    r"正在(进行|進行)?(系统|系統)?(维护|維護)",
    r"현재.{0,20}점검 ?중",
    r"(derzeit|zurzeit|vorübergehend).{0,40}(wartung|nicht verfügbar)",
    r"(actuellement|temporairement) (en maintenance|indisponible)",
    r"temporalmente (no disponible|fuera de servicio)",
    r"ведутся технические работы|временно недоступен",
)
# A title that names no subject, so that the sentence below it may decide.
PLAIN_HEADING = any_of(
    r"|error|oops|sorry|notice|(scheduled |site |system )?maintenance( mode)?",
    r"エラー|お知らせ|(システム|サーバー?)?メンテナンス(のお知らせ)?",
    r"错误|錯誤|오류|fehler|erreur|ошибка|wartung(sarbeiten)?",
    r"технические работы",
)
# How a manual speaks of an error, and a notice does not.
EXPLAINING = any_of(
    r"\b(returned|returns|raised|thrown|throws|occurs|means|indicates|shown"
    r"|displayed|when|status code|exception)\b",
    r"場合[にの]|とき|返[さしすり]|発生|表示され|表示し|示します|設定|例外|原因",
    r"返回(该|此|状态)|表示|抛出",
)
# What a notice speaks of: the page, the site, and coming back.
TO_A_VISITOR = any_of(
    r"\b(pages?|url|links?|address|(web)?site|search|home(page)?|sorry|apolog"
    r"\w+|later|soon|shortly|back|maintenance|patience|thank|we|us|our|lost"
    r"|here|looking|administrator|webmaster|not found)\b",
    r"ページ|URL|アドレス|サイト|検索|トップ|申し訳|恐れ入|迷惑|不便|お待ち|しばらく"
    r"|時間をお|メンテナンス|再開|理解|協力|了承",
    r"页面|頁面|网页|網頁|网址|首页|首頁|抱歉|稍后|稍後|维护|維護|페이지|죄송|점검|잠시",
    r"seite|später|wartung|plus tard|p[aá]gina|tarde|tardi|страниц|позже",
)
SIGN_IN = any_of(
    r"\b(log|sign)[ -]?[io]n\b|authenticat|session",
    r"ログイン|サインイン|ログオン|認証|登录|登入|로그인",
    r"anmeld|connexion|connecter|iniciar sesi|entrar|acced|вход|войти",
)

# Requests to the visitor, each of which starts where its sentence does.
HUMAN_CHECK = any_of(
    r"(please |we need to |let us )?(verify(ing)?|confirm|prove|make sure)"
    r" (that )?you( a|.)re (a human|human|not a (ro)?bot)",
    r"are you (a )?(human|robot)|i( a|.)m not a robot",
    r"checking (your browser|if the site connection is secure)",
    r"(please )?complete the (security check|captcha)",
    r"(our systems have |we have |we )?detected unusual (traffic|activity)",
    r"(please )?enable javascript and cookies to continue",
    r"(あなたが|私は)?(人間である|ロボットで(は)?ない)ことを(確認|証明)し(てくだ|てい)",
    r"私はロボットではありません|(お使いの)?ブラウザー?を(確認|チェック)しています",
    r"请?(验证|确认|確認)[您你]是(否是)?(真人|人类)|사람인지 확인",
    r"(bitte )?bestätigen sie, dass sie (ein mensch|kein roboter)",
    r"(veuillez )?(vérifie|confirme)[rz] que vous êtes (un )?humain",
)
# What a script prints when it fails, under any title.
SCRIPT_ERROR = any_of(
    r"(php )?(fatal error|parse error|warning) ?: .{0,400} on line \d+",
    r"error establishing a database connection|sqlstate\[\w+\]",
)
# The pages that Tomcat, Spring Boot, IIS, Apache and others make themselves.
SERVER_HEADING = any_of(
    r"http ?(status|error|ステータス) ?5\d\d|whitelabel error page",
    r"server error in|'.*' アプリケーションでサーバー ?エラー",
    r"(5\d\d\W*)?(internal server error|proxy error)$",
)
SERVER_SENTENCE = any_of(
    r"the server encountered an (internal error|unexpected condition)",
    r"has no explicit mapping for /error|apache tomcat/\d|powered by jetty",
    r"occurred (during the execution of the current web|on the server)",
    r"現在の web 要求を実行中に|the proxy server received an invalid",
)
# Headings that need a `WALL_PHRASE` below them to make a wall.
WALL_HEADING = any_of(
    r"((internal|server|database|system|unexpected|5\d\d) )+error$",
    r"(an? )?(unexpected )?error (has )?occurred$|something went wrong$",
    r"(50[24] )?(bad gateway|gateway time-?out)$|(429 )?too many requests$",
    r"(403 )?forbidden$|(access|request) (denied|blocked|rejected)$|blocked\b",
    r"just a moment|one (moment|more step)|attention required|please wait$",
    r"(security|browser|bot|human) (check|verification)$",
    HUMAN_CHECK.pattern,
    r"(システム|サーバー?|データベース|内部)エラー$|エラーが発生しました$",
    r"アクセス(制限|拒否|が集中しています)$|しばらくお待ちください$|セキュリティ(確認|チェック)$",
)
# Sentences that a server says to its visitor, and a manual only quotes.
WALL_PHRASE = any_of(
    HUMAN_CHECK.pattern,
    SCRIPT_ERROR.pattern,
    SERVER_SENTENCE.pattern,
    DOWN_SENTENCE.pattern,
    r"something went wrong|(please )?try again (later|in a few|shortly)",
    r"an? (unexpected |internal )?error (has )?occurred",
    r"(could ?n.t|could not|cannot|can.t|unable to|failed to) connect to",
    r"(database )?connection (refused|failed|timed out)|too many connections",
    r"uncaught exception|traceback \(most recent call last\)",
    r"(you|your \w+( \w+)?) (have|has|was) (been )?(blocked|rate.limited)",
    r"requested url was rejected|permission to access .{0,200} on this server",
    r"(sign|log) ?in to (read|view|see|continue)|(members|subscribers) only",
    r"エラーが発生しました|(データベース|サーバー?)[にへ]の?接続(できません|に失敗しました)",
    r"(時間|しばらく)(を[お置]いて|してから|経ってから)|アクセスが(集中して|ブロックされ)",
    r"会員限定|続きを(読む|ご覧になる)には",
    r"请稍后[再重]试|잠시 후 다시|versuchen sie es später|réessayer plus tard",
)
# Single words that a wall is likely to have, and a real page may have too.
WALL_HINT = any_of(
    r"\b(error|exception|fatal|fail(ed|ure)|unavailable|denied|forbidden"
    r"|blocked|refused|timed? ?out|sorry|oops|apolog\w+|maintenance|captcha"
    r"|(sign|log)[ -]?in|subscri\w+|expired|suspended|try again|not found"
    r"|temporar\w+|outage|upstream|stack trace|unable|could ?n.t"
    r"|could not|problem|warning)\b",
    r"エラー|失敗|障害|メンテナンス|ログイン|会員|拒否|ブロック|申し訳|迷惑|お待ちください",
    r"できませんでした|错误|錯誤|抱歉|维护|登录|오류|점검|로그인",
    r"fehler|wartung|anmelden|erreur|désolé|errore|\berro\b|ошибка",
)
# How a release tells that a page's subject has gone, or gone elsewhere.
RETIREMENT = any_of(
    r"\b(removed|dropped|deprecated|discontinued|obsolete|moved|merged"
    r"|replaced|superseded|renamed|no longer (supported|needed|used))\b",
    r"廃止|非推奨|(削除|移動|移行|統合)(し|され)ました|提供を?終了",
)
