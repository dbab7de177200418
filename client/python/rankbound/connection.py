"""The channel to a server."""

import os
import threading
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import grpc

from . import v1
from ._local_server import LocalServer
from .errors import Error, InvalidArgumentError, error_of, notice_in

FilePath = str | os.PathLike[str]


def _read(path: FilePath | None, variable: str) -> bytes | None:
    path = path or os.environ.get(variable)
    return Path(path).read_bytes() if path else None


def _token_of_environment() -> str:
    in_file = _read(None, "RANKBOUND_TOKEN_FILE")
    text = in_file.decode() if in_file is not None else os.environ.get("RANKBOUND_TOKEN", "")
    return text.strip().partition("\n")[0].strip()


# The process that first used gRPC, whose threads a forked child does not have.
_first_user: list[int] = []
# Destroying one in a forked child would wait for those threads.
_inherited_channels: list[Any] = []


def _refuse_after_fork() -> None:
    if _first_user and _first_user[0] != os.getpid():
        raise Error(
            "This process was forked from one that had already used rankbound, and gRPC does not "
            'survive a fork. Start workers with multiprocessing.get_context("spawn") or with '
            "joblib, or fork before the first call.",
            "FAILED_PRECONDITION",
        )


def _release(channel: Any, local: LocalServer | None, owner: int) -> None:
    if owner == os.getpid():
        channel.close()
    else:
        _inherited_channels.append(channel)
    if local is not None:
        local.stop()


class Connection:
    """A server to call, for the `server` argument of any function. Thread-safe.

    What is not given is taken from the variables that the command reads, RANKBOUND_SERVER and so
    on. With no address at all, a private rankbound-server runs until the connection is closed.
    `timeout` is in seconds, for each call.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        tls: bool = False,
        tls_ca: FilePath | None = None,
        client_cert: FilePath | None = None,
        client_key: FilePath | None = None,
        timeout: float | None = None,
    ) -> None:
        _refuse_after_fork()
        _first_user[:] = [os.getpid()]
        address = address or os.environ.get("RANKBOUND_SERVER")
        options = [("grpc.max_receive_message_length", -1)]
        local = None
        if address:
            token = _token_of_environment() if token is None else token
            authority = _read(tls_ca, "RANKBOUND_TLS_CA")
            key = _read(client_key, "RANKBOUND_CLIENT_KEY")
            certificate = _read(client_cert, "RANKBOUND_CLIENT_CERT")
            if (key is None) != (certificate is None):
                raise InvalidArgumentError("client_cert and client_key go together")
            tls = tls or os.environ.get("RANKBOUND_TLS", "").lower() in ("1", "true", "yes", "on")
            tls = tls or authority is not None or key is not None
        else:
            local = LocalServer()
            address, token, tls = local.address, local.token, False
            options.append(("grpc.enable_http_proxy", 0))
        if tls:
            credentials = grpc.ssl_channel_credentials(authority, key, certificate)
            self._channel = grpc.secure_channel(address, credentials, options)
        else:
            self._channel = grpc.insecure_channel(address, options)
        self.address: str = address
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        self._timeout = timeout
        self._methods: dict[str, Any] = {}
        self._finalize = weakref.finalize(self, _release, self._channel, local, os.getpid())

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
        faults: list[Exception] = []
        try:
            return self._start(method, request, faults)
        except grpc.RpcError as error:
            raise (faults[0] if faults else self._translated(error)) from None

    def stream(self, method: str, request: Any) -> Iterator[Any]:
        """Any method with a stream of answers. Closing the iterator cancels the call."""
        faults: list[Exception] = []
        answers = self._start(method, request, faults)
        try:
            yield from answers
        except grpc.RpcError as error:
            raise (faults[0] if faults else self._translated(error)) from None
        finally:
            answers.cancel()

    def _start(self, method: str, request: Any, faults: list[Exception]) -> Any:
        _refuse_after_fork()
        if method not in self._methods:
            self._methods[method] = self._bind(method)
        if isinstance(request, Iterable):
            request = _noting_faults(request, faults)
        return self._methods[method](request, timeout=self._timeout, metadata=self._metadata)

    def _bind(self, method: str) -> Any:
        service, _, name = method.partition(".")
        described = v1.POOL.FindServiceByName(f"rankbound.v1.{service}").methods_by_name[name]
        kinds = v1.STREAMING[method]
        return getattr(self._channel, "_".join("stream" if kind else "unary" for kind in kinds))(
            f"/rankbound.v1.{service}/{name}",
            request_serializer=lambda request: request.SerializeToString(),
            response_deserializer=v1.message_class(described.output_type.full_name).FromString,
        )

    def _translated(self, error: Any) -> Error:
        code, message = error.code().name, error.details()
        if code == "UNAVAILABLE":
            message = f"the server at {self.address} is unavailable: {message}"
        return error_of(code, message, notice_in(error.trailing_metadata()))


def _noting_faults(requests: Iterable[Any], faults: list[Exception]) -> Iterator[Any]:
    """gRPC cancels a call whose requests raise, but hides what they raised."""
    try:
        yield from requests
    except Exception as fault:
        faults.append(fault)
        raise


Server = Connection | str | None

_shared: dict[str | None, Connection] = {}
_shared_lock = threading.Lock()


def connection_to(server: Server) -> Connection:
    """An address, or none, stands for a connection that is kept until the process ends."""
    if isinstance(server, Connection):
        return server
    _refuse_after_fork()
    key = server or os.environ.get("RANKBOUND_SERVER")
    with _shared_lock:
        if key not in _shared:
            _shared[key] = Connection(server)
        return _shared[key]
