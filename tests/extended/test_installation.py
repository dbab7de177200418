"""Each way to install, tried outside the checkout by training and certifying a ranker."""

import json
import shutil
import sys

import pytest

from support.examples import EXAMPLES, TRAIN_IN_PYTHON, TRAINING_DATA, committed_copy, run
from support.programs import BUILD, ROOT, rankbound

TRAIN = ("train", TRAINING_DATA, "--label", "Class", "--positive", "good", "--seed", "1", "--json")


@pytest.fixture(scope="module")
def trained():
    return rankbound(*TRAIN).json()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place and moved to another, which nothing may notice."""
    home = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", home / "first")
    return (home / "first").rename(home / "moved")


def bound_of(run_json):
    return run_json["certificate"]["auc_lower_bound"]


def check_programs(directory, trained):
    assert bound_of(json.loads(run(directory / "rankbound", *TRAIN, cwd="/"))) == bound_of(trained)
    assert run(directory / "rankbound-server", "--version").strip()


def check_cpp_examples(setting, server, home):
    source, build = shutil.copytree(EXAMPLES / "cpp", home / "source"), home / "build"
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", setting)
    run("cmake", "--build", build, "--target", "train_on_server", "bound_in_process", "-j", "2")
    assert run(build / "bound_in_process").startswith("AUC 0.75, at least 0.")
    summary = run(build / "train_on_server", server.address, TRAINING_DATA, "Class", "good")
    # The example draws its seed, which the server has recorded.
    runs = server.http("GET", "/v1/runs")["runs"]
    seed = max(runs, key=lambda each: each["name"])["seed"]
    assert summary.strip() == rankbound(*TRAIN[:6], "--seed", seed, "--json").json()["summary"]


def test_cmake_install(prefix, trained):
    check_programs(prefix / "bin", trained)


def test_debian_packages(trained, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    [programs], [development] = tmp_path.glob("rankbound_*.deb"), tmp_path.glob(
        "librankbound-dev_*.deb"
    )
    assert "libgrpc++" in run("dpkg-deb", "--field", programs, "Depends")
    run("apt-get", "install", "--simulate", programs, development)
    for package in (programs, development):
        run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_programs(tmp_path / "root/usr/bin", trained)
    assert list(tmp_path.glob("root/usr/lib/**/rankbound-config.cmake"))


def test_find_package(prefix, server, tmp_path):
    check_cpp_examples(f"-DCMAKE_PREFIX_PATH={prefix}", server, tmp_path)


def test_fetch_content(server, tmp_path):
    url = committed_copy(tmp_path / "repository")
    check_cpp_examples(f"-DRANKBOUND_GIT_URL={url}", server, tmp_path)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_python_package(source, prefix, trained, tmp_path):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    offline = ("--no-build-isolation", "--no-index")
    if source == "wheel":
        copy = shutil.copytree(ROOT / "client/python", tmp_path / "python")
        run(python, "-m", "pip", "wheel", *offline, "--no-deps", "-w", tmp_path, copy)
        [requirement] = tmp_path.glob("rankbound-*-py3-none-any.whl")
    else:
        requirement = f"git+{committed_copy(tmp_path / 'repository')}#subdirectory=client/python"
    run(python, "-m", "pip", "install", *offline, requirement)

    path = {"PATH": f"{prefix / 'bin'}:/usr/bin:/bin"}
    location, bound = run(python, "-c", TRAIN_IN_PYTHON, env=path, cwd="/").split()
    assert location.startswith(str(tmp_path / "venv"))
    assert float(bound) == bound_of(trained)

    (tmp_path / "use.py").write_text(
        "import rankbound\nx: float = rankbound.evaluate([], []).auc\n"
    )
    run(python, "-m", "mypy", "--strict", "use.py", cwd=tmp_path)
