"""The service in this process, through the compiled module."""

import functools
import importlib.util
import math
import os
import queue
import re
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from . import v1
from .errors import Error, InvalidArgumentError, UnavailableError, error_of

_MODULE_FILE = "_native.abi3.so"
_BYTES_OF_UNITS = {"": 1, "b": 1} | {
    f"{letter}{rest}": base**power
    for power, letter in enumerate("kmgt", 1)
    for rest, base in {"": 1000, "b": 1000, "i": 1024, "ib": 1024}.items()
}
# What each watch looks at.
_WATCHED = {
    "TrainingService.WatchRun": "TrainingService.GetRun",
    "MonitorService.WatchMonitor": "MonitorService.GetMonitor",
}

_forks = 0
_lock = threading.Lock()


def _module_files() -> Iterator[Path]:
    """The module comes with rankbound-server: beside it in a build, or installed under lib."""
    package = Path(__file__).resolve().parent
    # A wheel's own, that of a conda environment that may not be activated, and a checkout's.
    places = [package / "bin", Path(sys.prefix, "bin"), package / "../../../build"]
    if on_path := shutil.which("rankbound-server"):
        places.insert(2, Path(on_path).resolve().parent)
    if named := os.environ.get("RANKBOUND_SERVER_PROGRAM"):
        places = [Path(named).resolve().parent]
    for place in places:
        yield from (place / _MODULE_FILE, place / "../lib/rankbound" / _MODULE_FILE)


@functools.cache
def _loaded_module() -> Any:
    file = next((each.resolve() for each in _module_files() if each.is_file()), None)
    spec = importlib.util.spec_from_file_location("rankbound._native", file) if file else None
    if spec is None:
        raise UnavailableError(
            "This is rankbound's client alone, which needs a server. Give the address of one as "
            "server= or in RANKBOUND_SERVER, or install the whole package.",
            "UNAVAILABLE",
        )
    module = importlib.util.module_from_spec(spec)
    os.register_at_fork(
        before=module.before_fork,
        after_in_parent=functools.partial(module.after_fork, False),
        after_in_child=functools.partial(module.after_fork, True),
    )
    return module


def native() -> Any:
    with _lock:
        return _loaded_module()


def _count_fork() -> None:
    global _forks, _lock
    _forks, _lock = _forks + 1, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_count_fork)


def translated(fault: RuntimeError) -> BaseException:
    """The module reports a failed call with three arguments. Anything else is the caller's own."""
    if type(fault) is not RuntimeError or list(map(type, fault.args)) != [int, str, bytes]:
        return fault
    code, message, detail = fault.args
    error = error_of(code, message, v1.Notice.FromString(detail))
    error.args = (re.sub(r"(the server's )?--(max-[a-z-]+|memory-budget)", _variable, str(error)),)
    return error


def _variable(flag: re.Match[str]) -> str:
    return "RANKBOUND_" + flag[2].upper().replace("-", "_")


def _limits_of_environment() -> dict[str, int]:
    limits = {}
    for name, text in os.environ.items():
        if text and re.fullmatch("RANKBOUND_(MAX_.+|MEMORY_BUDGET|THREADS)", name):
            size = re.fullmatch(r"0*([1-9]\d{0,14}) *([a-z]*)", text.strip().lower())
            if size is None or size[2] not in _BYTES_OF_UNITS:
                raise InvalidArgumentError(f"{name} is {text!r}; give a size such as 1000 or 8GiB")
            limit = min(int(size[1]) * _BYTES_OF_UNITS[size[2]], 2**50)
            limits[name.removeprefix("RANKBOUND_").lower()] = limit
    return limits


class InProcessService:
    """A forked process goes on with its own copy of the models and monitors. Thread-safe."""

    def __init__(self, timeout: float | None = None) -> None:
        self._native = native()
        self._handle: Any = self._native.start(_limits_of_environment())
        self._forks = _forks
        self._timeout = math.inf if timeout is None else timeout
        self.deleted_models = 0

    def close(self) -> None:
        self._handle = None

    def call(
        self,
        method: str,
        request: Any,
        arrays: tuple[Any, ...] | None = None,
        *,
        send: Callable[[bytes], None] | None = None,
        model: Any = None,
        cancelled: bytearray | None = None,
    ) -> Any:
        """`arrays` are the labels as booleans, and then each scorer's doubles."""
        if send is None and v1.STREAMING[method][1]:
            return next(self.stream(method, request))
        later = None
        if hasattr(request, "SerializeToString"):
            first = request.SerializeToString()
        else:
            later = (each.SerializeToString() for each in request)
            first = next(later, b"")
        name = method.partition(".")[2]
        try:
            answer = self._native.call(
                self._current(), name, first, later, arrays, send, model, cancelled, self._timeout
            )
        except RuntimeError as fault:
            raise translated(fault) from None
        if name == "DeleteModel":
            self.deleted_models += 1
        return v1.ANSWER_TYPES[method].FromString(answer)

    def stream(self, method: str, request: Any) -> Iterator[Any]:
        if method in _WATCHED:
            return self._changes(_WATCHED[method], request)
        if v1.STREAMING[method][1]:
            return self._answers(method, request)
        return (self.call(method, request) for _ in range(1))

    def _current(self) -> Any:
        if self._forks != _forks:
            with _lock:
                if self._forks != _forks and self._handle is not None:
                    self._handle, self._forks = self._native.successor(self._handle), _forks
        if (handle := self._handle) is None:
            raise UnavailableError("the connection is closed", "UNAVAILABLE")
        return handle

    def _changes(self, method: str, request: Any) -> Iterator[Any]:
        start, last = time.monotonic(), None
        while (waited := time.monotonic() - start) <= self._timeout:
            if (state := self.call(method, request)) != last:
                yield (last := state)
            if getattr(state, "done", False):
                return
            time.sleep(min(0.001 + waited / 20, 0.05))
        raise Error("the call took longer than its timeout", "DEADLINE_EXCEEDED")

    def _answers(self, method: str, request: Any) -> Iterator[Any]:
        """A thread makes the call, so that a later request can depend on an answer."""
        events: queue.SimpleQueue[bytes | BaseException | None] = queue.SimpleQueue()
        cancelled = bytearray(1)

        def work() -> None:
            try:
                self.call(method, request, send=events.put, cancelled=cancelled)
                events.put(None)
            except BaseException as fault:
                events.put(fault)

        threading.Thread(target=work, daemon=True).start()
        try:
            while (event := events.get()) is not None:
                if isinstance(event, BaseException):
                    raise event
                yield v1.ANSWER_TYPES[method].FromString(event)
        finally:
            cancelled[0] = 1
