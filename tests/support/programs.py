"""Runs the built programs as a user would."""

import importlib
import json
import os
import signal
import subprocess
import sys
import types
import urllib.error
import urllib.request
from pathlib import Path

import grpc

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RANKBOUND_BUILD", ROOT / "build")).resolve()
DATA = ROOT / "tests" / "data"


def environment(extra=None):
    """This process's environment, less any setting that would change what is tested."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("RANKBOUND_")}
    return {**kept, **(extra or {})}


def rankbound(*arguments, status=0, stdin=b"", env=None, cwd=None, seed=1):
    """Checks the exit status (unless it is None) and returns .stdout, .stderr and .json().

    A command that would draw its seed gets `seed`, unless that is None.
    """
    if arguments[:1] in (("train",), ("certify",)) and "--seed" not in arguments and seed:
        arguments = (*arguments, "--seed", seed)
    done = subprocess.run(
        [BUILD / "rankbound", *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=environment(env),
        cwd=cwd,
        timeout=600,
    )
    stdout, stderr = done.stdout.decode(), done.stderr.decode()
    assert status is None or done.returncode == status, stderr + stdout
    return types.SimpleNamespace(
        status=done.returncode, stdout=stdout, stderr=stderr, json=lambda: json.loads(stdout)
    )


def server_program(*arguments, status=None, **options):
    """Runs a subcommand of rankbound-server."""
    command = [BUILD / "rankbound-server", *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment(), timeout=120, **options
    )
    assert status is None or done.returncode == status, done.stderr + done.stdout
    return done


def run_python(script, *arguments, env=None):
    """Runs a script in a new process that imports the package from the checkout."""
    return subprocess.run(
        [sys.executable, "-u", "-c", script, *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT / "client/python"), **(env or {})},
        capture_output=True,
        text=True,
        timeout=120,
    )


def generate_api(directory):
    # The modules go under another name than "rankbound", which is the Python client's.
    for proto in (ROOT / "proto" / "rankbound" / "v1").glob("*.proto"):
        text = proto.read_text().replace('import "rankbound/v1/', 'import "')
        (directory / proto.name).write_text(text.replace("rankbound.v1;", "rankbound_test.v1;"))
    plugin = "--plugin=protoc-gen-grpc=/usr/bin/grpc_python_plugin"
    protos = [proto.name for proto in directory.glob("*.proto")]
    subprocess.run(
        ["protoc", "-I.", "--python_out=.", "--grpc_out=.", plugin, *protos],
        cwd=directory,
        check=True,
    )
    sys.path.insert(0, str(directory))
    api = types.SimpleNamespace()
    for module in sorted(directory.glob("*.py")):
        module.write_text(module.read_text().replace("'/rankbound_test.v1.", "'/rankbound.v1."))
    for module in sorted(directory.glob("*.py")):
        vars(api).update(vars(importlib.import_module(module.stem)))
    return api


class Server:
    """A rankbound-server on free loopback ports, with its data and its log under `home`."""

    def __init__(self, home, *flags, env=None, preexec_fn=None):
        home.mkdir(exist_ok=True)
        self.data = home / "data"
        self.log = home / "server.log"
        own = {"GRPC": "127.0.0.1:0", "HTTP": "127.0.0.1:0", "DATA": str(self.data)}
        settings = {f"RANKBOUND_{name}": value for name, value in own.items()}
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [BUILD / "rankbound-server", *map(str, flags)],
                stdout=subprocess.PIPE,
                stderr=log,
                env=environment({**settings, **(env or {})}),
                preexec_fn=preexec_fn,
                text=True,
            )
        with self.process.stdout as output:
            words = output.readline().split()
        if not words:
            raise RuntimeError(f"exit status {self.process.wait()}: {self.log.read_text()}")
        addresses = dict(word.split("=") for word in words[1:])
        self.address, self.http_address = addresses["grpc"], addresses["http"]
        self.url = f"http://{self.http_address}"
        self.flags = ("--server", self.address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        assert self.stop() == 0, self.log.read_text()

    def channel(self):
        options = {"grpc.max_receive_message_length": -1, "grpc.use_local_subchannel_pool": 1}
        return grpc.insecure_channel(self.address, list(options.items()))

    def http(self, method, path, body=None, headers=None, status=200, context=None):
        """A dict goes as JSON, bytes as a file. Returns parsed JSON, or else text."""
        headers = dict(headers or {})
        if isinstance(body, dict):
            body = json.dumps(body).encode()
            headers.setdefault("Content-Type", "application/json")
        url = self.url.replace("http:", "https:") if context else self.url
        request = urllib.request.Request(url + path, body, headers, method=method)
        try:
            response = urllib.request.urlopen(request, timeout=120, context=context)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            text = response.read().decode()
        assert status is None or response.status == status, text
        return json.loads(text) if "json" in response.headers["Content-Type"] else text

    def peak_mebibytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(timeout=60)

    def kill(self):
        self.process.kill()
        self.process.wait()
