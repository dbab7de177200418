"""The builds on Debian's libraries and on conda-forge's agree. `./dev test --conda` runs this."""

import json
import shlex

import pytest

from support.examples import run
from support.programs import DATA, ROOT

BUILDS = (ROOT / "build", ROOT / "build-conda")
RADAR = DATA / "uci" / "ionosphere.csv"
SAMPLES = {
    "SPAM": (DATA / "uci" / "spambase.csv", "--label", "type", "--positive", "spam"),
    "RADAR": (RADAR, "--label", "Class", "--positive", "good"),
    "SHUTTLE": (DATA / "uci" / "shuttle.csv", "--label", "Class", "--positive", "High"),
    "CELLS": (DATA / "uci" / "breast_cancer.csv", "--label", "Class", "--positive", "malignant"),
}


def output_of(build, command, *more):
    words = [part for word in shlex.split(command) for part in SAMPLES.get(word, (word,))]
    return json.loads(run(build / "rankbound", *words, *more, "--json"))


def numbers_in(value, path=""):
    """Every number and truth value by its path, but for the time taken."""
    if isinstance(value, (dict, list)):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {
            place: number
            for name, member in members
            if name != "seconds"
            for place, number in numbers_in(member, f"{path}/{name}").items()
        }
    return {path: float(value)} if isinstance(value, (int, float)) else {}


def assert_same_numbers(outputs, tolerance):
    debian, conda = map(numbers_in, outputs)
    assert debian
    assert conda == pytest.approx(debian, rel=tolerance, abs=tolerance)


def test_the_builds_load_different_libraries():
    debian, conda = (run("ldd", build / "rankbound") for build in BUILDS)
    assert "conda-build" not in debian
    for library in ("grpc++", "protobuf", "openblas", "hwy_contrib", "stdc++"):
        assert f"conda-build/lib/lib{library}.so" in conda


@pytest.mark.parametrize(
    "command",
    [
        "evaluate SPAM --score charExclamation --baselines --bootstrap 200",
        "evaluate SPAM --score capitalAve --curve --fpr-range 0,0.1 --at-fpr 0.01",
        "evaluate RADAR --score V5 --phi polynomial:3 --by V1",
        "evaluate CELLS --score Cell.size --subject Id",
        "evaluate SHUTTLE --score V1",
        "compare SPAM --score charExclamation --score capitalLong",
        "compare RADAR --score V3 --score V5 --score V7",
        "certify SPAM --stumps --seed 1",
        "plan --auc 0.85 --at-least 0.8 --prevalence 0.1",
    ],
)
def test_bounds_agree(command):
    assert_same_numbers([output_of(build, command) for build in BUILDS], 1e-12)


@pytest.mark.parametrize(
    "settings",
    [
        "--learner svm --kernel linear",
        "--learner svm --kernel rbf",
        "--kernel linear --holdout 0",
        "--kernel linear --phi polynomial:3",
        "--learner rankboost --depth 2 --rounds 20",
    ],
)
def test_training_agrees_and_each_build_verifies_the_others_model(settings, tmp_path):
    models = [tmp_path / f"{build.name}.json" for build in BUILDS]
    runs = [
        output_of(build, f"train RADAR --seed 1 {settings}", "--out", model)
        for build, model in zip(BUILDS, models)
    ]
    # The solvers sum in the order of their BLAS, and stop within 1e-5 of the best objective.
    assert_same_numbers(runs, 1e-5)
    for build, model in zip(BUILDS, reversed(models)):
        assert output_of(build, "verify", model, RADAR)["verified"]


def stored_models():
    """Each model file with the sample that trained it, known by its first feature."""
    samples = {"V1": "RADAR", "make": "SPAM", "Cl.thickness": "CELLS"}
    for model in sorted((DATA / "models").glob("*.json")):
        features = json.loads(model.read_text())["features"]
        column = features[0]["column"] if features else None
        # The others are verified by tests/e2e, which makes their tables and runs on both builds.
        if column in samples:
            yield pytest.param(model, SAMPLES[samples[column]][0], id=model.stem)


@pytest.mark.parametrize("model, table", list(stored_models()))
def test_both_verify_a_stored_model_and_score_with_it_alike(model, table):
    assert all(output_of(build, "verify", model, table)["verified"] for build in BUILDS)
    assert_same_numbers([output_of(build, "predict", model, table) for build in BUILDS], 1e-12)
