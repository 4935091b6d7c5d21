"""A loopback server for a generated site or a folder."""

import mimetypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

Content = Callable[[str], bytes | None]


def from_folder(root: Path) -> Content:
    def read(path: str) -> bytes | None:
        file = root / path.lstrip("/")
        file = file / "index.html" if path.endswith("/") else file
        is_inside = ".." not in file.parts[len(root.parts) :]
        return file.read_bytes() if is_inside and file.is_file() else None

    return read


@contextmanager
def serving(content: Content, latency: float) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            time.sleep(latency)
            path = unquote(urlsplit(self.path).path)
            body = content(path)
            self.send_response(404 if body is None else 200)
            kind = mimetypes.guess_type(path)[0] or "text/html"
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, format: str, *args: object) -> None:
            """Printing each request would be timed too."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
