"""The words on links to the previous and the next page."""

ENGLISH = r"next|prev|previous|up"
JAPANESE = r"[前次上](へ|の?(ページ|章|節|項目?|トピック)へ?)?"
