"""A PostgreSQL server in a temporary directory, on loopback.

As a program, it runs a command with the server's URL in RANKBOUND_TEST_DATABASE.
"""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

PASSWORD = "never-to-be-logged"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _parent(stat):
    with contextlib.suppress(OSError):
        return int(stat.read_text().rpartition(")")[2].split()[1])


def _program(name):
    installed = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return installed[-1] if installed else name


class Postgres:
    def __init__(self):
        self.home = Path(tempfile.mkdtemp(prefix="rankbound-postgres-"))
        (self.home / "password").write_text(PASSWORD)
        # PostgreSQL refuses to run as root.
        self._user = {"user": "nobody", "group": "nogroup"} if os.geteuid() == 0 else {}
        if self._user:
            for path in (self.home, self.home / "password"):
                shutil.chown(path, **self._user)
        self.port = free_port()
        self.url = f"postgresql://rankbound:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        login = ("--username=rankbound", "--pwfile=password", "--auth=scram-sha-256")
        self._run("initdb", "--pgdata=data", "--no-sync", "--locale=C.UTF-8", *login)
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if (self.home / "data" / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.home)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k ''"
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--options", options)

    def stop(self, mode="fast"):
        """With "immediate" it dies as in a crash, and recovers at its next start."""
        self._run("pg_ctl", "stop", "--pgdata=data", f"--mode={mode}")

    @contextlib.contextmanager
    def frozen(self):
        """Its sockets stay open, and nothing answers."""
        first = int((self.home / "data" / "postmaster.pid").read_text().split()[0])
        os.kill(first, signal.SIGSTOP)
        children = [
            each.parent.name for each in Path("/proc").glob("[0-9]*/stat") if _parent(each) == first
        ]
        try:
            for child in children:
                os.kill(int(child), signal.SIGSTOP)
            yield
        finally:
            for process in (*children, first):
                os.kill(int(process), signal.SIGCONT)

    @contextlib.contextmanager
    def behind_pgbouncer(self, pool_size=20):
        """Yields the URL of a new database, through a pooler that may not be listening yet."""
        name, port = f"test_{uuid.uuid4().hex}", free_port()
        sql(self.url, f"CREATE DATABASE {name}")
        (self.home / "users").write_text(f'"rankbound" "{PASSWORD}"\n')
        (self.home / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = users\ndefault_pool_size = {pool_size}\n"
        )
        user = ["--user=nobody"] if self._user else []
        command = ["pgbouncer", "--quiet", *user, "pgbouncer.ini"]
        with subprocess.Popen(command, cwd=self.home) as pooler:
            try:
                yield f"postgresql://rankbound:{PASSWORD}@127.0.0.1:{port}/{name}"
            finally:
                pooler.kill()

    def new_store(self):
        """The URL of an empty schema."""
        schema = f"test_{uuid.uuid4().hex}"
        sql(self.url, f"CREATE SCHEMA {schema}")
        return f"{self.url}?options=-csearch_path%3D{schema}"

    def _run(self, name, *arguments):
        command = [_program(name), *arguments]
        subprocess.run(command, cwd=self.home, check=True, stdout=subprocess.DEVNULL, **self._user)


def sql(url, statement):
    command = [_program("psql"), "--no-psqlrc", "-qAt", "--command", statement, url]
    return subprocess.check_output(command, text=True).strip()


if __name__ == "__main__":
    with Postgres() as server:
        environment = {**os.environ, "RANKBOUND_TEST_DATABASE": server.url}
        sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)
