"""Where calls go: to a server, or to the service in this process."""

import os
import weakref
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ._in_process import InProcessService

if TYPE_CHECKING:
    from ._remote import RemoteService

FilePath = str | os.PathLike[str]


class Connection:
    """A server to call, for the `server` argument of any function. Thread-safe.

    What is not given is taken from the variables that the command reads, RANKBOUND_SERVER and so
    on. With no address at all, the service runs in this process, and keeps its models and monitors
    until the connection is closed.
    `timeout` is in seconds, for each call with its retries.

    `address` may be a list of replicas, or have commas between them. A call that finds one
    unavailable goes to the next, and tries each up to `attempts` times. Request ids keep it from
    being carried out twice. A call that has sent more than 64 MiB is not tried again.
    """

    def __init__(
        self,
        address: str | Sequence[str] | None = None,
        *,
        token: str | None = None,
        tls: bool = False,
        tls_ca: FilePath | None = None,
        client_cert: FilePath | None = None,
        client_key: FilePath | None = None,
        timeout: float | None = None,
        attempts: int = 4,
    ) -> None:
        #: Empty for the service in this process.
        self.address: str = _address_of(address)
        self.service: InProcessService | RemoteService
        if self.address:
            # Importing gRPC takes longer than most calls do.
            from . import _remote

            self.service = _remote.RemoteService(
                self.address, token, tls, tls_ca, client_cert, client_key, timeout, attempts
            )
        else:
            self.service = InProcessService(timeout)
        self._finalize = weakref.finalize(self, self.service.close)

    def close(self) -> None:
        self._finalize()

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, method: str, request: Any) -> Any:
        """Any method with one answer, such as "ModelService.GetModel".

        `request` is a message of rankbound.v1 or, for a method that takes a stream, an iterable.
        """
        return self.service.call(method, request)

    def stream(self, method: str, request: Any) -> Iterator[Any]:
        """Any method with a stream of answers. Closing the iterator cancels the call.

        A watch goes on after an outage, with the state of things then. Another stream is only
        tried again before its first answer.
        """
        return self.service.stream(method, request)


Server = Connection | str | Sequence[str] | None

_shared: dict[str, Connection] = {}


def _address_of(address: str | Sequence[str] | None) -> str:
    text = address if address is None or isinstance(address, str) else ",".join(address)
    return text or os.environ.get("RANKBOUND_SERVER") or ""


def connection_to(server: Server) -> Connection:
    """An address, or none, stands for a connection that is kept until the process ends."""
    if isinstance(server, Connection):
        return server
    address = _address_of(server)
    return _shared.get(address) or _shared.setdefault(address, Connection(address))
