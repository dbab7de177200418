"""Prometheus and Alertmanager as deploy/ sets them up, but faster and on loopback; a webhook."""

import contextlib
import http.server
import json
import socket
import subprocess
import threading
import time
import urllib.parse
import urllib.request

import yaml

from support.programs import ROOT
from support.waiting import eventually

DEPLOY = ROOT / "deploy"
TOKEN = "dashboard-token-0123456789"


@contextlib.contextmanager
def _listening(command, home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with subprocess.Popen([*command, f"--web.listen-address={address}"], cwd=home) as process:
        try:
            eventually(lambda: urllib.request.urlopen(f"http://{address}/-/ready").close() is None)
            yield address
        finally:
            process.terminate()


@contextlib.contextmanager
def prometheus(home, server, alertmanagers=()):
    """Scrapes a server that takes TOKEN, and yields a function that runs a query."""
    (home / "token").write_text(TOKEN)
    config = yaml.safe_load((DEPLOY / "prometheus" / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "200ms", "evaluation_interval": "200ms"}
    config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
    config["alerting"]["alertmanagers"][0]["static_configs"][0]["targets"] = list(alertmanagers)
    (job,) = config["scrape_configs"]
    job["static_configs"][0]["targets"] = [server.http_address]
    job["authorization"]["credentials_file"] = str(home / "token")
    (home / "prometheus.yml").write_text(yaml.safe_dump(config))
    command = ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=series"]
    with _listening([*command, "--rules.alert.resend-delay=200ms"], home) as address:

        def query(expression):
            url = f"http://{address}/api/v1/query?" + urllib.parse.urlencode({"query": expression})
            with urllib.request.urlopen(url) as response:
                return json.load(response)["data"]["result"]

        yield query


def alertmanager(home, webhook_url):
    """A context that yields its address."""
    (home / "webhook").write_text(webhook_url)
    config = yaml.safe_load((DEPLOY / "alertmanager" / "alertmanager.yml").read_text())
    config["route"].update(group_wait="0s", group_interval="200ms")
    (receiver,) = config["receivers"]
    receiver["slack_configs"][0]["api_url_file"] = str(home / "webhook")
    (home / "alertmanager.yml").write_text(yaml.safe_dump(config))
    flags = ["--config.file=alertmanager.yml", "--storage.path=alerts", "--cluster.listen-address="]
    return _listening(["prometheus-alertmanager", *flags], home)


class Receiver(http.server.ThreadingHTTPServer):
    """Answers each POST with `status`, and keeps its body in `taken` or in `refused`.

    The messages of the monitor that is `banned` get 403. `times` are taken before each answer.
    """

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status = (
                self.server.status if self.headers["Content-Type"] == "application/json" else 415
            )
            if body.get("monitor") == self.server.banned:
                status = 403
            self.server.times.append(time.monotonic())
            self.send_response(status)
            answer = f"no_text at {self.path}".encode()
            self.send_header("Content-Length", str(len(answer)))
            if status == 429:
                self.send_header("Retry-After", "3")
            self.end_headers()
            self.wfile.write(answer)
            (self.server.taken if status == 200 else self.server.refused).append(body)

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.status, self.taken, self.refused, self.times = 200, [], [], []
        self.banned = "no monitor"
        self.url = f"http://127.0.0.1:{self.server_port}/secret-path"
        threading.Thread(target=self.serve_forever, args=(0.05,)).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
