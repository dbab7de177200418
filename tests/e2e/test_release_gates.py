"""Gates on training and certifying, the guards of predict, and the record of a model."""

import json

import numpy as np
import pandas
import pytest

from support.releases import customers

LINEAR = ("--regularization", "0.1")
BY_HEART = ("--rounds", "100", "--depth", "6")
TRAIN, TEST = (customers(1500, seed).drop(columns=["id", "score"]) for seed in (1, 2))


@pytest.fixture(autouse=True)
def files(tmp_path):
    TRAIN.assign(b=TRAIN.b.mask(TRAIN.c > 1)).to_csv(tmp_path / "train.csv", index=False)
    TEST.to_csv(tmp_path / "test.csv", index=False)


@pytest.fixture
def model(rankbound):
    rankbound("train", "train.csv", *LINEAR, "--out", "model.json")
    return "model.json"


@pytest.mark.parametrize("holdout", ["0.4", "0"])
def test_a_gate_passes_exactly_by_the_certificate(rankbound, holdout):
    train = ("train", "train.csv", *LINEAR, "--holdout", holdout, "--json")
    bound = rankbound(*train).json()["certificate"]["auc_lower_bound"]
    assert rankbound(*train, "--at-least", bound - 1e-9).json()["verdict"] == "VERDICT_PASS"
    unsettled = rankbound(*train, "--at-least", bound + 1e-9, status=1).json()
    assert unsettled["verdict"] == "VERDICT_INCONCLUSIVE"


def test_gates_on_other_figures_agree_with_evaluate(rankbound, model):
    gates = ("--require", "brier=0.2", "--require", "sensitivity=0.99", "--threshold", "0.3")
    ours = rankbound("certify", model, "test.csv", *gates, "--json", status=1).json()
    scores = rankbound("predict", model, "test.csv", "--keep", "label", "--probability").stdout
    flags = ("--score", "probability", *gates, "--json")
    theirs = rankbound("evaluate", "-", *flags, stdin=scores, status=1).json()
    brier = next(each for each in theirs["figures"] if each["id"] == "brier")
    assert ours["verdict"] == "VERDICT_FAIL"
    for own, other in zip(ours["figures"], (brier, theirs["cutoffs"][0]["sensitivity"])):
        assert own["verdict"] == other["verdict"]
        bound = other["gate"]["from_above"]["upper"]
        assert own["gate"]["from_above"]["upper"] == pytest.approx(bound)


def test_the_report_of_a_certificate_shows_a_gate_that_was_missed(rankbound, model, tmp_path):
    TEST.assign(score=TEST.a).to_csv(tmp_path / "scored.csv", index=False)
    theirs = ("scored.csv", "--score", "score", "--model-file", model)
    for what in ((model, "test.csv"), theirs):
        for floor, status in (("0.99", 1), ("0.55", 0)):
            rankbound("certify", *what, "--at-least", floor, "--report", "r.html", status=status)
            assert ("FAIL" in (tmp_path / "r.html").read_text()) == (status == 1)


def test_a_gate_that_nothing_guarantees_does_not_pass(rankbound):
    split = rankbound("train", "train.csv", *LINEAR, "--require", "brier=0.9", status=1)
    assert "INCONCLUSIVE" in split.stdout and "--holdout-file" in split.stderr
    oversampled = pandas.concat([TRAIN, *[TRAIN[TRAIN.label == 1]] * 2]).to_csv(index=False)
    done = rankbound("train", "-", *LINEAR, "--at-least", "0.5", stdin=oversampled, status=1)
    assert "not certified" in done.stdout
    for flags in (("--at-least", "80"), ("--require", "sensitivity=0.5"), ("--require", "x=0.5")):
        rankbound("train", "train.csv", *flags, status=2)


def test_training_rows_do_not_come_out_of_evaluate_as_a_guarantee(rankbound, model, tmp_path):
    rows = pandas.read_csv(tmp_path / "train.csv")
    late = pandas.concat([customers(40_000, 3)[rows.columns], rows])
    for table in (rows, rows[:40], late):
        done = rankbound("predict", model, "-", "--keep", "label", stdin=table.to_csv(index=False))
        assert "was trained on rows" in done.stderr
        assert "guaranteed" not in rankbound("evaluate", "-", "--json", stdin=done.stdout).json()
    refused = rankbound(
        "evaluate",
        "-",
        "--at-least",
        "0.5",
        stdin=rankbound("predict", model, "train.csv", "--keep", "label").stdout,
        status=2,
    )
    assert "score rows that it never saw" in refused.stderr
    unlabelled = rows.drop(columns="label").to_csv(index=False)
    kept = rankbound("predict", model, "-", "--keep", "a", stdin=unlabelled)
    assert kept.stdout.startswith("a,score,training_data\n")
    bare = rankbound("predict", model, "train.csv")
    assert bare.stdout.startswith("score\n") and "Do not evaluate" in bare.stderr
    fresh = rankbound("predict", model, "test.csv", "--keep", "label")
    assert fresh.stdout.startswith("label,score\n") and not fresh.stderr


def noise(rows, seed):
    random = np.random.default_rng(seed)
    frame = pandas.DataFrame(random.normal(size=(rows, 6)).round(3)).add_prefix("x")
    return frame.assign(label=random.integers(2, size=rows))


@pytest.mark.parametrize("copies", [2, 6, 30])
def test_copies_that_were_made_before_a_split_certify_no_noise(rankbound, tmp_path, copies):
    table = pandas.concat([noise(300, 1)] * copies).sample(frac=1, random_state=1)
    table[: 200 * copies].to_csv(tmp_path / "train.csv", index=False)
    table[200 * copies :].to_csv(tmp_path / "test.csv", index=False)
    rankbound("train", "train.csv", *BY_HEART, "--holdout", "0.1", "--out", "m.json")
    assert "are training rows" in rankbound("certify", "m.json", "test.csv", status=2).stderr
    rankbound("certify", "m.json", "test.csv", "--genuine-copies")
    assert ",yes\n" in rankbound("predict", "m.json", "test.csv", "--keep", "label").stdout
    fresh = noise(500, 2).to_csv(index=False)
    rankbound("certify", "m.json", "-", stdin=fresh)
    assert not rankbound("predict", "m.json", "-", "--keep", "label", stdin=fresh).stderr


@pytest.mark.parametrize("own_copies", [0, 300])
def test_copies_of_training_rows_cannot_raise_the_bound(rankbound, tmp_path, own_copies):
    known, fresh = noise(300, 1), noise(3000, 2)
    pandas.concat([known] * 6).to_csv(tmp_path / "train.csv", index=False)
    pandas.concat([known, fresh, fresh[:own_copies]]).to_csv(tmp_path / "test.csv", index=False)
    rankbound("train", "train.csv", *BY_HEART, "--out", "m.json")
    done = rankbound("certify", "m.json", "test.csv", "--out", "again.json", "--json")
    certificate = done.json()["certificate"]
    terms = {term["name"]: term["value"] for term in certificate["terms"]}
    assert terms["bound_on_all_rows"] > 0.5 > certificate["auc_lower_bound"]
    assert certificate["auc_without_repeats"] == pytest.approx(0.5, abs=0.03)
    assert f"and {certificate['auc_without_repeats']:.3f} without those" in done.json()["summary"]
    assert "copies-are-recognised" in certificate["assumption_ids"]
    rankbound("verify", "again.json", "test.csv")


class TestTrainingRowsThatStandTwice:
    """The labels are noise, and the model knows by heart the rows that the test table repeats."""

    KNOWN = noise(1500, 1)

    @pytest.fixture
    def leak(self, rankbound, tmp_path):
        pandas.concat([self.KNOWN, self.KNOWN[:700]]).to_csv(tmp_path / "train.csv", index=False)
        rankbound("train", "train.csv", *BY_HEART, "--out", "m.json")

        def write(leaked, decimals=3):
            test = pandas.concat([self.KNOWN[:leaked], noise(2000, 2)], ignore_index=True)
            test.round(decimals).to_csv(tmp_path / "test.csv", index=False)
            score = np.where(test.index < leaked, test.label, np.linspace(0.1, 0.9, len(test)))
            test.round(decimals).assign(score=score).to_csv(tmp_path / "scores.csv", index=False)

        return write

    COMMANDS = [
        ("certify", "scores.csv", "--score", "score", "--training", "train.csv"),
        ("train", "train.csv", *BY_HEART, "--holdout-file", "test.csv"),
    ]

    @pytest.mark.parametrize("leaked", [200, 600])
    @pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
    def test_cannot_raise_a_bound(self, rankbound, leak, command, leaked):
        leak(leaked)
        certificate = rankbound(*command, "--json").json()["certificate"]
        assert certificate["auc_lower_bound"] < 0.5 < certificate["holdout_auc"]

    @pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
    def test_are_refused_once_rounded(self, rankbound, leak, command):
        leak(200, decimals=2)
        assert "are training rows" in rankbound(*command, status=2).stderr

    def test_are_marked_by_predict(self, rankbound, leak):
        leak(150)
        assert ",yes\n" in rankbound("predict", "m.json", "test.csv", "--keep", "label").stdout

    def test_are_refused_if_the_model_knows_only_some(self, rankbound, leak, tmp_path):
        leak(150)
        rankbound("certify", "m.json", "test.csv")
        model = json.loads((tmp_path / "m.json").read_text())
        model["training_rows"]["sampled_share"] = 0.9
        (tmp_path / "m.json").write_text(json.dumps(model))
        assert "are training rows" in rankbound("certify", "m.json", "test.csv", status=2).stderr

    def test_within_their_subject_are_known_under_other_names(self, rankbound, tmp_path):
        def write(name, rows, prefix):
            named = rows.assign(patient_id=[f"{prefix}{row // 2}" for row in range(len(rows))])
            pandas.concat([named] * 2).to_csv(tmp_path / name, index=False)

        write("train.csv", self.KNOWN, "a")
        write("test.csv", pandas.concat([self.KNOWN[:400], noise(1000, 2)]), "b")
        rankbound("train", "train.csv", *BY_HEART, "--out", "m.json")
        assert "are training rows" in rankbound("certify", "m.json", "test.csv", status=2).stderr


def test_the_mark_leaves_quoted_line_breaks_alone(rankbound, model):
    rows = TRAIN[TRAIN.c <= 1].assign(note='a\n"b"').to_csv(index=False)
    printed = rankbound("predict", model, "-", "--keep", "note", stdin=rows).stdout
    assert printed.count('"a\n""b""",') == printed.count(",yes\n") == (TRAIN.c <= 1).sum()


def test_a_column_that_is_empty_throughout_is_refused(rankbound, model):
    renamed = TEST.rename(columns={"b": "B2"}).to_json(orient="records", lines=True)
    emptied = TEST.assign(b=None).to_csv(index=False)
    for table in (renamed, emptied):
        refused = rankbound("predict", model, "-", stdin=table, status=2)
        assert "--allow-empty b" in refused.stderr and not refused.stdout
    meant = [
        rankbound("predict", model, "-", "--allow-empty", "b", stdin=table).stdout
        for table in (renamed, emptied, TEST.drop(columns="b").to_csv(index=False))
    ]
    assert meant[0] == meant[1] == meant[2] and meant[0].count("\n") == 1501
    handful = "".join(renamed.splitlines(True)[:10])
    assert rankbound("predict", model, "-", stdin=handful).stdout.count("\n") == 11
    one_cell = TEST.assign(b=TEST.b.where(TEST.index == 1499)).to_csv(index=False)
    rankbound("predict", model, "-", stdin=one_cell)


def test_a_certificate_from_rows_with_an_empty_column_says_so(rankbound, model, tmp_path):
    TEST.assign(b=None).to_csv(tmp_path / "empty.csv", index=False)
    for command in (("certify", model), ("train", "train.csv", *LINEAR, "--holdout-file")):
        assert '"b", but no held-out row' in rankbound(*command, "empty.csv").stderr
        assert not rankbound(*command, "test.csv").stderr


def test_a_column_that_was_nearly_always_empty_may_be_so_again(rankbound):
    rare = TRAIN.assign(b=TRAIN.b.where(TRAIN.index % 50 == 0)).to_csv(index=False)
    rankbound("train", "-", "--rounds", "5", "--out", "rare.json", stdin=rare)
    rankbound("predict", "rare.json", "-", stdin=TEST[:100].assign(b=None).to_csv(index=False))


@pytest.mark.parametrize("flags", [(), ("--ignore", "day")])
def test_a_random_split_of_dated_rows_names_its_population(rankbound, flags, tmp_path):
    days = pandas.Timestamp("2024-01-01") + pandas.to_timedelta(TRAIN.index // 5, unit="D")
    TRAIN.assign(day=days).to_csv(tmp_path / "dated.csv", index=False)
    done = rankbound("train", "dated.csv", *LINEAR, *flags, "--out", "m.json")
    assert 'same period of "day"' in done.stdout and "--holdout-by-time day" in done.stderr
    assert "same period" in rankbound("verify", "m.json", "dated.csv").stdout
    by_time = rankbound("train", "dated.csv", *LINEAR, "--holdout-by-time", "day")
    assert "same period" not in by_time.stdout and not by_time.stderr


def test_a_report_shows_the_model_as_it_is_now(rankbound, start_server, tmp_path):
    server = start_server()

    def report(name):
        return server.http("GET", f"/v1/models/{name}?report=true")["report_html"]

    train = ("train", "train.csv", *LINEAR, *server.flags, "--json")
    first = rankbound(*train, "--id", "m", "--refit").json()
    old = first["certificate"]["holdout_rows"]["digest"]
    assert old in rankbound("model", "show", "m", *server.flags, "--json").stdout
    assert "models/m" in report("m") and old in report("m")
    assert "Model without a certificate" in report("m-refit") and old not in report("m-refit")

    second = rankbound(*train, "--seed", "2").json()
    for name in (first["name"], second["name"], "models/m"):
        assert "certified 2 times" in server.http("GET", f"/v1/{name}")["warnings"][-1]

    # A third class draws a warning.
    TEST.assign(label=TEST.label.mask(TEST.index < 300, 2)).to_csv(
        tmp_path / "new.csv", index=False
    )
    saved = rankbound("certify", "models/m", "new.csv", "--save", *server.flags, "--json").json()
    assert old not in report("m") and saved["certificate"]["data"]["digest"] in report("m")
    assert saved["warnings"] and server.http("GET", "/v1/models/m")["warnings"] == saved["warnings"]
    exported = json.loads(rankbound("model", "export", "m", *server.flags).stdout)
    assert exported["certificate_notes"]["file_name"] == "new.csv"


def test_a_failed_run_names_its_file_and_its_model(rankbound, start_server):
    flags = start_server().flags
    rankbound("train", "train.csv", "--positive", "7", "--id", "lost", *flags, status=2)
    listed = rankbound("run", "list", *flags).stdout
    assert "failed" in listed and "train.csv" in listed and "models/lost" in listed


@pytest.mark.parametrize("limit, status", [("0.6", 0), ("0.99", 1)])
def test_verify_repeats_a_gate_that_was_missed(rankbound, model, limit, status):
    for command, table in ((("train",), "train.csv"), (("certify", model), "test.csv")):
        rankbound(*command, table, "--at-least", limit, "--out", "gated.json", status=status)
        said = rankbound("verify", "gated.json", table).stderr
        assert ("did not pass its gates" in said and "FAIL" in said) == (status == 1)
