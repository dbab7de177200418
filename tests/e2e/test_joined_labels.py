"""Labels from a second table. Each result must equal that of the same rows in one table."""

import numpy as np
import pandas
import pytest


@pytest.fixture
def rows():
    random = np.random.default_rng(1)
    label = random.integers(2, size=200)
    return pandas.DataFrame(
        {
            "id": np.arange(200),
            "label": label,
            "score": (random.normal(size=200) + label).round(6),
            "rival": (random.normal(size=200) + label).round(6),
            "Usage": random.choice(["Public", "Private"], 200),
            "owner": np.arange(200) // 2,
            "wait": random.exponential(size=200).round(3),
            "stratum": random.integers(1, 3, 200),
        }
    )


@pytest.fixture
def run(rankbound, tmp_path):
    def run(scores, labels, *flags, command="evaluate", status=0):
        scores.to_csv(tmp_path / "scores.csv", index=False)
        if labels is not None:
            labels.sample(frac=1, random_state=1).to_csv(tmp_path / "labels.csv", index=False)
            flags = ("--labels", "labels.csv", *flags)
        done = rankbound(command, "scores.csv", *flags, "--json", status=status)
        return done.stderr if status == 2 else done.json()

    return run


@pytest.mark.parametrize("design_is_with_labels", [False, True])
@pytest.mark.parametrize(
    "flags",
    [
        ("--by=Usage", "--subject=owner"),
        ("--where=usage=private", "--weight=stratum", "--max-weight=2"),
        ("--event-time=wait", "--by=wait:1"),
    ],
)
def test_the_design_may_lie_in_either_table(run, rows, flags, design_is_with_labels):
    scores, labels = rows[["id", "score"]], rows[["id", "label"]]
    if design_is_with_labels:
        labels = rows.drop(columns=["score", "rival"])
    else:
        scores = rows.drop(columns="label")
    joined, whole = run(scores, labels, *flags), run(rows, None, *flags)
    assert joined["figures"] == whole["figures"] and joined.get("segments") == whole.get("segments")
    assert int(joined["input"]["unmatched_rows"]) == 0


def test_one_name_may_be_the_score_in_one_table_and_the_label_in_the_other(run, rows):
    scores = rows[["id", "score"]].rename(columns={"score": "target"})
    labels = rows[["id", "label", "Usage"]].rename(columns={"label": "target"})
    answer = run(scores, labels, "--score=target", "--label=target")
    assert answer["auc"] == run(rows, None)["auc"]
    assert answer["input"]["label"] == "target" and answer["input"]["label_source"] == "labels.csv"


def test_the_inspection_sees_the_table_of_labels(run, rows):
    labels = rows[["id", "label"]].assign(split=np.where(rows.id < 50, "train", "test"))
    assert "--where split=test" in run(rows[["id", "score"]], labels, status=2)
    assert (
        int(run(rows[["id", "score"]], labels, "--where=split=test")["input"]["row_count"]) == 150
    )


def test_unmatched_rows_are_counted_and_stop_a_gate(run, rows):
    scores = rows[["id", "score"]][:180]
    labels = rows[["id", "label"]].assign(label=rows.label.where(rows.id != 50))[10:]
    answer = run(scores, labels)
    assert answer["auc"] == run(rows[10:180].drop(index=50), None)["auc"]
    assert "11 scored rows with no label and 20 labels with no score" in answer["summary"]
    assert [int(answer["input"][f"unmatched_{what}"]) for what in ("rows", "labels")] == [11, 20]
    assert "No label was found for 11" in answer["warnings"][0]
    assert "--drop-missing" in run(scores, labels, "--at-least=0.55", status=2)
    passed = run(scores, labels, "--at-least=0.55", "--drop-missing")
    assert passed["verdict"] == "VERDICT_PASS" and "11 scored rows" in passed["summary"]


def test_ids_match_by_value_and_leading_zeros_are_asked_about(run, rows):
    scores, labels, auc = rows[["id", "score"]], rows[["id", "label"]], run(rows, None)["auc"]
    assert run(scores, labels.astype(float))["auc"] == auc
    padded = labels.assign(id=labels.id.map("{:03}".format))
    assert 'has the id "0", and "labels.csv" has "000"' in run(scores, padded, status=2)
    assert run(scores, padded, "--spellings=join")["auc"] == auc
    assert int(run(scores, padded, "--spellings=keep")["input"]["unmatched_rows"]) == 100
    both = rows.assign(id=[f"{row // 2:0{1 + 3 * (row % 2)}}" for row in rows.id])
    assert run(both[["id", "score"]], both[["id", "label"]])["auc"] == auc


def test_repeated_ids(run, rows):
    scores, labels = rows[["id", "score"]], rows[["id", "label"]]
    assert run(scores, pandas.concat([labels, labels]))["auc"] == run(rows, None)["auc"]
    conflict = pandas.concat([labels, labels[7:8].assign(label=1 - labels.label[7])])
    refusal = run(scores, conflict, status=2)
    assert 'the id "7" on line' in refusal and 'differ in column "label"' in refusal
    twice = pandas.concat([scores, scores.assign(score=rows.rival)]).rename(columns={"id": "k"})
    assert int(run(twice, labels, "--id=k=id")["input"]["subject_count"]) == 200


def test_what_cannot_be_joined_is_refused(run, rows):
    scores, labels = rows[["id", "score"]], rows[["id", "label"]]
    assert "no id in common" in run(scores, labels.assign(id=labels.id + 1000), status=2)
    assert "name the column to join" in run(scores.rename(columns={"id": "k"}), labels, status=2)
    assert 'in "labels.csv": there is no column "y"' in run(scores, labels, "--label=y", status=2)
    assert 'in "labels.csv"' in run(scores, labels[:0], status=2)
    assert "needs --labels" in run(rows, None, "--id=id", status=2)
    gap = scores.assign(score=scores.score.where(scores.id != 3))
    assert 'in "scores.csv", line 5: column "score" has no value' in run(gap, labels, status=2)
    assert int(run(gap, labels, "--drop-missing")["input"]["dropped_rows"]) == 1


def test_comparisons(run, rows, tmp_path):
    def compare(*arguments):
        return run(*arguments, command="compare")

    scores, labels = rows.drop(columns="label"), rows[["id", "label"]]
    for flags in [("--score=score", "--score=rival"), ("--between=Usage=Public,Private",)]:
        assert compare(scores, labels, *flags)["figures"] == compare(rows, None, *flags)["figures"]
    rows[100:].to_csv(tmp_path / "labelled.csv", index=False)
    scores[100:].to_csv(tmp_path / "bare.csv", index=False)
    whole = compare(rows[:100], None, "--baseline=labelled.csv")["difference"]
    shared = compare(scores[:100], labels, "--baseline=bare.csv")
    assert shared["difference"] == whole and int(shared["input"]["unmatched_labels"]) == 0
    assert compare(scores[:100], labels[:100], "--baseline=labelled.csv")["difference"] == whole


@pytest.mark.parametrize("order", ["labels first", "scores first", "in turns"])
def test_the_bytes_may_come_in_any_order(server, api, run, rows, order):
    many = pandas.concat([rows] * 300, ignore_index=True).assign(id=lambda table: table.index)

    def pieces(field, columns):
        data = many[columns].to_csv(index=False).encode()
        size = len(data) // 9 + 1
        return [api.EvaluateRequest(**{field: {"data": data[k * size :][:size]}}) for k in range(9)]

    scores, labels = pieces("table", ["id", "score"]), pieces("label_table", ["id", "label"])
    stream = {
        "labels first": labels + scores,
        "scores first": scores + labels,
        "in turns": [piece for pair in zip(scores, labels) for piece in pair],
    }[order]
    with server.channel() as channel:
        first = api.EvaluateRequest(label_table={})
        answer = api.EvaluationServiceStub(channel).EvaluateStream(iter([first, *stream]))
    assert answer.input.row_count == len(many)
    assert answer.auc == pytest.approx(run(rows, None)["auc"])
