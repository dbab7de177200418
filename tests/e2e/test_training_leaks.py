"""Held-out rows must not shape a model, and a certificate must not count what training saw."""

import json

import numpy as np
from sklearn.datasets import dump_svmlight_file

from support.tables import loans, words

LINEAR = ("--kernel", "linear", "--regularization", 0.01)


def test_a_sparse_refit_knows_its_rows_although_a_column_was_left_out(rankbound, tmp_path):
    dump_svmlight_file(*words(1000), str(tmp_path / "train.svm"), zero_based=False)
    rankbound("train", "train.svm", "--ignore", 2, "--refit", "--out", "m.json")
    lines = (tmp_path / "train.svm").read_text().splitlines(keepends=True)
    with_the_column = "".join(line for line in lines if " 2:" in line)
    refusal = rankbound("certify", "m.refit.json", "-", stdin=with_the_column, status=2)
    assert "are training rows" in refusal.stderr


def test_a_certificate_takes_no_cap_from_the_rows(rankbound, tmp_path):
    who = np.repeat(np.arange(40), 10)
    frame = loans(400).assign(who=who, w=1 + who % 2, label=who // 2 % 2)
    frame.to_csv(tmp_path / "rows.csv", index=False)
    train = ("train", "rows.csv", "--subject", "who", "--weight", "w", *LINEAR)
    assert "--max-weight" in rankbound(*train, status=2).stderr
    assert "--max-subject-rows" in rankbound(*train, "--max-weight", 2, status=2).stderr
    for flags in (("--max-subject-rows", 10), ("--weigh-equally", "subjects")):
        run = rankbound(*train, "--max-weight", 2, *flags, "--out", "m.json", "--json").json()
        assert run["certificate"]["method"] == "population-pair-bet/1"
        rankbound("verify", "m.json", "rows.csv")


def test_a_held_out_word_does_not_turn_dates_into_categories(rankbound, tmp_path):
    frame = loans(400)
    frame["opened"] = frame.opened.dt.strftime("%d/%m/%Y")
    train = ("train", "rows.csv", *LINEAR, "--time-format", "day-first", "--json")
    frame.to_csv(tmp_path / "rows.csv", index=False)
    first_held_out = min(rankbound(*train).json()["certificate"]["holdout_rows"]["lines"]) - 2
    frame.loc[first_held_out, "opened"] = "pending"
    frame.to_csv(tmp_path / "rows.csv", index=False)
    assert "opened" in rankbound(*train, status=2).stderr


def test_dates_with_dots_obey_the_stated_order(rankbound, tmp_path):
    frame = loans(400)
    models = []
    for pattern, flags in (("%Y-%m-%d", ()), ("%m.%d.%Y", ("--time-format", "month-first"))):
        written = frame.assign(opened=frame.opened.dt.strftime(pattern))
        written.to_csv(tmp_path / "rows.csv", index=False)
        rankbound("train", "rows.csv", *LINEAR, *flags, "--out", "m.json")
        models.append(json.loads((tmp_path / "m.json").read_text())["kernel_ranker"])
    assert models[0] == models[1]
