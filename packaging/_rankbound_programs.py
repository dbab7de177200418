"""Starts the wheel's two programs. It stands outside the package, whose import takes a while."""

import os
import signal
import sys


def _become(name: str) -> None:
    program = os.path.join(os.path.dirname(os.path.abspath(__file__)), "rankbound", "bin", name)
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


def command() -> None:
    _become("rankbound")


def server() -> None:
    _become("rankbound-server")
