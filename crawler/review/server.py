"""The HTTP side of `review`: its routes, and the checks on each request."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path

import msgspec
from aiohttp import web

from crawler.review.workspace import ACTIONS, PageQuery, Workspace
from utils.errors import Docs2VaultError, PageError, TransientError

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

_STATIC = Path(__file__).with_name("static")
# Python's own table reads the Windows registry, which may be wrong about .js.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_LOADS_NOTHING = (
    "default-src 'none'; img-src 'self' data:; base-uri 'none'; "
    "style-src 'self' 'unsafe-inline'; form-action 'none'; "
)
_OUR_POLICY = (
    f"{_LOADS_NOTHING}script-src 'self'; connect-src 'self'; "
    "frame-src 'self'; frame-ancestors 'none'"
)
_SITE_POLICY = (
    f"{_LOADS_NOTHING}frame-ancestors 'self'; sandbox allow-same-origin"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
_TOLD_TO_THE_USER = (
    Docs2VaultError,
    PageError,
    TransientError,
    OSError,
    ValueError,
    LookupError,
)


class ReviewServer:
    """Answers only requests that come from its own page and know `secret`."""

    def __init__(self, workspace: Workspace, port: int) -> None:
        self._workspace, self._one_at_a_time = workspace, asyncio.Lock()
        self._secret = secrets.token_urlsafe(18)
        self._hosts = {
            f"{name}:{port}".removesuffix(":80")
            for name in ("127.0.0.1", "localhost")
        }
        self.address = f"http://127.0.0.1:{port}/{self._secret}/"
        self.app = app = web.Application(middlewares=[self._guard])
        app.router.add_get("/{secret}/", self._static)
        app.router.add_get("/{secret}/static/{name}", self._static)
        app.router.add_get("/{secret}/original", self._original)
        app.router.add_get("/{secret}/file", self._file)
        app.router.add_post("/{secret}/api/{action}", self._api)
        app.on_cleanup.append(lambda _: workspace.close())

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Handler
    ) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        origin = request.headers.get("Origin", f"http://{host}")
        given = request.match_info.get("secret", "").encode(errors="replace")
        if not (
            host in self._hosts
            and origin == f"http://{host}"
            and secrets.compare_digest(given, self._secret.encode())
        ):
            raise web.HTTPForbidden(
                text="Open the whole address that `review` printed."
            )
        try:
            response = await handler(request)
        except _TOLD_TO_THE_USER as error:
            message = self._workspace.secrets.redact(str(error))
            response = web.json_response({"error": message}, status=400)
        response.headers.update(_HEADERS)
        response.headers.setdefault("Content-Security-Policy", _OUR_POLICY)
        return response

    async def _static(self, request: web.Request) -> web.Response:
        files = {each.name: each for each in _STATIC.iterdir()}
        file = files.get(request.match_info.get("name", "index.html"))
        if file is None or file.suffix not in _TYPES:
            raise web.HTTPNotFound
        text = file.read_text("utf-8")
        return web.Response(text=text, content_type=_TYPES[file.suffix])

    async def _original(self, request: web.Request) -> web.Response:
        key = request.query.get("key", "")
        html = self._workspace.original(key, "rendered" in request.query)
        return _from_the_site(html.encode(), "text/html; charset=utf-8")

    async def _file(self, request: web.Request) -> web.Response:
        found = self._workspace.files.load(request.query.get("url", ""))
        if found is None:
            raise web.HTTPNotFound
        return _from_the_site(*found)

    async def _api(self, request: web.Request) -> web.Response:
        query = msgspec.json.decode(await request.read(), type=PageQuery)
        if (action := ACTIONS.get(request.match_info["action"])) is None:
            raise web.HTTPNotFound
        async with self._one_at_a_time:
            return web.json_response(await action(self._workspace, query))


def _from_the_site(body: bytes, content_type: str) -> web.Response:
    headers = {
        "Content-Type": content_type,
        "Content-Security-Policy": _SITE_POLICY,
    }
    return web.Response(body=body, headers=headers)
