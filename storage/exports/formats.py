"""The names that exports share with the command line and with the crawl."""

# Each is a module of this package with a function `export`, which takes a
# `Project` and gives the user's next step. It is imported on demand, so that
# a crawl loads no Markdown parser.
SITE_FORMATS = ("mkdocs", "docusaurus")
FORMATS = (*SITE_FORMATS, "rag")

# The file that marks an export's folder. It holds the format's name, then a
# path and a digest on each line. A line is added before its file is written,
# so that an export may be killed at any moment.
EXPORT_RECORD = ".docs2vault-export"
# The user's own pages and attachments stand where a host's would.
NOTES_FOLDER = "team-notes"
