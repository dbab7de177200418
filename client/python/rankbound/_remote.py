"""Calls to a server, over gRPC."""

import contextlib
import os
import ssl
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import grpc

from . import v1
from ._forks import claim_grpc, close_channels, delay_next_fork
from ._replay import Replay, with_request_id
from .errors import Error, InvalidArgumentError, error_of, notice_in

_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    # gRPC's own retries would keep a second copy of a stream.
    ("grpc.enable_retries", 0),
    # By default, the pause between attempts to connect grows to two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    # Despite its name, this is the time that a connection may take to open.
    ("grpc.min_reconnect_backoff_ms", 5000),
    # Without pings, a call to a server that is frozen or cut off would wait for ever.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
]


def _addresses_in(text: str) -> list[str]:
    if text.startswith(("ipv4:", "ipv6:", "unix:")):  # There, a comma is part of the address.
        return [text]
    return text.replace(",", " ").split() or [text]


def _path_of(path: str | os.PathLike[str] | None, variable: str) -> Path | None:
    path = path or os.environ.get(variable)
    return Path(path) if path else None


def _credentials(authority: Path | None, certificate: Path | None, key: Path | None) -> Any:
    """gRPC would report a fault in these files as a server that is unavailable."""
    if (key is None) != (certificate is None):
        raise InvalidArgumentError("client_cert and client_key go together")
    contents = [path and path.read_bytes() for path in (authority, key, certificate)]
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    for name, path in (("tls_ca", authority), ("client_cert", certificate)):
        try:
            if path:
                context.load_verify_locations(path)
        except ssl.SSLError:
            raise InvalidArgumentError(f"{name}: {path} has no certificate in PEM form") from None
    try:
        if certificate:
            context.load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise InvalidArgumentError(
            f"client_key: {key} is not the private key of {certificate}, in PEM form and without "
            "a password"
        ) from None
    return grpc.ssl_channel_credentials(*contents)


def _token_of_environment() -> str:
    file = _path_of(None, "RANKBOUND_TOKEN_FILE")
    text = file.read_text() if file else os.environ.get("RANKBOUND_TOKEN", "")
    return text.strip().partition("\n")[0].strip()


class RemoteService:
    """The arguments are those of Connection."""

    def __init__(
        self,
        address: str,
        token: str | None,
        tls: bool,
        tls_ca: str | os.PathLike[str] | None,
        client_cert: str | os.PathLike[str] | None,
        client_key: str | os.PathLike[str] | None,
        timeout: float | None,
        attempts: int,
    ) -> None:
        claim_grpc()
        token = _token_of_environment() if token is None else token
        files = (
            _path_of(tls_ca, "RANKBOUND_TLS_CA"),
            _path_of(client_cert, "RANKBOUND_CLIENT_CERT"),
            _path_of(client_key, "RANKBOUND_CLIENT_KEY"),
        )
        tls = tls or os.environ.get("RANKBOUND_TLS", "").lower() in ("1", "true", "yes", "on")
        addresses, options = _addresses_in(address), _CHANNEL_OPTIONS
        if tls or any(files):
            credentials = _credentials(*files)
            self._channels = [grpc.secure_channel(each, credentials, options) for each in addresses]
        else:
            self._channels = [grpc.insecure_channel(each, options) for each in addresses]
        self._current = 0
        self._address = address
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        self._timeout = timeout
        self._attempts = attempts
        self._methods: dict[tuple[int, str], Any] = {}

    def close(self) -> None:
        close_channels(self._channels)

    def call(self, method: str, request: Any) -> Any:
        return next(self.stream(method, request))

    def stream(self, method: str, request: Any) -> Iterator[Any]:
        claim_grpc()
        deadline = None if self._timeout is None else time.monotonic() + self._timeout
        replay = None
        if isinstance(request, Iterable):
            # Each message of a live stream is a change of its own, which may have no id.
            sent: Any = Replay(request, keeps=not method.endswith(".AppendLive"))
            replay = sent
        else:
            sent = with_request_id(request).SerializeToString()
        failures, is_answered = 0, False
        while True:
            replica = self._current
            try:
                for answer in self._attempt(replica, method, sent, deadline):
                    failures, is_answered = 0, True
                    yield answer
                return
            except grpc.RpcError as error:
                failures += 1
                if not (
                    error.code() == grpc.StatusCode.UNAVAILABLE
                    and self._move_on(replica, failures, deadline)
                    and (not is_answered or ".Watch" in method)
                    and (replay is None or replay.start_again())
                ):
                    raise (replay and replay.fault or self._translated(error)) from None
            finally:
                delay_next_fork()

    def _attempt(
        self, replica: int, method: str, sent: Any, deadline: float | None
    ) -> Iterator[Any]:
        if (replica, method) not in self._methods:
            self._methods[replica, method] = self._bind(self._channels[replica], method)
        result = self._methods[replica, method](
            iter(sent) if isinstance(sent, Replay) else sent,
            timeout=None if deadline is None else max(0, deadline - time.monotonic()),
            metadata=self._metadata,
        )
        if not v1.STREAMING[method][1]:
            yield result
            return
        try:
            yield from result
        finally:
            result.cancel()

    def _move_on(self, replica: int, failures: int, deadline: float | None) -> bool:
        """Turns to the next replica, pauses after each round, and says whether to try again."""
        count = len(self._channels)
        if self._current == replica:
            self._current = (replica + 1) % count
        rounds, place_in_round = divmod(failures, count)
        pause = 0 if place_in_round else min(0.1 * 2**rounds, 5)
        next_try = time.monotonic() + pause
        if rounds >= self._attempts or (deadline is not None and next_try >= deadline):
            return False
        if pause:
            # A channel only reconnects while a call waits on it.
            ask = self._channels[self._current].unary_unary("/grpc.health.v1.Health/Check")
            with contextlib.suppress(grpc.RpcError):
                ask(b"", timeout=pause, wait_for_ready=True)
            time.sleep(max(0, next_try - time.monotonic()))
        return True

    @staticmethod
    def _bind(channel: Any, method: str) -> Any:
        service, _, name = method.partition(".")
        kinds = v1.STREAMING[method]
        return getattr(channel, "_".join("stream" if kind else "unary" for kind in kinds))(
            f"/rankbound.v1.{service}/{name}",
            response_deserializer=v1.ANSWER_TYPES[method].FromString,
        )

    def _translated(self, error: Any) -> Error:
        code, message = error.code().name, error.details()
        if code == "UNAVAILABLE":
            message = f"the server at {self._address} is unavailable: {message}"
        return error_of(code, message, notice_in(error.trailing_metadata()))
