"""A letter in a symbol font becomes the sign that the reader sees."""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.styles.page import styles_in_listings

_FIRST_CODE = 33
_NO_SIGN = "\ufffd"
# Word writes the same codes in the private use area, from this one on.
_PRIVATE_CODES = 0xF000
# Each font's signs for the codes 33 to 255. Where few fonts can show the exact
# Unicode character, such as a heavy arrow, a common one stands in for it.
_FONTS = {
    "symbol": (
        "!∀#∃%&∍()*+,−./0123456789:;<=>?≅"
        "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾"
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~��"
        "�������������������������������€"
        "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵ"
        "ℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊"
        "⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
    ),
    "wingdings": (
        "✎✂✁👓🕭🕮🕯☎✆✉✉📪📫📬📭🗀🗁🗎🗏🗐🗄⌛🖮🖰🖲🖳🖴🖫🖬✇✍🖎"
        "✌🖏👍👎☜☞☝☟🖐☺😐☹💣🕱🏳🏱✈☼🌢❄🕆✞🕈✠✡☪☯🕉☸♈♉♊"
        "♋♌♍♎♏♐♑♒♓🙰🙵●○■□□❑❒🞟⧫◆❖⬩⌧↑⌘🏵🏶🙶🙷▯🄋"
        "➀➁➂➃➄➅➆➇➈➉🄌➊➋➌➍➎➏➐➑➒➓🙢🙠🙡🙣🙞🙜🙝🙟∙•⬝"
        "○○○•🞋○▪□🟁🟅★🟋🟏🟓🟑⯐⌖⯎⯏⯑✪✰🕐🕑🕒🕓🕔🕕🕖🕗🕘🕙"
        "🕚🕛⮰⮱⮲⮳⮴⮵⮶⮷🙪▪🙕🙔🙗🙖🙐🙑🙒🙓⌫⌦←→→←←→↑↓←→"
        "↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂🢬🢭✗✓☒☑"
    ),
    "wingdings2": (
        "🖊🖋🖌🖍✄✀☎🕽🗅🗆🗇🗈🗉🗊🗋🗌🗍📋🗑🗔🖵🖶🖷🖸🖭🖯🖱🖒🖓🖘🖙🖚"
        "🖛👈👉🖜🖝🖞🖟🖠🖡👆👇🖢🖣🖑✗✓☒☑☒☒⮾⮿🛇⦸🙱🙴🙲🙳‽🙹🙺🙻"
        "🙦🙤🙥🙧🙚🙘🙙🙛⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿�☉"
        "🌕☽☾⸿✝🕇🕜🕝🕞🕟🕠🕡🕢🕣🕤🕥🕦🕧🙨▪⋅•⦁●○○○○⊙⦿▪▪"
        "◾■□□□□▪▣▪🞖🞗🞘⬩⬥◇🞚◈🞛🞜🞝🞞⬪⬧◊🞠◖◗••⯀⯁⬟"
        "⯂⬣⬢⯃⯄🞡🞢🞣🞤🞥🞦🞧×××××××🞯🞰🞱🞲🞳🞴🞵🞶🞷🞸🞹🞺🞻"
        "🞼🞽🞾🞿🟀🟂🟄🟆★★✶🟌🟎🟐🟒✹🟃🟇✯🟍🟔⯌⯍※⁂"
    ),
    "wingdings3": (
        "←→↑↓↖↗↙↘⭰⭲⭱⭳⭶⭸↑↓↔↕←→↑↓⭍⮠⮡⮢⮣⮤⮥⮦⮧↵"
        "↵↵↵⮀←⭾⭿⮄⮆⮅⮇⮏⮍⮎⮌⭮⭯⎋⌤⌃⌥␣⍽⇪⮸←→←→←→←"
        "←←→←→←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷◣◢◤◥←→→�→"
        "⯅⯆⯇⯈←→↑↓←→↑↓←→↑↓←→↑↓←→↑↓←→↑↓←→↑↓"
        "←→↑↓←→←→←→←🢜🢝🢞🢟→←→←→←→↑↓←→↑↓←→↑↓"
        "←→↑↓←→↑↓⮨⮩⮪⮫⮬⮭⮮⮯←→↑↓↖↗↙↘←→↑↓↖↗↙↘"
        "←→↑↓↖↗↙↘←→↑↓←→↑↓"
    ),
    "webdings": (
        "🕷🕸🕲🕶🏆🎖🖇🗨🗩🗰🗱🌶🎗🙾🙼🗕🗖🗗⏴⏵⏶⏷⏪⏩⏮⏭⏸⏹⏺🗚🗳🛠"
        "🏗🏘🏙🏚🏜🏭🏛🏠🏖🏝🛣🔍🏔👁👂🏞🏕🛤🏟🛳🕬🕫🕨🔈🎔🎕🗬🙽🗭🗪🗫⮔"
        "✔🚲⬜🛡📦🛱⬛🚑ℹ🛩🛰🟈🕴⬤🛥🚔←🗙❓🛲🚇🚍⛳⦸⊖🚭🗮⏐🗯🗲�🚹"
        "🚺🛉🛊🚼👽🏋⛷🏂🏌🏊🏄🏍🏎🚘🗠🛢💰🏷💳👪🗡🗢🗣✯🖄✉✉✉🖹🖺🖻🕵"
        "🕰🖽🖾📋🗒🗓🕮📚🗞🗟🗃🗂🖼🎭🎜🎘🎙🎧💿🎞📷🎟🎬📽📹📾📻🎚🎛📺💻🖥"
        "🖦🖧🕹🎮🕻🕼📟🖁🖀🖨🖩🖿🖪🗜🔒🔓🗝📥📤🕳🌣🌤🌥🌦☁🌨🌧🌩🌪🌬🌫🌜"
        "🌡🛋🛏🍽🍸🛎🛍Ⓟ♿🛆🖈🎓🗤🗥🗦🗧🛪🐿🐦🐟🐕🐈🙬🙮🙭🙯🗺🌍🌏🌎🕊"
    ),
    "dingbats": (
        "✁✂✃✄☎✆✇✈✉☛☞✌✍✎✏✐✑✒✓✔✕✖✗✘✙✚✛✜✝✞✟✠"
        "✡✢✣✤✥✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀"
        "❁❂❃❄❅❆❇❈❉❊❋●❍■❏❐❑❒▲▼◆❖◗❘❙❚❛❜❝❞��"
        "��������������������������������"
        "❡❢❣❤❥❦❧♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿➀"
        "➁➂➃➄➅➆➇➈➉➊➋➌➍➎➏➐➑➒➓➔→↔↕➘➙➚➛➜➝➞➟➠"
        "➡➢➣➤➥➦➧➨➩➪➫➬➭➮➯�➱➲➳➴➵➶➷➸➹➺➻➼➽➾"
    ),
}
# An unclosed tag puts whole sentences into the font, which nobody meant.
_WORDS = re.compile(r"[A-Za-z]{3,} [A-Za-z]{3,}")


def rewrite_symbol_fonts(content: Content) -> None:
    found = content.with_style(lambda style: style.symbols)
    for element, style in (found | styles_in_listings(content.root)).items():
        if style.symbols and not _WORDS.search(tree.raw_text(element)):
            _replace_letters(content, element, style.symbols)


def _replace_letters(
    content: Content, element: HtmlElement, font: str
) -> None:
    name = "dingbats" if "dingbats" in font else font.replace(" ", "")

    def signs(text: str | None) -> str | None:
        content.discarded.append(text or "")
        return text and "".join(_sign(char, _FONTS[name]) for char in text)

    element.text = signs(element.text)
    for child in element:
        child.tail = signs(child.tail)


def _sign(char: str, signs: str) -> str:
    code = ord(char)
    if code >> 8 == _PRIVATE_CODES >> 8:
        code -= _PRIVATE_CODES
    elif code > 0xFF:
        code = ord(char.encode("cp1252", "ignore") or b"\0")
    sign = signs[code - _FIRST_CODE :][:1] if code >= _FIRST_CODE else ""
    return char if char.isspace() or sign in ("", _NO_SIGN) else sign
