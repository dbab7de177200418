"""`plan` for a width and for a comparison, checked against the commands that it plans for."""

import numpy as np
import pandas as pd
import pytest

from support import populations as pop

COMPARISON = ("--auc", 0.85, "--other-auc", 0.82)


def write_study(path, plan):
    """Rows of two scorers with AUCs of 0.85 and 0.82, and a correlation of 0.7."""
    random = np.random.default_rng(1)
    label = np.repeat([1, 0], [plan["positive_count"], plan["negative_count"]])
    noise = random.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], len(label))
    scores = noise + np.outer(label, [pop.shift(0.85), pop.shift(0.82)])
    pd.DataFrame({"label": label, "a": scores[:, 0], "b": scores[:, 1]}).to_csv(path, index=False)
    return path


@pytest.mark.parametrize(
    "planned, command",
    [
        (("--auc", 0.85), ("evaluate", "--score", "a")),
        ((*COMPARISON, "--correlation", 0.7), ("compare", "--score", "a", "--score", "b")),
    ],
)
def test_a_planned_study_gets_about_its_width(rankbound, tmp_path, planned, command):
    plan = rankbound("plan", *planned, "--width", 0.05, "--power", 0.99, "--json").json()
    assert "at most 0.05 wide" in plan["summary"]
    path = write_study(tmp_path / "study.csv", plan)
    bound = rankbound(*command, path, "--label", "label", "--json").json()["guaranteed"]
    assert 0.04 < bound["upper"] - bound["lower"] <= 0.05


def test_a_comparison_says_which_correlation_it_took(rankbound):
    cautious, stated, lenient = (
        rankbound("plan", *COMPARISON, *more, "--json").json()
        for more in ([], ["--correlation", 0.7], ["--correlation", 0.7, "--margin", 0.01])
    )
    assert "cautious value of 0" in cautious["summary"] and "cautious" not in stated["summary"]
    assert "at most 0.01 worse" in lenient["summary"]
    assert cautious["row_count"] > stated["row_count"] > lenient["row_count"]


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--width 0.05", "give --auc"),
        ("--auc 0.8", "say what to plan for"),
        ("--auc 0.8 --width 0", "--width must be strictly between 0 and 1"),
        ("--auc 0.8 --width 1e-9", "a larger --width"),
        ("--auc 0.8 --width 0.1 --at-least 0.7", "either --width or --at-least"),
        ("--auc 0.8 --other-auc 0.7 --width 0.1 --margin 0", "either --width or --margin"),
        ("--auc 0.8 --other-auc 0.7 --at-least 0.7", "the gate of a comparison is --margin"),
        ("--auc 0.8 --at-least 0.7 --correlation 0.5", "--correlation needs --other-auc"),
        ("--auc 0.8 --other-auc 0.7 --correlation 1", "between -1 and 1"),
        ("--auc 0.8 --other-auc 0.82 --margin 0.02", "no sample can be expected to pass"),
    ],
)
def test_a_plan_that_asks_nothing_or_too_much_is_refused(rankbound, flags, words):
    assert words in rankbound("plan", *flags.split(), status=2).stderr
