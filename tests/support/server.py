"""A loopback site: a folder of files, with routes on top of it."""

import mimetypes
import threading
import time
import zlib
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Seen(NamedTuple):
    path: str
    status: int
    headers: Any
    time: float


def page(title, body="", head=""):
    return (
        f'<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        f"<title>{title}</title>{head}</head><body><main><h1>{title}</h1>"
        f"<p>This is what there is to say of {title}.</p>{body}</main>"
        "</body></html>"
    )


def links(*targets):
    return "".join(f'<p><a href="{t}">to {t}</a></p>' for t in targets)


def redirect(location, status=302, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


class Site(ThreadingHTTPServer):
    """`routes` maps a path, with or without its query, to a body, a `Reply`,
    or a function of the handler that returns one. A function that returns
    None has written to the socket itself. `*` answers any other path.
    """

    request_queue_size = 128
    daemon_threads = True

    def __init__(self, root, routes, port, tls):
        super().__init__(("127.0.0.1", port), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.root, self.routes = root and Path(root), routes
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}/"
        self.log = []
        self.etags = True
        # Called before any route; a result other than False is the answer.
        self.intercept = lambda handler: False
        self.closed = threading.Event()

    def requested(self):
        return [seen.path for seen in self.log]

    def handle_error(self, request, client_address):
        """A client that hangs up is not worth a traceback."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site, arrived = self.server, time.monotonic()
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if site.closed.is_set():
            self.close_connection = True
            return
        reply = site.intercept(self)
        if reply is False:
            reply = self._route()
        if isinstance(reply, str | bytes):
            reply = Reply(reply)
        status, headers, body = self._complete(reply)
        site.log.append(
            Seen(unquote(self.path), status, self.headers, arrived)
        )
        if reply is None:
            self.close_connection = True
            return
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    @property
    def route_path(self):
        return unquote(urlsplit(self.path).path)

    def _route(self):
        routes, root, path = (
            self.server.routes,
            self.server.root,
            self.route_path,
        )
        for key in (unquote(self.path), path, path + "index.html", "*"):
            if key in routes:
                route = routes[key]
                return route(self) if callable(route) else route
        file = root and root / path.lstrip("/")
        if file and file.is_dir():
            if not path.endswith("/"):
                return redirect(urlsplit(self.path).path + "/", 301)
            file /= "index.html"
        if file and ".." not in path.split("/") and file.is_file():
            return Reply(file.read_bytes())
        return Reply(status=404)

    def _complete(self, reply):
        if reply is None:
            return 0, {}, b""
        body = reply.body
        body = body.encode() if isinstance(body, str) else body
        name = self.route_path.rpartition("/")[2]
        kind = mimetypes.guess_type(name)[0] or (
            "application/octet-stream" if "." in name else "text/html"
        )
        headers = {"Content-Type": kind}
        if self.server.etags and reply.status == 200:
            headers["ETag"] = f'"{zlib.crc32(body):x}"'
            if self.headers["If-None-Match"] == headers["ETag"]:
                return 304, headers, b""
        return reply.status, headers | reply.headers, body

    def log_message(self, format, *args):
        """Requests are kept in Site.log instead."""


@contextmanager
def serving(root=None, routes=None, port=0, tls=None):
    with Site(root, {} if routes is None else routes, port, tls) as site:
        threading.Thread(
            target=site.serve_forever, args=(0.02,), daemon=True
        ).start()
        try:
            yield site
        finally:
            site.closed.set()
            site.shutdown()
