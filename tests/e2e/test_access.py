import json
import ssl
import subprocess

import grpc
import pytest

from support import programs
from support.programs import DATA

FULL, READ = "full-token-0123456789", "read-token-0123456789"
SCORES = DATA / "cases" / "tiny_scores.csv"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def guarded(start_server, tmp_path):
    (tmp_path / "read").write_text(f"{READ}\n")
    flags = ("--read-token-file", tmp_path / "read", "--log-level", "debug")
    return start_server(*flags, env={"RANKBOUND_TOKEN": FULL})


def test_tokens_decide_calls_on_both_transports_and_are_never_logged(guarded, rankbound):
    def call(token, *arguments, status=0):
        return rankbound(*arguments, *guarded.flags, env={"RANKBOUND_TOKEN": token}, status=status)

    assert "RANKBOUND_TOKEN" in call("", "evaluate", SCORES, status=2).stderr
    assert "not one of" in call(FULL[:-1], "evaluate", SCORES, status=2).stderr
    assert "read-only" in call(READ, "monitor", "create", "m", status=2).stderr
    call(FULL, "monitor", "create", "m")
    call(READ, "monitor", "show", "m")
    call(READ, "evaluate", SCORES)

    for path in ("/v1/monitors", "/metrics"):
        guarded.http("GET", path, status=401)
        guarded.http("GET", path, headers=bearer(FULL + "x"), status=401)
        guarded.http("GET", path, headers=bearer(READ))
    guarded.http("DELETE", "/v1/monitors/m", headers=bearer(READ), status=403)
    guarded.http("DELETE", "/v1/monitors/m", headers=bearer(FULL))
    for path in ("/healthz", "/readyz", "/"):
        guarded.http("GET", path)

    log = guarded.log.read_text()
    assert "-token-" not in log
    assert "UNAUTHENTICATED" in {json.loads(line).get("code") for line in log.splitlines()}


def test_every_rpc_needs_a_token_and_only_readers_take_the_read_only_one(guarded, api):
    changes = (
        "Create",
        "Update",
        "Delete",
        "Cancel",
        "Upload",
        "Import",
        "Append",
        "Acknowledge",
        "Certify",
    )
    channel = guarded.channel()
    samples = (api.Dataset, api.EvaluateRequest, api.Model, api.Monitor, api.Run)
    services = [s for each in samples for s in each.DESCRIPTOR.file.services_by_name.values()]
    assert len(services) == 5

    def code_of(path, metadata):
        call = channel.stream_stream(path)(iter([b""]), metadata=metadata, timeout=30)
        try:
            list(call)
        except grpc.RpcError:
            pass
        return call.code()

    for service in services:
        for method in service.methods:
            path = f"/rankbound.v1.{service.name}/{method.name}"
            assert code_of(path, []) == grpc.StatusCode.UNAUTHENTICATED, path
            as_reader = code_of(path, [("authorization", f"Bearer {READ}")])
            denied = as_reader == grpc.StatusCode.PERMISSION_DENIED
            assert denied == method.name.startswith(changes), path


@pytest.mark.parametrize(
    "flags, env, words",
    [
        (("--grpc", "0.0.0.0:0"), {}, "--allow-unauthenticated"),
        (("--http", "[::]:0"), {"RANKBOUND_TOKEN": ""}, "--allow-unauthenticated"),
        ((), {"RANKBOUND_TOKEN": "short"}, "at least 16"),
        (("--token-file", "/dev/null"), {}, "is empty"),
    ],
)
def test_the_server_does_not_start_unguarded(start_server, flags, env, words):
    with pytest.raises(RuntimeError, match=f"exit status 2.*{words}"):
        start_server(*flags, env=env)


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Host": "localhost:8080", "Origin": "http://localhost:8080"}, 200),
        ({"Host": "[::1]:8080"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
    ],
)
def test_another_site_cannot_drive_a_loopback_server(server, headers, status):
    server.http("POST", "/v1/evaluate", SCORES.read_bytes(), headers, status=status)


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    """An authority, a server and a client that it signed, and a stranger that it did not."""
    folder = tmp_path_factory.mktemp("pki")
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    host = ["-addext", "subjectAltName=IP:127.0.0.1"]
    for name, extra in (
        ("ca", []),
        ("server", signed + host),
        ("client", signed),
        ("stranger", []),
    ):
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes".split()
        command += ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run(command + extra, cwd=folder, check=True, capture_output=True)
    command = "openssl x509 -in server.pem -key server.key -days -1 -out expired.pem".split()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize(
    "changed, env, words",
    [
        ({"--tls-client-ca": ""}, {}, "--tls-client-ca.* empty"),
        ({}, {"RANKBOUND_TLS_CLIENT_CA": ""}, "--tls-client-ca.* empty"),
        ({"--tls-client-ca": "ca.key"}, {}, "--tls-client-ca: .* has no certificate"),
        ({"--tls-key": "client.key"}, {}, "is not the certificate's private key"),
        ({"--tls-cert": "server.key"}, {}, "has no usable certificate"),
        ({"--tls-cert": "expired.pem"}, {}, "has expired"),
    ],
)
def test_a_fault_in_the_tls_files_stops_the_start(start_server, pki, changed, env, words):
    files = {"--tls-cert": "server.pem", "--tls-key": "server.key", **changed}
    flags = [each for flag, name in files.items() for each in (flag, name and pki / name)]
    with pytest.raises(RuntimeError, match=f"exit status 2.*{words}"):
        start_server(*flags, env=env)


@pytest.mark.parametrize(
    "changed, words",
    [
        ({"--tls-ca": "ca.key"}, "--tls-ca ca.key has no certificate"),
        ({"--tls-ca": "/dev/null"}, "/dev/null is empty"),
        ({"--client-cert": "client.key"}, "--client-cert client.key has no certificate"),
        ({"--client-cert": "expired.pem"}, "--client-cert expired.pem has expired"),
        ({"--client-key": "client.pem"}, "--client-key client.pem has no private key"),
        ({"--client-key": "server.key"}, "server.key is not the private key of --client-cert"),
    ],
)
def test_the_command_names_a_fault_in_its_tls_files(server, pki, changed, words):
    files = {"--tls-ca": "ca.pem", "--client-cert": "client.pem", "--client-key": "client.key"}
    flags = [word for pair in {**files, **changed}.items() for word in pair]
    assert (
        words
        in programs.rankbound("model", "list", *server.flags, *flags, cwd=pki, status=2).stderr
    )


@pytest.mark.parametrize("mutual", [False, True])
def test_tls_on_both_transports(start_server, rankbound, pki, mutual):
    flags = ("--tls-cert", pki / "server.pem", "--tls-key", pki / "server.key")
    server = start_server(*flags, *(("--tls-client-ca", pki / "ca.pem") if mutual else ()))
    rankbound("evaluate", SCORES, *server.flags, "--timeout", 0.5, status=3)
    for name in (None, "stranger", "client"):
        admitted = name == "client" or not mutual
        context = ssl.create_default_context(cafile=pki / "ca.pem")
        tls = ["--tls-ca", pki / "ca.pem"]
        if name:
            context.load_cert_chain(pki / f"{name}.pem", pki / f"{name}.key")
            tls += ["--client-cert", pki / f"{name}.pem", "--client-key", pki / f"{name}.key"]
        rankbound("evaluate", SCORES, *server.flags, *tls, status=0 if admitted else 3)
        server.http("GET", "/v1/models", context=context, status=200 if admitted else 401)
    probe = [programs.BUILD / "rankbound-server", "health", "--http", server.http_address, *flags]
    assert subprocess.run(probe).returncode == 0
