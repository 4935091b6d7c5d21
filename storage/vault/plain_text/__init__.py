"""Markdown back to readable text.

`blocks` keeps a page's structure, for retrieval chunks and for `check`.
`lines` keeps each word on its line, for `search` and the notes of updates.
"""
