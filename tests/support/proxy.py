"""A proxy that tunnels every host name to one loopback site."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager

import trustme


class _Tunnel(socketserver.StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        self.server.targets.append(self.rfile.readline().split()[1].decode())
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with socket.create_connection(self.server.site.server_address) as far:
            other = {far: self.request, self.request: far}
            while True:
                ready = select.select(other, [], [])[0][0]
                if not (data := ready.recv(1 << 16)):
                    return
                other[ready].sendall(data)


@contextmanager
def tunnelling_to(site):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Tunnel) as proxy:
        proxy.site, proxy.targets, proxy.daemon_threads = site, [], True
        proxy.url = f"http://127.0.0.1:{proxy.server_address[1]}"
        threading.Thread(
            target=proxy.serve_forever, args=(0.02,), daemon=True
        ).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


def company_tls(bundle, *hosts):
    """A server's context, whose authority is written to `bundle`."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(bundle)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(*hosts).configure_cert(context)
    return context
