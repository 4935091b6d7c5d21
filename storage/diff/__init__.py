"""What changed on the site, by manual, page and section.

`diff` shows it, and an update's note is written from it.
"""
