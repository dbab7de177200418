"""Weights, time, refits, reasons and sparse files, through the command."""

import io
import json

import numpy as np
import pandas
import pytest
from sklearn.datasets import dump_svmlight_file

from support.tables import loans, words

LINEAR = ("--kernel", "linear")


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="loans.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return name

    return save


def read_output(result):
    return pandas.read_csv(io.StringIO(result.stdout))


def held_out(frame, certificate):
    return frame.iloc[np.array(certificate["holdout_rows"]["lines"]) - 2]


def test_a_weighted_certificate_is_the_weighted_bound_of_the_held_out_rows(rankbound, saved):
    frame = loans(1500).assign(w=np.random.default_rng(1).uniform(1, 4, 1500).round(3))
    frame.loc[:9, "w"] = 0
    train = ("train", saved(frame), *LINEAR, "--weight", "w", "--out", "m.json")
    assert "--max-weight" in rankbound(*train, status=2).stderr
    assert "--max-weight is 3" in rankbound(*train, "--max-weight", 3, status=2).stderr
    run = rankbound(*train, "--max-weight", 4, "--json").json()
    certificate = run["certificate"]
    assert "weight is 0: 10" in run["warnings"][-2] and certificate["version"] == 4
    assert "w" not in [each["column"] for each in run["importances"]]
    rankbound("verify", "m.json", "loans.csv")

    rows = saved(held_out(frame, certificate), "held.csv")
    scored = rankbound("predict", "m.json", rows, "--keep", "label", "--keep", "w").stdout
    flags = ("--weight", "w", "--max-weight", 4, "--json")
    result = rankbound("evaluate", "-", *flags, "--sides", "lower", stdin=scored).json()
    assert certificate["holdout_auc"] == pytest.approx(result["auc"])
    assert certificate["auc_lower_bound"] == pytest.approx(result["guaranteed"]["lower"])
    assert set(result["guaranteed"]["assumption_ids"]) <= set(certificate["assumption_ids"])
    again = rankbound("certify", "m.json", rows, *flags).json()["certificate"]
    assert again["auc_lower_bound"] == pytest.approx(certificate["auc_lower_bound"])
    inherited = rankbound("certify", "m.json", rows, *flags[2:]).json()["certificate"]
    assert inherited["auc_lower_bound"] == again["auc_lower_bound"]


def test_a_holdout_by_time_names_its_period(rankbound, saved):
    frame = loans(1500)
    flags = ("--holdout-by-time", "opened", "--holdout", 0.2, "--out", "m.json", "--json")
    run = rankbound("train", saved(frame), *LINEAR, *flags).json()
    held = held_out(frame, run["certificate"])
    cutoff, last = frame.drop(held.index).opened.max(), frame.opened.max()
    assert cutoff < held.opened.min() and 290 <= len(held) <= 300
    assert f"after {cutoff:%Y-%m-%d} and up to {last:%Y-%m-%d}" in run["summary"]
    assert "latest-period" in run["certificate"]["assumption_ids"]
    assert "opened" not in [each["column"] for each in run["importances"]]
    rankbound("verify", "m.json", "loans.csv")


@pytest.mark.parametrize(
    "flags, words_in_error",
    [
        ("--holdout-by-time plan", "holds text"),
        ("--holdout-by-time income", "has no value"),
        ("--holdout-by-time opened --holdout 0", "neither --holdout 0"),
        ("--weight age", "-999 is not a weight"),
        ("--weight label", "every negative row has the weight 0"),
        ("--max-weight 3", "needs --weight"),
        ("--monotone income", "COLUMN=up or COLUMN=down"),
        ("--monotone plan=up", "holds categories"),
        ("--refit", "would be lost"),
        ("--refit --holdout 0 --out m.json", "neither --holdout 0"),
    ],
)
def test_what_cannot_be_done_is_refused(rankbound, saved, flags, words_in_error):
    refusal = rankbound("train", saved(loans(100)), *flags.split(), status=2)
    assert words_in_error in refusal.stderr


def test_a_refit_is_written_beside_the_model_and_knows_every_row(rankbound, saved, tmp_path):
    frame = loans(400)
    flags = ("--monotone", "Income=down", "--refit", "--out", "m.json")
    printed = rankbound("train", saved(frame), *flags).stdout
    assert "50% of each class" in printed and "m.refit.json" in printed
    shown = rankbound("model", "show", "m.refit.json").stdout
    assert "not certified" in shown and "income=down" in shown and "guaranteed)" not in shown
    certificate = json.loads((tmp_path / "m.json").read_text())["certificate"]
    rows = saved(held_out(frame, certificate), "held.csv")
    rankbound("certify", "m.json", rows)
    assert "are training rows" in rankbound("certify", "m.refit.json", rows, status=2).stderr
    richer = saved(frame.assign(income=2 * frame.income), "richer.csv")
    before, after = (
        read_output(rankbound("predict", "m.refit.json", each)) for each in ("loans.csv", richer)
    )
    assert (after.score <= before.score).all() and (after.score < before.score).any()


def test_predict_gives_probabilities_and_reasons_as_columns(rankbound, saved):
    rankbound("train", saved(loans(600)), *LINEAR, "--out", "m.json")
    fresh = saved(loans(50, seed=2).assign(probability=1), "fresh.csv")
    flags = ("--keep", "probability", "--probability", "--reasons", 2, "--reasons-for", "high")
    table = read_output(rankbound("predict", "m.json", fresh, *flags))
    assert (
        " ".join(table) == "probability score model_probability reason_1 effect_1 reason_2 effect_2"
    )
    assert (table.score.rank() == table.model_probability.rank()).all()
    assert (table.effect_1.dropna() > 0).all() and table.reason_2.isna().any()


def test_a_libsvm_file_with_more_columns_than_the_limit(rankbound, tmp_path):
    for name, seed in (("train.svm", 1), ("fresh.svm", 2)):
        dump_svmlight_file(*words(3000, seed), str(tmp_path / name), zero_based=False)
    flags = ("--monotone", "1=down", "--ignore", 2, "--out", "m.json", "--json")
    run = rankbound("train", "train.svm", *flags).json()
    assert run["fit"]["feature_count"] > 20_000 and run["certificate"]["auc_lower_bound"] > 0.8
    model = json.loads((tmp_path / "m.json").read_text())
    assert model["sparse_features"]["columns"][:2] == [1, 3]
    assert model["kernel_ranker"]["coefficients"][0] == 0
    rankbound("verify", "m.json", "train.svm")
    fresh = rankbound("certify", "m.json", "fresh.svm", "--json").json()["certificate"]
    assert fresh["holdout_auc"] > run["certificate"]["auc_lower_bound"]
    lines = (tmp_path / "train.svm").read_text().splitlines(keepends=True)
    refusal = rankbound("certify", "m.json", "-", stdin="".join(reversed(lines)), status=2)
    assert "has the same rows" in refusal.stderr
    oversampled = "".join(lines + [line for line in lines[:600] if line[0] == "1"])
    certificate = rankbound("train", "-", "--json", stdin=oversampled).json()["certificate"]
    assert "repeats-either-way" in certificate["assumption_ids"]
    assert "linear SVM" in rankbound("train", "train.svm", "--depth", 3, status=None).stderr
    assert (
        "no numbered column" in rankbound("predict", "m.json", "-", stdin="a\n1\n", status=2).stderr
    )
