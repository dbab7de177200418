"""A private rankbound-server that lives no longer than this process."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .errors import UnavailableError

# The shell waits for a line on its input, or for the end of it when this process dies, even by
# SIGKILL. Then it stops the server, whose state is disposable, and removes its directory.
_KEEPER = """
"$1" --grpc 127.0.0.1:0 --http off --data "$2/data" --log-level error </dev/null 2>"$2/log" &
server=$!
exec >/dev/null 2>&1
read -r _
kill -KILL $server
wait $server
rm -rf "$2"
"""


def _find_program() -> str:
    named = os.environ.get("RANKBOUND_SERVER_PROGRAM")
    package = Path(__file__).resolve().parent
    in_checkout = (package / "../../../build/rankbound-server").resolve()
    # A wheel's own, and that of a conda environment that may not be activated.
    places: list[str | Path] = [
        package / "bin/rankbound-server",
        Path(sys.prefix, "bin/rankbound-server"),
    ]
    places = [named] if named else [*places, "rankbound-server", in_checkout]
    for place in places:
        if found := shutil.which(str(place)):
            return found
    raise UnavailableError(
        f"{named or 'rankbound-server'} was not found. Install the wheel that has it, put it on "
        "PATH, name it in RANKBOUND_SERVER_PROGRAM, or give the address of a running server.",
        "UNAVAILABLE",
    )


def _is_inherited(variable: str) -> bool:
    """Of the server's settings, only its limits apply to a private one."""
    limits = ("RANKBOUND_MAX_", "RANKBOUND_MEMORY_BUDGET", "RANKBOUND_THREADS")
    return not variable.startswith("RANKBOUND_") or variable.startswith(limits)


class LocalServer:
    def __init__(self) -> None:
        program = _find_program()
        # Other users of the machine can reach a loopback port too.
        self.token = secrets.token_hex(24)
        environment = {name: value for name, value in os.environ.items() if _is_inherited(name)}
        home = tempfile.mkdtemp(prefix="rankbound-")
        self._owner = os.getpid()
        self._keeper = subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, "rankbound-keeper", program, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**environment, "RANKBOUND_TOKEN": self.token},
            text=True,
            start_new_session=True,  # Ctrl-C in a notebook or a shell must not reach it.
        )
        assert self._keeper.stdout is not None
        words = self._keeper.stdout.readline().split()
        addresses = [word.removeprefix("grpc=") for word in words if word.startswith("grpc=")]
        if not addresses:
            log = Path(home, "log").read_text(errors="replace").strip()
            self.stop()
            raise UnavailableError(f"{program} did not start: {log}", "UNAVAILABLE")
        self.address = addresses[0]

    def stop(self) -> None:
        if self._owner == os.getpid() and self._keeper.returncode is None:
            self._keeper.communicate("\n")
