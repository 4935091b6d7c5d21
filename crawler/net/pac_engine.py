"""The JavaScript engine for a PAC script, with a browser's functions alone."""

import socket
from collections.abc import Callable
from pathlib import Path

from dukpy import JSInterpreter, JSRuntimeError
from pypac import parser_functions, parser_functions_ex

ScriptError = JSRuntimeError


class PacEngine(JSInterpreter):  # type: ignore[misc]
    """Runs one PAC script. `resolve` gives the IPv4 address of a host."""

    def __init__(self, script: str, resolve: Callable[[str], str | None]):
        super().__init__()
        functions = {
            **parser_functions.function_injections,
            **parser_functions_ex.function_injections,
            "resolve": resolve,
            "myIpAddress": lambda: resolve(socket.gethostname())
            or "127.0.0.1",
        }
        for name, function in functions.items():
            self.export_function(name, function)
        own = Path(__file__).with_name("pac_functions.js").read_text("utf-8")
        self.evaljs(own, names=list(functions))
        # dukpy refuses a last value that is not JSON, such as a function.
        self.evaljs(f"{script}\n;void 0")
        self.evaljs("void __entryPoint()")

    def find_proxy(self, url: str, host: str) -> str:
        call = "String(__entryPoint()(dukpy.url, dukpy.host))"
        return str(self.evaljs(call, url=url, host=host))

    def _init_process(self) -> None:
        """dukpy would hand over the environment, with its passwords."""

    def _init_require(self) -> None:
        """dukpy would let the script read files, by `require` or `import`."""
        self._loader = None
