"""Files that open the mirror in another tool."""

from storage.exports.result import ExportResult
from storage.mirror import Mirror
from utils.errors import ConfigError, Docs2VaultError

FORMATS = ("mkdocs", "docusaurus", "rag")
DEFAULT_CHUNK_SIZE = 500
MIN_CHUNK_SIZE = 20

__all__ = ["DEFAULT_CHUNK_SIZE", "FORMATS", "ExportResult", "export"]


def export(
    mirror: Mirror, format: str, chunk_size: int = DEFAULT_CHUNK_SIZE
) -> ExportResult:
    """`chunk_size` is in estimated tokens, and only `rag` uses it."""
    if format not in FORMATS:
        raise ConfigError(
            f"There is no export named {format!r}. "
            f"Choose from {', '.join(FORMATS)}."
        )
    if chunk_size < MIN_CHUNK_SIZE:
        raise ConfigError(f"--chunk-size must be at least {MIN_CHUNK_SIZE}.")
    if not mirror.db.value("SELECT 1 FROM pages"):
        raise Docs2VaultError("The mirror has no pages to export yet.")
    if format != "rag" and mirror.flavor != "portable":
        raise ConfigError(
            f"The links of the {mirror.flavor} flavour do not work in "
            f"{format}. Run `rebuild --flavor portable` first."
        )
    # Each is imported on demand, so that a crawl loads no Markdown parser.
    if format == "rag":
        from storage.exports.rag import export_rag

        return export_rag(mirror, chunk_size)
    if format == "mkdocs":
        from storage.exports.mkdocs import export_mkdocs

        return export_mkdocs(mirror)
    from storage.exports.docusaurus import export_docusaurus

    return export_docusaurus(mirror)
