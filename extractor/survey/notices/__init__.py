"""What a page's own words and markup say against it being documentation.

This runs in a worker, which sees one page. `crawler.visit.answers` takes the
result and decides, with the mirror's copy and the other pages at hand.
"""
