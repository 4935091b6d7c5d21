"""`export --with-notes`: the user's own lines and pages, published too.

The site's text is exported whole, whatever the user did to it. Each note
goes into a labelled box after the text that it follows in the vault.
"""
