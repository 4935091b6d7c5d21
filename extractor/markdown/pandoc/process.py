"""One long-lived `pandoc lua` process."""

import contextlib
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import msgspec

from extractor.markdown.pandoc.ast import API_VERSION, Node, node
from utils.errors import Docs2VaultError, PageError, TransientError
from utils.files import stderr_tail

_HERE = Path(__file__).parent
# New objects stay in 1 MB, which fits a core's cache, and old ones are not
# collected below 64 MB. That saves a fifth of Pandoc's time.
_MEMORY = ("+RTS", "-H1m", "-A1m", "-O64m", "-RTS")


def _executable() -> Path:
    """The bundled Pandoc, so that every user gets the same output."""
    spec = find_spec("pypandoc")
    name = "pandoc.exe" if sys.platform == "win32" else "pandoc"
    if spec and spec.origin:
        path = Path(spec.origin).parent / "files" / name
        if path.is_file():
            return path
    raise Docs2VaultError(
        "Pandoc is missing: run `pip install pypandoc-binary`."
    )


class PandocWorker:
    """A long-lived Pandoc process that writes syntax trees as Markdown."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._errors: IO[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            self._errors = TemporaryFile()  # noqa: SIM115
            self._process = subprocess.Popen(
                [_executable(), *_MEMORY, "lua", "serve.lua", "dialect.lua"],
                # On Windows, Lua cannot open a path that is not ASCII.
                cwd=_HERE,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
            )
        return self._process

    def write(self, blocks: list[Node], has_mathml: bool = False) -> str:
        """The blocks as Markdown."""
        document = {
            "pandoc-api-version": API_VERSION,
            "meta": {"mathml": node("MetaBool", has_mathml)},
            "blocks": blocks,
        }
        try:
            is_done, reply = self._exchange(msgspec.json.encode(document))
        except BaseException as error:
            said = stderr_tail(self._errors)
            # Whatever cut the exchange short, the pipes are out of step.
            self.close()
            if isinstance(error, OSError | msgspec.DecodeError):
                raise TransientError(
                    f"Pandoc stopped unexpectedly{said}"
                ) from error
            raise
        if not is_done:
            cause = reply.partition("\n")[0][:200]
            raise PageError(f"Pandoc could not convert the page: {cause}")
        return reply

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            with contextlib.suppress(OSError), process:
                pass
        if self._errors:
            self._errors.close()
            self._errors = None

    def _exchange(self, request: bytes) -> tuple[bool, str]:
        process = self.start()
        assert process.stdin and process.stdout
        process.stdin.write(request + b"\n")
        process.stdin.flush()
        reply = process.stdout.readline()
        return msgspec.json.decode(reply, type=tuple[bool, str])
