"""What release 0.1.0 offered keeps working. Its files come from git's history."""

import json
import os
import sys
from pathlib import Path

import pytest

from support.examples import TRAINING_DATA, run
from support.programs import BUILD, ROOT, rankbound

RELEASE = "3c312e8"
HERE = Path(__file__).parent
RADAR = (TRAINING_DATA, "--label", "Class", "--positive", "good")


def git(*arguments):
    return run("git", "-C", ROOT, *arguments)


def unpack(directory, *paths):
    git("archive", "--output", directory / "old.tar", RELEASE, *paths)
    run("tar", "-xf", "old.tar", cwd=directory)
    return directory


@pytest.fixture(scope="module")
def old_headers():
    """What the release installed: every header of three directories, and the generated ones."""
    files = git("ls-tree", "-r", "--name-only", RELEASE, "core", "client/cpp", "proto").split()
    headers = {file for file in files if file.endswith(".h")}
    for proto in (file for file in files if file.endswith(".proto")):
        stem = proto.removeprefix("proto/").removesuffix(".proto")
        headers |= {f"{stem}.pb.h", f"{stem}.grpc.pb.h"}
    assert len(headers) == 167
    return headers


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", prefix)
    return prefix


@pytest.fixture(scope="module")
def installed_headers(prefix):
    root = prefix / "include" / "rankbound"
    return {str(header.relative_to(root)) for header in root.rglob("*.h")}


@pytest.fixture(scope="module")
def old_programs(prefix, installed_headers, tmp_path_factory):
    """Built with none of the release's own copies of the installed headers in reach."""
    sources = ("client/cli", "client/examples/cpp", "tests/core", "tests/support")
    old = unpack(tmp_path_factory.mktemp("old"), *sources)
    includes = (f'#include "{header}"\n' for header in sorted(installed_headers))
    (old / "every_header.cc").write_text("".join(includes))
    settings = (f"-DOLD={old}", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_FLAGS=-DNDEBUG")
    run("cmake", "-S", HERE / "consumer", "-B", old / "build", "-G", "Ninja", *settings)
    run("cmake", "--build", old / "build", "-j", os.cpu_count())
    return old / "build"


def test_the_protos_break_nothing():
    run(ROOT / "dev", "breaking", RELEASE)


def test_every_header_is_still_installed(old_headers, installed_headers):
    assert old_headers - installed_headers == set()


def test_no_new_private_header_is_installed(old_headers, installed_headers):
    assert {header for header in installed_headers - old_headers if "/internal/" in header} == set()


def test_the_examples_build_and_run(old_programs, server):
    assert run(old_programs / "examples/bound_in_process").startswith("AUC 0.75, at least 0.")
    train = (old_programs / "examples/train_on_server", server.address, TRAINING_DATA)
    assert (
        run(*train, "Class", "good").strip()
        == rankbound("train", *RADAR, "--json").json()["summary"]
    )


def test_the_command_builds_and_gets_todays_answer(old_programs, server):
    evaluate = ("evaluate", *RADAR, "--score", "V3", "--json", *server.flags)
    old, new = json.loads(run(old_programs / "client_user", *evaluate)), rankbound(*evaluate).json()
    assert old["guaranteed"] == new["guaranteed"]


def test_the_python_client_gets_todays_answers(server, tmp_path):
    package = unpack(tmp_path, "client/python") / "client/python"
    script = (sys.executable, HERE / "old_client_session.py", server.address, TRAINING_DATA)
    old = json.loads(run(*script, env={"PYTHONPATH": str(package)}, cwd=tmp_path))
    assert old["package"].startswith(str(package))

    new = rankbound("evaluate", *RADAR, "--score", "V3", "--json").json()
    assert old["evaluation"] == [new["auc"], new["guaranteed"]["lower"], new["delong"]["upper"]]
    new = rankbound("compare", *RADAR, "--score", "V3", "--score", "V5", "--json").json()
    assert old["difference"] == new["difference"]
    new = rankbound("train", *RADAR, "--learner", "svm", "--kernel", "linear", "--json").json()
    assert old["bound"] == new["certificate"]["auc_lower_bound"]
    printed = rankbound("predict", tmp_path / "model.json", TRAINING_DATA).stdout.splitlines()
    assert old["scores"] == [float(line.split(",")[-1]) for line in printed[1:]]
    assert (old["accepted"], old["refusal"]) == (351, "INVALID_ARGUMENT")
