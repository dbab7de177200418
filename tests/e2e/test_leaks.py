"""Ordinary mistakes and odd formats must not get a false "guaranteed"."""

import gzip
import io
import json
import random

import numpy as np
import openpyxl
import pandas
import pytest

from support import programs

LEARNERS = {
    "linear": ("--regularization", "0.01"),
    "rbf": ("--regularization", "0.01", "--kernel", "rbf"),
    "trees": ("--rounds", "20", "--depth", "3"),
}


def columns_of(rows):
    return sorted({name for row in rows for name in row}, key=lambda name: (len(name), name))


def dense(rows, absent=0):
    """As one-hot encoding does it: a column exists because some row has it."""
    names = columns_of(rows)
    return [names, *([row.get(name, absent) for name in names] for row in rows)]


def as_csv(rows, absent=0):
    return "".join(",".join(map(str, line)) + "\n" for line in dense(rows, absent)).encode()


def as_json(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_libsvm(rows):
    def line(row):
        cells = (f"{name}:{row[name]}" for name in columns_of([row]) if name != "label")
        return " ".join([str(row["label"]), *cells]) + "\n"

    return "".join(map(line, rows)).encode()


def as_npy(rows):
    names, *lines = dense(rows)
    file = io.BytesIO()
    np.save(file, np.array(list(map(tuple, lines)), [(name, "f8") for name in names]))
    return file.getvalue()


def as_xlsx(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in dense(rows):
        book.active.append(line)
    book.save(file)
    return file.getvalue()


FORMATS = [as_csv, as_json, as_libsvm, as_npy, as_xlsx]


def rare_tokens(count, seed, tokens=1_000_000):
    """Two noise features. Each negative also has three tokens that hardly ever recur."""
    draw = random.Random(seed)
    rows = []
    for _ in range(count):
        label = int(draw.random() < 0.5)
        noise = {name: round(draw.gauss(0, 1), 4) for name in "12"}
        own = [] if label else draw.sample(range(10, tokens), 3)
        rows.append({"label": label, **noise, **{str(token): 1 for token in own}})
    return rows


def train(table, *flags, **options):
    return programs.rankbound("train", "-", *flags, "--out", "-", stdin=table, **options)


def held_out_places(rows):
    """The split sees labels only, so it is the same in every format."""
    certificate = train(as_libsvm(rows), *LEARNERS["linear"]).json()["certificate"]
    return [line - 1 for line in certificate["holdout_rows"]["lines"]]


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("write", FORMATS)
def test_changing_the_held_out_rows_freely_leaves_the_model_as_it_is(write, learner):
    rows = rare_tokens(80, seed=1)
    before = train(write(rows), *LEARNERS[learner]).json()["certificate"]
    draw = random.Random(2)
    for place in held_out_places(rows):
        names = ["1", "2", *map(str, draw.sample(range(3, 2000), 4))]
        cells = {name: round(draw.uniform(-1e4, 1e4), 2) for name in draw.sample(names, 5)}
        rows[place] = {**cells, "label": rows[place]["label"]}
    after = train(write(rows), *LEARNERS[learner]).json()["certificate"]
    assert after["model_digest"] == before["model_digest"]
    assert after["data"]["digest"] != before["data"]["digest"]


@pytest.mark.parametrize("holdout", ["0.3", "0"])
@pytest.mark.parametrize("write", [as_libsvm, as_json])
def test_fresh_rows_bear_out_the_certificate_on_rare_tokens(rankbound, tmp_path, write, holdout):
    model = train(write(rare_tokens(600, seed=1)), *LEARNERS["rbf"], "--holdout", holdout)
    (tmp_path / "m.json").write_text(model.stdout)
    fresh = write(rare_tokens(2000, seed=2))
    got = rankbound("certify", "m.json", "-", "--json", stdin=fresh).json()["certificate"]
    assert model.json()["certificate"]["auc_lower_bound"] < got["holdout_auc"] < 0.6


@pytest.mark.parametrize("absent, present", [(-1, 1), ("no", "yes"), (-0.05, 19.97)])
def test_one_hot_columns_do_not_leak_however_they_are_coded(absent, present):
    rows = [
        {name: cell if name in ("label", "1", "2") else present for name, cell in row.items()}
        for row in rare_tokens(300, seed=1)
    ]
    assert train(as_csv(rows, absent), *LEARNERS["rbf"]).json()["certificate"]["holdout_auc"] < 0.65


def test_verify_warns_of_a_first_version_certificate_on_rare_tokens(rankbound):
    model = programs.DATA / "models" / "v1-rare-tokens.json"
    done = rankbound("verify", model, "-", stdin=as_libsvm(rare_tokens(60, seed=1)))
    assert "may be far too high" in done.stderr


def test_a_key_that_the_first_rows_lack_is_read_for_training_and_scoring(rankbound, tmp_path):
    draw = random.Random(1)
    rows = [{"label": row % 2, "noise": draw.random()} for row in range(24_000)]
    for row in rows[12_000:]:
        row["late"] = row["label"] + draw.random()
    model = train(as_json(rows), *LEARNERS["linear"])
    assert model.json()["certificate"]["holdout_auc"] > 0.8 and model.stderr == ""
    (tmp_path / "m.json").write_text(model.stdout)
    rankbound("verify", "m.json", "-", stdin=as_json(rows))
    scores = rankbound("predict", "m.json", "-", "--json", stdin=as_json(rows)).json()["scores"]
    assert scores[-1] > scores[-2]
    only_late = as_json([{"late": 1}] * 12_000)
    assert '"noise"' in rankbound("predict", "m.json", "-", stdin=only_late, status=2).stderr


def test_words_in_held_out_rows_cannot_decide_a_columns_type():
    rows = [{"label": row % 2, "1": row % 5, "2": row * 0.37 % 1} for row in range(60)]
    for place in held_out_places(rows):
        rows[place]["1"] = f"word{place}"
    assert "--category" in train(as_csv(rows), *LEARNERS["linear"], status=2).stderr
    train(as_csv(rows), *LEARNERS["linear"], "--category", "1")


def noise(count, label, draw):
    return [
        {"label": label, **{str(name): round(draw.gauss(0, 1), 3) for name in range(1, 9)}}
        for _ in range(count)
    ]


def test_an_oversampled_file_does_not_certify_noise(rankbound, tmp_path):
    draw = random.Random(3)
    rows = noise(50, 1, draw) * 10 + noise(500, 0, draw)
    draw.shuffle(rows)
    done = train(as_csv(rows), *LEARNERS["trees"])
    assert "certificate" not in done.json() and "--independent-rows" in done.stderr

    declared = train(as_csv(rows), *LEARNERS["trees"], "--genuine-copies")
    assert declared.stderr == "" and declared.json()["certificate"]["positive_count"] == 200
    assert "stated-genuine-copies" in declared.json()["certificate"]["assumption_ids"]
    (tmp_path / "m.json").write_text(declared.stdout)
    rankbound("verify", "m.json", "-", stdin=as_csv(rows))


@pytest.mark.parametrize("negatives", [500, 20_000])
def test_a_file_that_was_oversampled_and_then_split_is_not_certified(
    rankbound, tmp_path, negatives
):
    draw = random.Random(3)
    rows = noise(50, 1, draw) * 10 + noise(negatives, 0, draw)
    draw.shuffle(rows)
    (tmp_path / "train.csv").write_bytes(as_csv(rows[::2]))
    (tmp_path / "held.csv").write_bytes(as_csv(rows[1::2]))
    flags = ("--holdout-file", "held.csv", *LEARNERS["trees"])
    assert "are training rows" in rankbound("train", "train.csv", *flags, status=2).stderr


def test_a_real_table_with_repeats_can_be_split_at_random(rankbound, tmp_path):
    table = pandas.read_csv(programs.DATA / "uci" / "spambase.csv")
    held = table.groupby("type").sample(frac=0.3, random_state=1).sort_index()
    table.drop(held.index).to_csv(tmp_path / "train.csv", index=False)
    held.to_csv(tmp_path / "held.csv", index=False)
    flags = ("--label", "type", "--positive", "spam", "--holdout-file", "held.csv", "--json")
    certificate = rankbound("train", "train.csv", *flags, *LEARNERS["linear"]).json()["certificate"]
    assert "repeats-either-way" in certificate["assumption_ids"]


def test_a_real_table_of_coarse_columns_is_left_alone(rankbound):
    table = programs.DATA / "uci" / "breast_cancer.csv"
    flags = ("--label", "Class", "--positive", "malignant", "--ignore", "Id", "--json")
    run = rankbound("train", table, *flags, *LEARNERS["linear"]).json()
    assert "repeats-either-way" not in run["certificate"]["assumption_ids"]
    assert run["warnings"] == []


def test_certify_knows_the_training_rows_in_every_format(rankbound, tmp_path):
    draw = random.Random(4)
    rows, fresh = (noise(100, 1, draw) + noise(100, 0, draw) for _ in range(2))
    (tmp_path / "m.json").write_text(train(as_csv(rows), *LEARNERS["linear"]).stdout)

    def certify(table, status):
        return rankbound("certify", "m.json", "-", stdin=table, status=status).stderr

    for table in (gzip.compress(as_csv(rows)), as_csv(rows) + b"\n"):
        assert "has the same rows" in certify(table, 2)
    for write in FORMATS:
        assert "has the same rows" in certify(write(rows[::-1]), 2)
        assert "are training rows" in certify(write(rows[20:] + fresh[:30]), 2)
    assert "are training rows" in certify(as_csv(rows[:40] + fresh), 2)
    assert certify(as_csv(fresh), 0) == ""


def test_certify_knows_training_rows_that_were_rounded_and_numbered_afresh(rankbound, tmp_path):
    draw = random.Random(5)
    rows = [
        {"label": row % 2, **{name: draw.gauss(0, 1) for name in "abcdef"}} for row in range(400)
    ]
    numbered = as_csv([{**row, "index": place} for place, row in enumerate(rows)])
    (tmp_path / "m.json").write_text(train(numbered, *LEARNERS["trees"]).stdout)
    again = [
        {**{name: round(cell, 6) for name, cell in row.items()}, "index": place}
        for place, row in enumerate(rows[100:])
    ]
    assert (
        "training rows" in rankbound("certify", "m.json", "-", stdin=as_csv(again), status=2).stderr
    )


def test_certify_refuses_the_subjects_that_the_model_was_trained_on(rankbound, tmp_path):
    draw = random.Random(6)

    def visits(first):
        rows = noise(100, 1, draw) + noise(100, 0, draw)
        return as_csv([{**row, "who": first + place // 2} for place, row in enumerate(rows)])

    (tmp_path / "m.json").write_text(
        train(visits(0), "--subject", "who", *LEARNERS["trees"]).stdout
    )
    certify = ("certify", "m.json", "-")
    assert "the name of a subject" in rankbound(*certify, stdin=visits(0), status=2).stderr
    renumbered = rankbound(*certify, "--new-subjects", "--json", stdin=visits(0)).json()
    assert "independent-subjects" in renumbered["certificate"]["assumption_ids"]
    without_ids = as_csv(noise(100, 1, draw) + noise(100, 0, draw))
    assert "--independent-rows" in rankbound(*certify, stdin=without_ids, status=2).stderr
    rankbound(*certify, stdin=visits(1000))
