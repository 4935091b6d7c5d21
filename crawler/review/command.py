"""`review`: serves the review page on loopback until it is interrupted."""

import errno
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

from aiohttp import web

from crawler.commands.arguments import Arguments
from crawler.review.server import ReviewServer
from crawler.review.workspace import Workspace
from utils.errors import Docs2VaultError
from utils.logs import log_to_terminal
from utils.terminal import show


def review(arguments: Arguments) -> int:
    log_to_terminal(arguments.secrets)
    with suppress(KeyboardInterrupt):
        workspace = Workspace(arguments)
        listener = _listen(arguments.port or 0)
        server = ReviewServer(workspace, listener.getsockname()[1])
        show(server.address)
        show("Open this address to review. Press Ctrl-C to stop.", sys.stderr)
        if not arguments.no_open:
            # A browser that runs in the terminal would block the server.
            threading.Thread(
                target=webbrowser.open, args=(server.address,), daemon=True
            ).start()
        web.run_app(server.app, sock=listener, print=None, access_log=None)
    return 0


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        cause = "is in use" if is_taken else "is not open to this user"
        raise Docs2VaultError(
            f"Port {port} {cause}; choose another with --port, or leave the "
            "flag out."
        ) from None
