"""Spells a number in one of the counting styles of CSS."""

_ALPHABETS = {
    "alpha": "abcdefghijklmnopqrstuvwxyz",
    "latin": "abcdefghijklmnopqrstuvwxyz",
    "greek": "αβγδεζηθικλμνξοπρστυφχψω",
    "katakana-iroha": "イロハニホヘトチリヌルヲワカヨタレソツネナラム",
    "hiragana-iroha": "いろはにほへとちりぬるをわかよたれそつねならむ",
    "katakana": "アイウエオカキクケコサシスセソタチツテトナニヌネノ",
    "hiragana": "あいうえおかきくけこさしすせそたちつてとなにぬねの",
}
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")


def spell_number(number: int, style: str) -> str:
    """Gives digits for a style, or for a number, that has no letters here."""
    if style in ("disc", "circle", "square", "none"):
        return ""
    letters = next((a for name, a in _ALPHABETS.items() if name in style), "")
    spelled = f"{number:02}" if "leading-zero" in style else str(number)
    if 0 < number <= len(letters):
        spelled = letters[number - 1]
    elif 0 < number < 100 and "roman" in style:
        spelled = _ROMAN_TENS[number // 10] + _ROMAN_ONES[number % 10]
    return spelled.upper() if "upper" in style else spelled
