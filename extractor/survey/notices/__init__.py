"""Recognises error pages and bot checks by their own words and markup.

This runs in a worker, which sees only one page. `crawler.visit.answers` takes
the result and decides, by comparing the page with the mirror's copy and with
the other pages.
"""
