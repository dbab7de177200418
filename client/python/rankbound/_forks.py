"""Keeps a fork from hanging the parent or the child, since gRPC's threads do not survive one."""

import os
import time
from typing import Any

from .errors import Error

# A thread of gRPC tidies up for a moment after each call, and gRPC does not say when it is done. In
# grpcio 1.51, a fork that interrupts it waits for that thread for ever.
# GRPC_ENABLE_FORK_SUPPORT=0 is no cure: children then hang as they exit, and other libraries rely
# on the default.
_SECONDS_TO_SETTLE = 0.05

_owner: int | None = None  # The process that first used gRPC.
_settled_at = 0.0
_inherited_channels: list[Any] = []


def claim_grpc() -> None:
    """Makes gRPC this process's own, or raises if it belongs to a parent."""
    global _owner
    if _owner not in (None, os.getpid()):
        raise Error(
            "This process was forked from one that had already called a server, and gRPC does not "
            'survive a fork. Start workers with multiprocessing.get_context("spawn") or with '
            "joblib, or fork before the first call.",
            "FAILED_PRECONDITION",
        )
    _owner = os.getpid()


def delay_next_fork() -> None:
    """Call this when gRPC has just been at work."""
    global _settled_at
    _settled_at = time.monotonic() + _SECONDS_TO_SETTLE


def close_channels(channels: list[Any]) -> None:
    if _owner != os.getpid():
        # Destroying one in a child would wait for threads that only the parent has.
        _inherited_channels.extend(channels)
        return
    for channel in channels:
        channel.close()
    delay_next_fork()


def _wait_until_settled() -> None:
    time.sleep(max(0, _settled_at - time.monotonic()))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_wait_until_settled)
