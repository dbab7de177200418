"""Each figure works in gates from either side, in segments, in comparisons and in plans."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics


def flagged(metric, **options):
    return lambda y, score: metric(y, score >= 0.3, **options)


def largest_gap(y, score):
    fpr, tpr, _ = metrics.roc_curve(y, score)
    return max(tpr - fpr)


# The flags that each needs, and its value by scikit-learn.
FIGURES = {
    "auc": ("", metrics.roc_auc_score),
    "gini": ("", lambda y, score: 2 * metrics.roc_auc_score(y, score) - 1),
    "brier": ("", metrics.brier_score_loss),
    "average_precision": ("", metrics.average_precision_score),
    "ks": ("", largest_gap),
    "standardized_partial_auc": (
        "--fpr-range 0,0.2",
        lambda y, score: metrics.roc_auc_score(y, score, max_fpr=0.2),
    ),
    "tpr_at_fpr": (
        "--at-specificity 0.7977",
        lambda y, score: np.interp(0.2023, *metrics.roc_curve(y, score)[:2]),
    ),
    "sensitivity": ("--threshold 0.3", flagged(metrics.recall_score)),
    "specificity": ("--threshold 0.3", flagged(metrics.recall_score, pos_label=0)),
    "precision": ("--threshold 0.3", flagged(metrics.precision_score)),
    "share_flagged": ("--threshold 0.3", lambda y, score: np.mean(score >= 0.3)),
}


@pytest.fixture
def rows(tmp_path):
    """`score` is the true probability, and `rough` and `flat` are ever worse ones."""
    draw = np.random.default_rng(1)
    logit = draw.normal(-1, 1.5, 3000)
    frame = pd.DataFrame(
        {
            "label": (draw.logistic(size=3000) < logit).astype(int),
            "score": 1 / (1 + np.exp(-logit)),
            "rough": 1 / (1 + np.exp(-draw.normal(logit, 2))),
            "flat": draw.random(3000),
            "region": draw.choice(["north", "south"], 3000),
            "third": np.arange(3000) % 3,
            "mass": 1 + np.arange(3000) % 4,
        }
    )
    frame.to_csv(tmp_path / "rows.csv", index=False)
    return frame


def named(figures, id):
    (figure,) = [each for each in figures if each["id"] == id]
    return figure


def assert_bounds(figure, value):
    assert figure["value"] == pytest.approx(value, abs=1e-9)
    assert figure["guaranteed"]["lower"] < value < figure["guaranteed"]["upper"]


@pytest.mark.parametrize("id", FIGURES)
def test_in_segments_and_in_comparisons(rankbound, rows, id):
    flags, metric = ("--figure", id, *FIGURES[id][0].split(), "--json"), FIGURES[id][1]
    north, south = (part for _, part in rows.groupby("region"))
    result = rankbound("evaluate", "rows.csv", "--by", "region", *flags).json()
    assert_bounds(named(result["figures"], id), metric(rows.label, rows.score))
    assert_bounds(named(result["segments"][1]["figures"], id), metric(south.label, south.score))

    scorers = ("--score", "score", "--score", "rough", "--by", "region")
    paired = rankbound("compare", "rows.csv", *scorers, *flags).json()
    assert_bounds(
        paired["figures"][0], metric(rows.label, rows.score) - metric(rows.label, rows.rough)
    )
    assert_bounds(
        paired["segments"][0], metric(north.label, north.score) - metric(north.label, north.rough)
    )
    samples = rankbound("compare", "rows.csv", "--between", "region=north,south", *flags).json()
    assert_bounds(
        samples["figures"][0], metric(north.label, north.score) - metric(south.label, south.score)
    )


@pytest.mark.parametrize("id", FIGURES)
def test_in_a_gate_from_either_side(rankbound, rows, id):
    value = FIGURES[id][1](rows.label, rows.score)
    low, high = value - 0.25, min(value + 0.18, 0.995)
    for gate, verdict in [
        (f"{id}>={low}", "PASS"),
        (f"{id}<={low}", "FAIL"),
        (f"{id}<={value}", "INCONCLUSIVE"),
        (f"{id}>={high}", "FAIL"),
        (f"{id}<={high}", "PASS"),
    ]:
        flags = ("--require", gate, *FIGURES[id][0].split())
        done = rankbound("evaluate", "rows.csv", *flags, status=int(verdict != "PASS"))
        assert f"\n{verdict}: " in done.stdout
        assert verdict != "PASS" or (" is at most " in done.stdout) == ("<" in gate)


@pytest.mark.parametrize("id", ["sensitivity", "standardized_partial_auc", "tpr_at_fpr"])
def test_a_gate_alone_averages_its_figure_over_folds(rankbound, rows, id):
    flags = ("--fold", "third", "--require", f"{id}=0.3", *FIGURES[id][0].split(), "--json")
    mean = np.mean([FIGURES[id][1](part.label, part.score) for _, part in rows.groupby("third")])
    assert_bounds(named(rankbound("evaluate", "rows.csv", *flags).json()["figures"], id), mean)


@pytest.mark.parametrize(
    "flags, advice",
    [
        ("--score score --lower-is-positive", "leave out --lower-is-positive"),
        ("--score score --positive 0", "use --lower-is-positive"),
    ],
)
def test_a_reversed_score_gets_advice_that_would_change_something(rankbound, rows, flags, advice):
    assert advice in rankbound("evaluate", "rows.csv", *flags.split()).stderr


def test_less_of_a_loss_is_better(rankbound, rows):
    assert "is at most 0.2." in rankbound("evaluate", "rows.csv", "--require", "brier=0.2").stdout
    compare = ("compare", "rows.csv", "--figure", "brier", "--score")
    assert (
        "score has the lower Brier score" in rankbound(*compare, "rough", "--score", "score").stdout
    )
    rankbound(*compare, "score", "--score", "rough", "--margin", 0)
    assert (
        "FAIL"
        in rankbound(*compare, "rough", "--score", "score", "--margin", 0.01, status=1).stdout
    )
    for scorers in (("rough", "score"), ("flat", "rough", "score")):
        ranked = rankbound(*compare, *" --score ".join(scorers).split(), "--json").json()["scorers"]
        assert [each["name"] for each in ranked] == list(reversed(scorers))
        assert all(each["behind_best"]["lower"] > 0 for each in ranked[1:])


def test_a_segment_can_fail_a_gate_on_any_figure(rankbound, rows, tmp_path):
    is_small = rows.index < 300
    rows.assign(score=np.where(is_small, 1 - rows.score, rows.score), small=is_small).to_csv(
        tmp_path / "rows.csv", index=False
    )
    rankbound("evaluate", "rows.csv", "--require", "brier=0.25")
    done = rankbound("evaluate", "rows.csv", "--require", "brier=0.25", "--by", "small", status=1)
    assert '1 of 2 segments is shown to fail: "True"' in done.stdout


def test_the_brier_score_with_weights_subjects_a_prevalence_and_folds(rankbound, rows):
    def brier(flags):
        result = rankbound("evaluate", "rows.csv", "--figure", "brier", *flags.split(), "--json")
        return named(result.json()["figures"], "brier")

    loss = (rows.label - rows.score) ** 2
    at_a_tenth = loss.groupby(rows.label).mean() @ [0.9, 0.1]
    assert_bounds(brier("--weight mass --max-weight 4"), np.average(loss, weights=rows.mass))
    assert_bounds(brier("--count mass"), np.average(loss, weights=rows.mass))
    assert_bounds(brier("--subject flat"), loss.mean())
    assert_bounds(brier("--prevalence 0.1"), at_a_tenth)
    assert "guaranteed" not in brier("--fold third")
    assert brier("--fold third --prevalence 0.1")["guaranteed"]["lower"] < at_a_tenth
    plain = brier("")
    widths = [plain[kind]["upper"] - plain[kind]["lower"] for kind in ("guaranteed", "approximate")]
    assert widths[0] < 1.1 * widths[1]


def test_a_segment_that_lacks_a_gated_figure_has_not_passed(rankbound, rows, tmp_path):
    is_low = rows.region == "south"
    rows.assign(score=np.where(is_low, rows.score / 4, rows.score)).to_csv(
        tmp_path / "rows.csv", index=False
    )
    flags = ("--fold", "third", "--threshold", 0.3, "--figure", "lift", "--by", "region")
    done = rankbound("evaluate", "rows.csv", *flags, "--at-least", 0.5, "--every-segment", status=1)
    assert 'could not be shown to pass: "south"' in done.stdout


def test_a_segments_verdict_is_said_to_be_on_all_gates(rankbound, rows):
    flags = ("evaluate", "rows.csv", "--by", "region", "--at-least", 0.5)
    assert "gate" not in rankbound(*flags).stdout
    said = rankbound(*flags, "--require", "ks=0.01").stdout
    assert "Verdict on all gates" in said and said.count("every gate") == 1


def test_groups_have_a_gini(rankbound, rows):
    compare = ("compare", "rows.csv", "--score", "score", "--score", "rough", "--group", "mass")
    auc, gini = (rankbound(*compare, "--figure", id, "--json").json() for id in ("auc", "gini"))
    assert gini["guaranteed"]["lower"] == pytest.approx(2 * auc["guaranteed"]["lower"])
    assert gini["scorers"][0]["figure"]["value"] == pytest.approx(2 * auc["scorers"][0]["auc"] - 1)


def test_in_a_plan(rankbound, rows, tmp_path):
    (tmp_path / "plan.yaml").write_text(
        """
defaults: {file: rows.csv, score: score}
checks:
  - evaluate: {require: {brier: 0.2, share-flagged: "<= 0.6"}, threshold: 0.3}
  - compare: {figure: brier, score: [score, rough], margin: 0}
"""
    )
    assert rankbound("validate", "plan.yaml").stdout.startswith("PASS. Of 2 checks")


@pytest.mark.parametrize(
    "command, words",
    [
        ("evaluate --figure briar", "choose from auc, gini"),
        ("evaluate --require briar>=2", "choose from auc, gini"),
        ("evaluate --require auc-change=-0.05", "needs --initial-auc"),
        ("evaluate --require auc-change=-5 --initial-auc 0.9", "between -1 and 1"),
        ("evaluate --fold third --figure ks --fpr-range 0,0.2", "no single ROC curve"),
        ("evaluate --require partial-auc=0.2", "needs --fpr-range"),
        ("evaluate --require share-flagged=0.2 --threshold 0.3", "write <= for an upper limit"),
        ("evaluate --label-map 0=0,1=1", "looks like several entries"),
        ("evaluate --weight mass --sampled-by-class --max-weight 4", "only one of the two"),
        ("evaluate --figure precision", "needs --threshold"),
        ("evaluate --figure brier --score mass", "probability of the positive class"),
        ("evaluate --figure brier --prevalence 0.1 --by region", "stated --prevalence"),
        ("evaluate --figure brier --group third", "no Brier score"),
        ("compare --score score --score rough --threshold 0.3", "with --figure"),
        ("compare --score score --score rough --figure lift --threshold 2", "flags no row"),
    ],
)
def test_what_is_lacking_is_named(rankbound, rows, command, words):
    name, *flags = command.split()
    assert words in rankbound(name, "rows.csv", *flags, status=2).stderr
