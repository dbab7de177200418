"""The documented calls of the last release keep working. Its files come from git's history."""

import json
import re
import sys
from pathlib import Path

from support.examples import TRAINING_DATA, run
from support.programs import BUILD, ROOT, rankbound

RELEASE = "ba37b5e"
HERE = Path(__file__).parent
RADAR = (TRAINING_DATA, "--label", "Class", "--positive", "good")


def git(*arguments):
    return run("git", "-C", ROOT, *arguments)


def unpack(directory, *paths):
    git("archive", "--output", directory / "old.tar", RELEASE, *paths)
    run("tar", "-xf", "old.tar", cwd=directory)
    return directory


def test_the_protos_break_nothing():
    run(ROOT / "dev", "breaking", RELEASE)


def test_the_examples_and_the_documented_headers_build_against_an_installed_copy(server, tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "installed")
    examples = unpack(tmp_path, "client/examples/cpp") / "client/examples/cpp"
    pages = git("show", f"{RELEASE}:docs/installation.md")
    pages += (ROOT / "docs/installation.md").read_text()
    headers = sorted(set(re.findall(r"`([a-z_/]+\.h)`", pages)))
    assert len(headers) >= 12
    (examples / "headers.cc").write_text("".join(f'#include "{each}"\n' for each in headers))
    with open(examples / "CMakeLists.txt", "a") as project:
        project.write("add_library(headers OBJECT headers.cc)\n")
        project.write("target_link_libraries(headers rankbound::client rankbound::core)\n")
    settings = (f"-DCMAKE_PREFIX_PATH={tmp_path}/installed", "-DCMAKE_CXX_FLAGS=-DNDEBUG")
    run("cmake", "-S", examples, "-B", tmp_path / "build", "-G", "Ninja", *settings)
    run("cmake", "--build", tmp_path / "build")

    assert run(tmp_path / "build/bound_in_process").startswith("AUC 0.75, at least 0.")
    train = (tmp_path / "build/train_on_server", server.address, TRAINING_DATA, "Class", "good")
    assert run(*train).startswith("With 95% confidence the true AUC is at least 0.")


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
