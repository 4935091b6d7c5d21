# Sites for the first-try figure. Each was chosen, and its entry written from its HTML, before the tool had been
# run on it. Keys as in wild.yaml.
# They are other people's work, for measuring only. The selectors are model-written.
codeigniter:
  generator: hand-written, a script draws the menu (ja), CodeIgniter 2
  origin:
    repo: codeigniter-jp/ci-ja
    commit: f2c44ab906182d45064c3be651f82007aec23eef
    folder: user_guide_ja
    keep: ^([^/]*|overview/.*|general/.*|database/.*)$
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: div#content
  title: div#content h1
  optional: ^toc\.html$|^(general/ancillary_classes\.html|general/quick_reference\.html|overview/index\.html)$
  chrome: none
mecab:
  generator: hand-written (ja), MeCab
  origin:
    repo: taku910/mecab
    commit: 61b90ba6e669dc2d7d533d4a80d206f3b31d52b1
    folder: mecab/doc
    keep: ^[^/]*$
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: body
  title: h1, head > title
  chrome: none
  optional: (?!)
dbflute:
  generator: in-house generator (ja), DBFlute
  origin:
    repo: dbflute/dbflute-document
    commit: 178a59ed1b8c35913638b7ef81018150201523c8
    folder: web
    keep: ^ja/manual/function/ormapper/behavior/
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  start: ja/manual/function/ormapper/behavior/index.html
  content: div#content
  title: div#content h1
  optional: sidemenu\.html$
  chrome: none
boostjp:
  generator: in-house generator (ja), boostjp
  origin:
    repo: boostjp/boostjp.github.io
    commit: 5b9dd58d8b9f35c1fab57f270f6580833bec710e
    keep: ^tips(\.html|/[a-l].*)$
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  start: tips.html
  content: '[itemprop=articleBody], main h1'
  title: main h1
  chrome: none
  optional: (?!)
pgbulkload:
  generator: hand-written (ja and en), NTT pg_bulkload
  origin:
    repo: ossc-db/pg_bulkload
    commit: 190c4f8462a72b2937a2765e165da57d90714bb4
    folder: docs
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: body
  chrome: p.footer, div.navigation
  either: div.index, body > div:first-child
  title: h1, head > title
  optional: (?!)
xnp2:
  generator: hand-written frameset (ja), Xnp2
  origin:
    repo: nonakap/xnp2-help
    commit: a4c518f12c0f9bcd9b90be9f037bae0b3ea080f5
    folder: help/ja
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: body
  optional: ^(index|menu)\.html$
  unwanted: \?|^(index|menu)\.html$
  title: head > title, h1, h2, h3
  chrome: none
gimageview:
  generator: DocBook in EUC-JP (ja), GImageView
  origin:
    repo: ashie/gimageview
    commit: d2732b9c137fa14d9778a569f75ce7b74a1f1b49
    folder: doc/ja
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: body
  chrome: div.navheader, div.navfooter
  either: div.toc
  title: head > title
  optional: (?!)
boomerang:
  generator: hand-written (ja), Yahoo! boomerang
  origin:
    repo: YahooArchive/boomerang
    commit: 11ad90a22d25815775aba6b42a0ddab9c69df861
    folder: doc
    keep: ^ja/
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  start: ja/index.html
  content: body
  chrome: p.perma-link
  either: body > span:first-child
  title: h1, head > title
  optional: (?!)
cubby:
  generator: Maven site (ja), Seasar Cubby
  origin:
    repo: seasarorg/cubby
    commit: daa57bc6631db90d48b011a21f55739764dbd292
    folder: www/2
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: div#contentBox
  title: head > title, div#contentBox h2
  optional: ^presentation/
  chrome: none
ethna:
  generator: PukiWiki with a house skin (ja), Ethna
  origin:
    repo: ethna/ethna.github.com
    commit: 02a4288b9f1e59eac2145ed7842c9162d8b327e7
    folder: old
    keep: ^(index|ethna|ethna-document|ethna-document-(tutorial|faq).*|ethna-document-dev_guide(-(app|form|db).*)?)\.html$
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: div#logo h1, div#body, div#note
  chrome: a.anchor_super, div.jumpmenu
  either: div#body > div.contents, div#body > a
  title: div#logo, div#body h2
  optional: (?!)
tritonn:
  generator: qwikWeb (ja), Tritonn
  origin:
    repo: mroonga/mroonga.github.com
    commit: cd1987bf8f1dcefdeb7c2fb19d98451c54ebe243
    folder: tritonn
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: div.main > h1, div.body_main
  either: a.label
  title: div.main > h1
  optional: ^_|^FrontPage|-presen\.html$
  chrome: none
mroonga:
  generator: Sphinx with a house theme (ja), Mroonga
  origin:
    repo: mroonga/mroonga.github.com
    commit: cd1987bf8f1dcefdeb7c2fb19d98451c54ebe243
    folder: ja/docs
    keep: ^(?!news)
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: div.body
  chrome: a.headerlink, td.linenos
  either: div.contents.topic
  optional: ^(genindex|search)\.html$
  title: div.body h1
luajit:
  generator: hand-written, LuaJIT
  origin:
    repo: LuaJIT/LuaJIT
    commit: 1ee778a4e37122d8ca7d5733c590a47dafd6b15c
    folder: doc
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  start: luajit.html
  content: div#head h1, div#main
  title: div#head h1
  chrome: none
  optional: (?!)
luasocket:
  generator: hand-written, LuaSocket
  origin:
    repo: lunarmodules/luasocket
    commit: 4844a48fbf76b0400fd7b7e4d15d244484019df1
    folder: docs
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: body
  chrome: div.header, div.footer
  title: head > title, h2
  optional: (?!)
penlight:
  generator: LDoc, Penlight
  origin:
    repo: lunarmodules/Penlight
    commit: c317508c90cb384da22e79f6bd405eb4e406fc79
    folder: docs
    keep: ^(index|manual/|classes/|libraries/pl\.[a-l])
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: div#content
  title: div#content h1, div#content h2
  chrome: none
  optional: (?!)
ant:
  generator: hand-written frameset, Apache Ant
  origin:
    repo: apache/ant
    commit: db67f07fa6af3651aa975b2975335d88f88261ed
    folder: manual
    keep: ^([^/]*|Tasks/[a-c][^/]*)$
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: body
  optional: ^(index|toc|[a-z]*list)\.html$
  unwanted: \?|^index\.html$
  title: head > title, h1, h2
  chrome: none
h2:
  generator: in-house generator with a table layout, H2
  origin:
    repo: h2database/h2database.github.io
    commit: 34e8cd9508afef2892e86ba2027ed267daf04cad
    folder: html
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  start: main.html
  content: div.content
  either: a[href="#top"]
  optional: ^(frame|source|sourceError|cheatSheet)\.html$
  title: div.content h1, head > title
  chrome: none
swig:
  generator: hand-written, SWIG
  origin:
    repo: swig/www
    commit: f5b34e79d592827e4223baed6c4d1de4cb5afb76
    folder: Doc4.3
    keep: ^(index|Contents|Sections|Preface|Introduction|Windows|Scripting|SWIG|Preprocessor|Library|Arguments|Customization|Contract|Varargs|Warnings|Modules|CCache|Go|R)\.html$
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: body
  either: div.sectiontoc
  title: h1, head > title
  chrome: none
  optional: (?!)
autohotkey:
  generator: hand-written, a script draws the menu, AutoHotkey
  origin:
    repo: AutoHotkey/AutoHotkeyDocs
    commit: 2ebde9da319d149eef155d04863f19cef471a4e1
    folder: docs
    keep: ^(index\.htm|lib/(index|[A-C][^/]*)\.htm|Hotkeys\.htm|FAQ\.htm|Program\.htm)$
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  start: index.htm
  content: body
  title: h1, head > title
  chrome: none
  optional: (?!)
pcre2:
  generator: man pages made into HTML, PCRE2
  origin:
    repo: PCRE2Project/pcre2
    commit: 1cad831209af67d24298c301a74c615d3a6d57eb
    folder: doc/html
    keep: ^(index|pcre2|pcre2(build|callout|compat|jit|limits|matching|partial|perform|posix|sample|demo|syntax)|pcre2_[a-g].*)\.html$
    drop: \.(zip|war|jar|pdf|pptx?|gz)$
  content: body
  either: body > h1 + p, body > h1 + p + p, body > p:last-child
  title: h1, head > title
  chrome: none
  optional: ^(pcre2_get_match_data_heapframes_size\.html)$
