import pickle

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from support.programs import DATA

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LABELS = [0, 0, 1, 1, 0, 1]
SCORES = [0.1, 0.4, 0.35, 0.8, 0.2, 0.9]
AUC = pytest.approx(8 / 9)


def sample(rows):
    random = np.random.default_rng(1)
    labels = random.random(rows) < 0.1
    return labels, random.normal(size=rows) + labels


@pytest.mark.parametrize(
    "labels",
    [
        LABELS,
        np.array(LABELS, bool),
        np.array(LABELS, ">f8"),
        np.array(LABELS)[:, None],
        [2 * label - 1 for label in LABELS],
        ["yes" if label else "No" for label in LABELS],
    ],
)
@pytest.mark.parametrize("scores", [SCORES, np.array(SCORES, "f2"), [-10, 40, 35, 80, 20, 90]])
def test_any_usual_array_is_taken(rb, labels, scores):
    assert rb.evaluate(labels, scores).auc == AUC


def test_large_arrays_stream_and_agree_with_scikit_learn(rb):
    labels, scores = sample(700_000)
    raw = rb.evaluate(labels, scores[::-1][::-1])
    assert raw.auc == pytest.approx(roc_auc_score(labels, scores), abs=1e-12)
    as_table = rb.evaluate(np.where(labels, "bad", "good"), scores, positive="bad")
    assert (as_table.auc, as_table.guaranteed) == (raw.auc, raw.guaranteed)


def test_frames_series_and_files_agree_with_the_command(rb, rankbound, frames):
    path = DATA / "cases" / "text_labels_declared.csv"
    expected = rankbound("evaluate", path, "--positive", "bad", "--json").json()["guaranteed"]
    frame = frames.read_csv(path)
    for result in (
        rb.evaluate(frame["label"], frame["score"], positive="bad"),
        rb.evaluate("label", "score", data=frame, positive="bad"),
        rb.evaluate(data=frame, positive="bad"),
        rb.evaluate(data=path, positive="bad"),
    ):
        assert result.guaranteed.lower == expected["lower"]


def test_missing_cells_are_refused_or_dropped(rb, frames):
    frame = frames.DataFrame(
        {"label": [bool(label) for label in LABELS] + [None, True], "score": SCORES + [0.5, None]}
    )
    with pytest.raises(rb.InvalidArgumentError, match='line 7: column "label" has no value'):
        rb.evaluate(data=frame)
    result = rb.evaluate(frame["label"], frame["score"], drop_missing=True)
    assert (result.auc, result.input.dropped_rows) == (AUC, 2)


def test_masked_values_are_missing(rb):
    scores = np.ma.masked_equal(SCORES + [-1.0], -1)
    assert rb.evaluate(LABELS + [1], scores, drop_missing=True).auc == AUC


def test_options_reach_the_server(rb):
    labels, scores = sample(3000)
    segments = np.where(np.arange(3000) % 2, "NA", "Zürich")
    result = rb.evaluate(labels, scores, by=segments, confidence=0.9, sides="lower", at_least=0.6)
    assert [segment.name for segment in result.segments] == ["NA", "Zürich"]
    assert (result.guaranteed.confidence, result.guaranteed.upper) == (0.9, 1)
    assert result.verdict == rb.v1.VERDICT_PASS
    assert pickle.loads(pickle.dumps(result)) == result
    weights = np.arange(3000) % 7
    weighted = roc_auc_score(labels, scores, sample_weight=weights)
    assert rb.evaluate(labels, scores, weight=weights, max_weight=6).auc == pytest.approx(weighted)


def test_compare_takes_arrays_mappings_and_columns(rb):
    labels, new = sample(200_000)
    old = np.round(new)
    difference = pytest.approx(roc_auc_score(labels, new) - roc_auc_score(labels, old))
    assert rb.compare(labels, new, old).difference == difference
    named = rb.compare(labels * 2 - 1, {"new": new, "old": old}, margin=0)
    assert (named.score_a, named.difference, named.verdict) == (
        "new",
        difference,
        rb.v1.VERDICT_PASS,
    )
    columns = {"y": labels, "new": new, "old": old}
    assert rb.compare("y", "new", "old", data=columns).difference == difference


def test_plan_agrees_with_the_command(rb, rankbound):
    flags = "--auc 0.85 --at-least 0.8 --prevalence 0.1 --json".split()
    expected = rankbound("plan", *flags).json()["row_count"]
    assert rb.plan(0.85, 0.8, prevalence=0.1).row_count == expected


@pytest.mark.parametrize(
    "arguments, options, words",
    [
        ((LABELS, SCORES[1:]), {}, "label has 6, score has 5"),
        (([], []), {}, "no rows"),
        ((LABELS, np.ones((6, 2))), {}, r"predict_proba, pass column \[:, 1\]"),
        (([1, 2, 1, 2, 1, 2], SCORES), {}, "positive="),
        (([1] * 6, SCORES), {}, "negative"),
        ((LABELS, SCORES[1:] + [np.nan]), {}, "6"),
        ((LABELS, SCORES), {"confidence": 95}, "confidence"),
        ((LABELS, SCORES), {"sides": "left"}, "one of both, lower, upper"),
        (("label", "score"), {}, "data="),
        (("y", "p"), {"data": {"label": LABELS, "p": SCORES}}, 'the columns are "label", "p"'),
    ],
)
def test_bad_input_is_a_value_error_with_the_cause(rb, arguments, options, words):
    with pytest.raises(ValueError, match=words) as caught:
        rb.evaluate(*arguments, **options)
    assert caught.value.code == "INVALID_ARGUMENT"


def test_a_misspelt_option_is_a_type_error(rb):
    with pytest.raises(TypeError, match="confidense"):
        rb.evaluate(LABELS, SCORES, confidense=0.9)


def test_the_servers_warnings_point_at_the_caller(rb):
    with pytest.warns(rb.InputWarning, match="below") as caught:
        rb.evaluate(LABELS, [-score for score in SCORES])
    assert caught[0].filename == __file__


def test_repeated_subjects_in_a_frame_are_found_though_their_column_is_not_named(rb):
    frame = {"customer_id": [1, 2, 2, 3], "y": [0, 1, 1, 0], "p": [0.1, 0.9, 0.8, 0.2], "no": [[]]}
    assert rb.evaluate("y", "p", data=frame).input.subject_count == 3
