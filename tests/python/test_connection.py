import subprocess

import pytest

ROWS = ([0, 1, 0, 1], [0.1, 0.9, 0.2, 0.8])


def test_tls_a_client_certificate_and_a_token(rb, start_server, tmp_path, monkeypatch):
    key, cert = tmp_path / "key.pem", tmp_path / "cert.pem"
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    subprocess.run(
        [*make.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert],
        check=True,
        capture_output=True,
    )
    token = "a-token-for-this-test-only"
    flags = ("--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert)
    server = start_server(*flags, env={"RANKBOUND_TOKEN": token})
    with rb.Connection(server.address, tls_ca=cert, token=token) as without_certificate:
        with pytest.raises(rb.UnavailableError):
            rb.evaluate(*ROWS, server=without_certificate)
    for fault, files in {
        "tls_ca: .* no certificate": dict(tls_ca=key),
        "client_cert: .* no certificate": dict(client_cert=key, client_key=key),
        "client_key: .* not the private key": dict(client_cert=cert, client_key=cert),
    }.items():
        with pytest.raises(rb.InvalidArgumentError, match=fault):
            rb.Connection(server.address, **files)
    settings = dict(
        SERVER=server.address, TOKEN=token, TLS_CA=cert, CLIENT_CERT=cert, CLIENT_KEY=key
    )
    for name, value in settings.items():
        monkeypatch.setenv(f"RANKBOUND_{name}", str(value))
    assert rb.evaluate(*ROWS).auc == 1


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_fault_while_sending_is_raised_as_it_is(rb, server, is_remote):
    def requests():
        yield rb.v1.EvaluateRequest(labels=[0], scores=[0.5])
        raise OSError("the disk went away")

    with rb.Connection(server.address if is_remote else None) as connection:
        with pytest.raises(OSError, match="disk went away"):
            connection.call("EvaluationService.EvaluateStream", requests())
