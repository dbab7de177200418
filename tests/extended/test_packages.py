"""The wheel, the conda package and pip's build from git, each in an environment of its own."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from support.examples import EXAMPLES, TRAIN_IN_PYTHON, TRAINING_DATA, committed_copy, run
from support.programs import DATA, ROOT

OFFLINE = ("--no-index", "--no-deps")
BARE = {"PATH": "/usr/bin:/bin", "PYTHONPATH": ""}


def conda_environment(home, *packages, channels=()):
    sources = [word for channel in (*channels, "conda-forge") for word in ("-c", channel)]
    run("micromamba", "create", "-y", "-p", home, "--override-channels", *sources, *packages)
    return home


def check_the_main_job(home):
    location, bound = run(home / "bin/python", "-c", TRAIN_IN_PYTHON, env=BARE, cwd="/").split()
    assert location.startswith(str(home))
    flags = ("--label", "Class", "--positive", "good", "--seed", "1", "--json")
    trained = json.loads(run(home / "bin/rankbound", "train", TRAINING_DATA, *flags, env=BARE))
    assert trained["certificate"]["auc_lower_bound"] == float(bound) > 0.8


def test_the_wheel_needs_only_its_three_dependencies(tmp_path):
    (wheel,) = ROOT.glob("dist/rankbound-*-manylinux_*.whl")
    assert wheel.stat().st_size < 60e6
    home = conda_environment(tmp_path / "env", "python=3.10", "pip", "grpcio", "numpy", "protobuf")
    run(home / "bin/pip", "install", *OFFLINE, wheel)
    check_the_main_job(home)
    (server,) = home.glob("lib/python3.10/site-packages/rankbound/bin/rankbound-server")
    loaded = [line.split()[:3] for line in run("ldd", server).splitlines() if "=>" in line]
    from_system = {name.split(".")[0] for name, _, path in loaded if str(home) not in path}
    assert from_system <= {"libc", "libdl", "libm", "libpthread", "libresolv", "librt", "libgcc_s"}


def test_the_wheel_has_the_licences_of_what_is_in_it():
    (wheel,) = ROOT.glob("dist/rankbound-*-manylinux_*.whl")
    with zipfile.ZipFile(wheel) as files:
        texts = {}
        for name in files.namelist():
            if match := re.fullmatch("rankbound/licences/([^/]+)/.+", name):
                texts[match[1]] = texts.get(match[1], b"") + files.read(name)
        listed = files.read("rankbound/licences/PACKAGES.txt").decode().splitlines()
    assert {line.split()[0] for line in listed} - set(texts) == {"libsqlite"}
    assert b"Mozilla Public License" in texts["eigen"]
    assert b"Boost Software License" in texts["libboost-headers"]
    assert b"LESSER GENERAL PUBLIC LICENSE" in texts["libmicrohttpd"]
    assert b"Apache License" in texts["libgrpc"]
    assert b"GENERAL PUBLIC LICENSE" in texts["libstdcxx"]


def test_the_wheel_lives_beside_other_libraries(tmp_path):
    (wheel,) = ROOT.glob("dist/rankbound-*-manylinux_*.whl")
    others = "pytorch-cpu lightgbm pyarrow onnx grpcio protobuf numpy".split()
    home = conda_environment(tmp_path / "env", "python=3.12", "pip", *others)
    run(home / "bin/pip", "install", *OFFLINE, wheel)
    script = ROOT / "tests/extended/beside_other_libraries.py"
    first, last = (run(home / "bin/python", script, each, env=BARE) for each in ("first", "last"))
    assert first == last and float(first.split()[0]) > 0.7


def test_the_conda_package_also_reads_parquet(tmp_path):
    home = conda_environment(tmp_path / "env", "rankbound", channels=[ROOT / "dist/conda"])
    check_the_main_job(home)
    table = DATA / "columnar/pyarrow.parquet"
    assert run(home / "bin/rankbound", "evaluate", table, env=BARE).startswith("AUC 0.812.")


@pytest.fixture
def venv(tmp_path):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", tmp_path / "venv")
    return tmp_path / "venv"


def test_pip_builds_the_server_from_git(venv, tmp_path):
    url = committed_copy(tmp_path / "repository")
    run(venv / "bin/python", "-m", "pip", "install", *OFFLINE, f"git+{url}")
    check_the_main_job(venv)


def test_pip_says_what_to_install(venv, tmp_path):
    url = committed_copy(tmp_path / "repository")
    (venv / "bin/git").symlink_to(shutil.which("git"))
    command = [venv / "bin/python", "-m", "pip", "install", *OFFLINE, f"git+{url}"]
    done = subprocess.run(command, env={"PATH": str(venv / "bin")}, capture_output=True, text=True)
    assert done.returncode != 0 and "libgrpc++-dev" in done.stdout + done.stderr


def test_the_notebook_runs_in_jupyter(conda, environment, tmp_path):
    notebook = shutil.copy(EXAMPLES / "tour.ipynb", tmp_path)
    path = {"PATH": f"{conda}:/usr/bin:/bin", "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    run(conda / "jupyter-execute", "--inplace", notebook, env={**environment, **path})
    cells = json.loads((tmp_path / "tour.ipynb").read_text())["cells"]
    shown = [each.get("data", {}) for cell in cells for each in cell.get("outputs", [])]
    assert sum("image/png" in each for each in shown) >= 4
    assert any("guaranteed" in "".join(each.get("text/html", "")) for each in shown)
