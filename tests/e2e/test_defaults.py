"""Runs as a careless user would make them: an ordinary file, and no flag about its design."""

import json
import os

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_circles

from support import careless_tables as tables
from support import programs

SEEDS = range(int(os.environ.get("RANKBOUND_SEEDS", 4)))
QUICK = ("--rounds", 30, "--depth", 3)


def run(command, frame, *flags, **options):
    return programs.rankbound(command, "-", *flags, stdin=frame.to_csv(index=False), **options)


def answer(command, frame, *flags, **options):
    return run(command, frame, *flags, "--json", **options).json()


def each_seed(make):
    return (make(np.random.default_rng(seed)) for seed in SEEDS)


def has_a_guarantee(value):
    """Anywhere in a response."""
    if isinstance(value, dict):
        kind = value.get("kind", "")
        return "FINITE_SAMPLE" in kind or has_a_guarantee(list(value.values()))
    return isinstance(value, list) and any(map(has_a_guarantee, value))


@pytest.mark.parametrize(
    "make, flags",
    [(tables.customers, "--subject customer_id"), (tables.folds, "--fold fold")],
)
def test_a_clear_design_is_used_as_if_it_were_named(make, flags):
    for frame in each_seed(make):
        found = answer("evaluate", frame)
        assert has_a_guarantee(found)
        assert found["guaranteed"] == answer("evaluate", frame, *flags.split())["guaranteed"]
        assert f'"{flags.split()[1]}"' in found["summary"]


def test_naming_the_subjects_changes_the_intervals_and_no_observed_figure():
    frame = tables.customers(np.random.default_rng(1)).sample(frac=0.4, random_state=1)
    flags = ("--threshold", 1, "--require", "precision=0.15")
    by_subject = answer("evaluate", frame, *flags)
    by_row = answer("evaluate", frame, *flags, "--ignore", "customer_id")
    assert by_subject["auc"] == pytest.approx(by_row["auc"])
    for name in ("sensitivity", "specificity", "precision", "share_flagged"):
        wide, narrow = (each["cutoffs"][0][name] for each in (by_subject, by_row))
        assert wide["value"] == pytest.approx(narrow["value"])
        assert wide["guaranteed"]["lower"] < narrow["guaranteed"]["lower"]
    verdict = by_subject["summary"].partition("PASS")[2]
    assert "for subjects with the same numbers of flagged rows" in verdict


def test_a_column_of_sampling_weights_is_used_and_needs_its_cap():
    for frame in each_seed(tables.case_cohort):
        found = answer("evaluate", frame)
        assert found["auc"] == pytest.approx(0.8, abs=0.06) and not has_a_guarantee(found)
        assert "--max-weight" in run("evaluate", frame, "--at-least", 0.85, status=2).stderr
        run("evaluate", frame, "--at-least", 0.85, "--max-weight", 10, status=1)


def test_no_cap_is_read_from_the_sample():
    gate = ("--weight", "w", "--threshold", 1, "--require", "sensitivity=0.95")
    for frame in each_seed(tables.audit):
        assert "--max-weight" in run("evaluate", frame, *gate, status=2).stderr
        run("evaluate", frame, *gate, "--max-weight", 200, status=1)


@pytest.mark.parametrize(
    "make, readings, truth",
    [
        (tables.grouped, ["--count count", "--ignore count"], 0.75),
        (tables.train_and_test, ["--where split=test", "--ignore split"], 0.5),
    ],
)
def test_a_table_with_two_readings_stops_and_names_both(make, readings, truth):
    misses = 0
    for frame in each_seed(make):
        refusal = run("evaluate", frame, status=2).stderr
        assert all(reading in refusal for reading in readings) and refusal.count("\n") == 1
        bound = answer("evaluate", frame, *readings[0].split())["guaranteed"]
        misses += not bound["lower"] <= truth <= bound["upper"]
    assert misses <= len(SEEDS) / 20


def test_copied_scores_get_no_guarantee_and_no_verdict():
    everything = ("--threshold", 1, "--gains", "--curve", "--fpr-range", "0,0.1", "--by", "half")
    for frame in each_seed(tables.oversampled_scores):
        frame = frame.assign(half=np.arange(2000) % 2, other=frame.score.round(1))
        assert not has_a_guarantee(answer("evaluate", frame, *everything))
        assert not has_a_guarantee(answer("compare", frame, "--score", "score", "--score", "other"))
        assert "copies" in run("evaluate", frame, "--at-least", 0.6, status=2).stderr
        assert has_a_guarantee(answer("evaluate", frame, "--independent-rows"))


@pytest.mark.parametrize("digits", [0, 1, 2, 3])
def test_coarse_scores_are_not_taken_for_copies(digits):
    for frame in each_seed(lambda draw: tables.scored(draw, 3000, 0.2, 0.8).round(digits)):
        assert has_a_guarantee(answer("evaluate", frame))


def test_a_segment_that_is_shown_to_fail_fails_the_gate():
    for frame in each_seed(tables.regions):
        run("evaluate", frame, "--at-least", 0.7)
        done = run("evaluate", frame, "--at-least", 0.7, "--by", "region", status=1)
        assert "FAIL: 2 of 2 segments are shown to fail" in done.stdout


def test_every_segment_asks_each_to_pass():
    frame = tables.scored(np.random.default_rng(1), 2000, 0.3, 0.9)
    gate = ("--at-least", 0.8, "--by", "size")
    uneven = frame.assign(size=np.where(frame.index < 30, "small", "large"))
    run("evaluate", uneven, *gate)
    assert '"small"' in run("evaluate", uneven, *gate, "--every-segment", status=1).stdout
    run("evaluate", frame.assign(size=frame.index % 2), *gate, "--every-segment")


def test_values_that_differ_only_by_case_stop_a_comparison():
    gate = ("--between", "region=red,blue", "--margin", 0.1)
    for frame in each_seed(tables.two_spellings):
        refusal = run("compare", frame, *gate, status=2).stderr
        assert "--spellings join" in refusal and "--spellings keep" in refusal
        run("compare", frame, *gate, "--spellings", "join", status=1)
        run("compare", frame, *gate, "--spellings", "keep")


def test_repeats_of_a_cross_validation_are_not_new_rows():
    once = tables.folds(np.random.default_rng(1))
    thrice = pd.concat([once.assign(repeat=each) for each in range(3)])
    plain, repeated = answer("evaluate", once), answer("evaluate", thrice)
    assert repeated["guaranteed"]["lower"] <= plain["guaranteed"]["lower"]
    assert repeated["delong"]["lower"] == pytest.approx(plain["delong"]["lower"])
    assert repeated["positive_count"] == plain["positive_count"]


def test_dropped_rows_are_counted_beside_the_answer():
    frame = tables.scored(np.random.default_rng(1), 686, 0.3, 0.8)
    frame.loc[:277, "score"] = np.nan
    assert "278 of 686 rows" in answer("evaluate", frame, "--drop-missing")["summary"]


@pytest.mark.parametrize(
    "make, flags",
    [
        (tables.customer_features, "--subject customer_id"),
        (tables.numbered_after_sorting, "--ignore id"),
    ],
)
def test_training_uses_a_clear_design_as_if_it_were_named(make, flags):
    for frame in each_seed(make):
        found, named = (
            answer("train", frame, *QUICK, *more)["certificate"] for more in ((), flags.split())
        )
        assert found["model_digest"] == named["model_digest"]
        assert found["auc_lower_bound"] == named["auc_lower_bound"] < 0.6


@pytest.mark.parametrize("make", [tables.interpolated, tables.jittered, tables.coarse_copies])
def test_made_up_rows_give_a_model_but_no_certificate(make, rankbound, tmp_path):
    for frame in each_seed(make):
        done = run("train", frame, *QUICK, "--out", tmp_path / "m.json")
        assert "it is not certified" in done.stdout
        assert "certificate" not in json.loads((tmp_path / "m.json").read_text())
        fresh = make(np.random.default_rng(1000)).to_csv(index=False)
        rankbound("predict", "m.json", "-", stdin=fresh)
        rankbound("certify", "m.json", "-", stdin=fresh, status=2)


def test_a_bound_holds_if_the_repeats_are_genuine(rankbound, tmp_path):
    misses = 0
    for seed in SEEDS:
        model = ("--out", tmp_path / "m.json")
        bound = answer("train", tables.popular_profiles(seed, 1500), *model)["certificate"]
        assert "repeats-either-way" in bound["assumption_ids"]
        fresh = tables.popular_profiles(seed, 20_000).to_csv(index=False)
        truth = rankbound("certify", "m.json", "-", "--genuine-copies", "--json", stdin=fresh)
        misses += bound["auc_lower_bound"] > truth.json()["certificate"]["holdout_auc"]
    assert misses <= len(SEEDS) / 20


def test_a_column_that_nearly_gives_the_label_away_stops_training():
    frame = tables.scored(np.random.default_rng(1), 600, 0.3, 0.8)
    frame["status"] = np.where((frame.label == 1) ^ (frame.index % 100 == 0), "closed", "open")
    refusal = run("train", frame, *QUICK, status=2).stderr
    assert "--ignore status" in refusal and "--feature status" in refusal
    run("train", frame, *QUICK, "--feature", "status")


def test_the_seed_is_drawn_and_recorded(rankbound, tmp_path):
    frame = tables.scored(np.random.default_rng(1), 300, 0.3, 0.8).sort_values("score")
    model = ("--out", tmp_path / "m.json")
    runs = [answer("train", frame, *QUICK, *model, seed=None)["certificate"] for _ in range(3)]
    assert len({each["plan"]["seed"] for each in runs}) > 1
    rankbound("verify", "m.json", "-", stdin=frame.to_csv(index=False))
    again = answer("train", frame, *QUICK, "--seed", runs[0]["plan"]["seed"])["certificate"]
    assert again["model_digest"] == runs[0]["model_digest"]
    assert set(again["assumption_ids"]) > set(runs[0]["assumption_ids"])


@pytest.mark.parametrize(
    "name, label, positive",
    [
        ("spambase", "type", "spam"),
        ("breast_cancer", "Class", "malignant"),
        ("ionosphere", "Class", "good"),
        ("satellite", "classes", "damp grey soil"),
        ("shuttle", "Class", "High"),
    ],
)
def test_a_real_table_is_not_bothered(rankbound, name, label, positive):
    table = (programs.DATA / "uci" / f"{name}.csv", "--label", label, "--positive", positive)
    assert "certificate" in rankbound("train", *table, "--rounds", 5, "--json").json()


@pytest.mark.parametrize(
    "name", ["customer_id_x", "SK_ID_CURR", "cc_num", "patient_id1", "user_id_hashed", "name"]
)
def test_subjects_are_found_under_the_names_that_joins_and_exports_give(name):
    frame = tables.customers(np.random.default_rng(1), name)
    assert answer("evaluate", frame)["input"]["subject_count"] == 200


def test_other_ids_only_describe_a_row_whose_person_has_no_other():
    draw = np.random.default_rng(1)
    frame = tables.scored(draw, 2000, 0.3, 0.8).assign(customer_id=np.arange(2000))
    for name, values in {"device_id": 3, "client_id": 3, "state_id": 50, "product_id": 60}.items():
        frame[name] = draw.integers(values, size=2000)
    assert answer("evaluate", frame)["input"]["subject_count"] == 0


@pytest.mark.parametrize(
    "name, training, test",
    [
        ("dataset_split", "train", "test"),
        ("split_x", "train+val", "test"),
        ("split", "", "test"),
        ("used_for_training", "1", "0"),
        ("is_test", "False", "True"),
    ],
)
def test_training_rows_are_found_however_they_are_marked(name, training, test):
    frame = tables.train_and_test(np.random.default_rng(1))
    frame[name] = frame.pop("split").map({"train": training, "test": test})
    assert f"--where {name}={test}," in run("evaluate", frame, status=2).stderr
    assert has_a_guarantee(answer("evaluate", frame, "--where", f"{name}={test}"))
    if name in ("dataset_split", "split_x", "used_for_training"):
        assert not has_a_guarantee(answer("evaluate", frame, "--where", f"{name}={training}"))


def test_rows_that_were_scored_again_and_again_are_not_pooled():
    draw = np.random.default_rng(1)
    once = tables.scored(draw, 150, 0.5, 0.75)
    runs = [once.assign(seed=each, score=draw.normal(once.score, 0.1)) for each in range(10)]
    assert "--where seed=0" in run("evaluate", pd.concat(runs), status=2).stderr
    left_one_out = tables.scored(draw, 1200, 0.5, 0.75).assign(fold=np.arange(1200))
    assert "fold" in run("evaluate", left_one_out, status=3).stderr


@pytest.mark.parametrize("name, stride", [("ticket", 7), ("index", None)])
def test_a_row_number_with_gaps_is_no_feature(name, stride):
    draw = np.random.default_rng(1)
    frame = tables.numbered_after_sorting(draw).drop(columns="id")
    frame[name] = (np.full(200, stride) if stride else draw.integers(1, 9, 200)).cumsum()
    assert answer("train", frame, *QUICK)["certificate"]["data"]["ignored_columns"] == [name]


def test_subjects_whose_id_was_dropped_show_in_a_measurement():
    draw = np.random.default_rng(1)
    people = pd.DataFrame(
        {"income": draw.lognormal(10, 1, 150).round(2), "label": np.arange(150) % 2}
    )
    frame = (
        people.loc[people.index.repeat(12)].reset_index(drop=True).join(tables.noise(draw, 1800, 4))
    )
    assert '"income"' in answer("train", frame, *QUICK)["caveat"]


@pytest.mark.parametrize("decimals", [2, 4])
def test_a_rounded_copy_is_no_holdout_file(tmp_path, decimals):
    draw = np.random.default_rng(1)
    frame = (
        pd.DataFrame(draw.normal(size=(600, 20))).add_prefix("x").assign(label=np.arange(600) % 2)
    )
    frame.round(decimals).to_csv(tmp_path / "held.csv", index=False)
    run("train", frame, *QUICK, "--holdout-file", tmp_path / "held.csv", status=2)
    fresh = tables.noise(draw, 600, 20).round(decimals).assign(label=frame.label)
    fresh.to_csv(tmp_path / "held.csv", index=False)
    run("train", frame, *QUICK, "--holdout-file", tmp_path / "held.csv")


def test_a_bound_that_counts_each_subject_once_says_so():
    frame = tables.customers(np.random.default_rng(1))
    for command in (("certify", "--stumps"), ("train", "--holdout", 0)):
        assert "with each subject counted once" in run(command[0], frame, *command[1:]).stdout
        run(command[0], frame, *command[1:], "--weigh-equally", "rows", status=2)


def test_classes_that_lie_along_curves_are_not_taken_for_copies():
    for seed in SEEDS:
        points, label = make_circles(500, noise=0.05, factor=0.5, random_state=seed)
        assert "certificate" in answer(
            "train", pd.DataFrame(points).add_prefix("x").assign(label=label), *QUICK
        )


def test_a_part_that_lacks_an_inspected_column_has_blanks_there(rankbound, tmp_path):
    frame = tables.customers(np.random.default_rng(1)).assign(type="loan", weight=1)
    parts = (frame[:1200], frame[1200:][["score", "label"]])
    for number, part in enumerate(parts):
        part.to_csv(tmp_path / f"{number}.csv", index=False)
    found = rankbound("evaluate", "0.csv", "1.csv", "--json").json()
    assert found["guaranteed"] == answer("evaluate", pd.concat(parts))["guaranteed"]
    rankbound("evaluate", "0.csv", "1.csv", "--where", "type=loan", status=2)
