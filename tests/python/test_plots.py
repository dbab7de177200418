"""Plots that can go into a paper as they are, and frames of what they show."""

import math

import numpy as np
import pytest

from support import populations

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
Y, SCORE = populations.binormal(np.random.default_rng(1), 100, 300)
HALVES = np.where(np.arange(400) % 2, "odd", "even")
DRAW = np.random.default_rng(2)
RISK = DRAW.beta(1, 3, 2000)
EVENT = (DRAW.random(2000) < RISK).astype(int)
OLD_RISK = (RISK + DRAW.beta(1, 3, 2000)) / 2


@pytest.fixture(autouse=True)
def pyplot():
    pytest.importorskip("matplotlib").use("Agg")
    from matplotlib import pyplot

    yield pyplot
    pyplot.close("all")


def legend(ax):
    entries = [ax.get_legend().get_title(), *ax.get_legend().get_texts()]
    return " ".join(" ".join(entry.get_text() for entry in entries).split())


def test_the_roc_curve_has_its_auc_and_its_counts_in_the_legend(rb):
    result = rb.evaluate(Y, SCORE, curve=True)
    lower = math.floor(1000 * result.guaranteed.lower) / 1000
    upper = math.ceil(1000 * result.guaranteed.upper) / 1000
    ax = result.plot("roc")
    assert f"AUC {result.auc:.3f} (guaranteed 95% interval {lower:.3f} to {upper:.3f})" in legend(
        ax
    )
    assert "100 positive and 300 negative rows" in legend(ax)
    assert len(ax.patches) == 1 and "band" in legend(ax)
    bare = result.plot("roc", bands=False)
    assert not bare.patches and "band" not in legend(bare)


def test_simultaneous_intervals_are_marked(rb):
    result = rb.evaluate(Y, SCORE, by=HALVES)
    assert result.to_frame("segments").simultaneous.all()
    assert not result.to_frame().simultaneous.any()
    assert "Simultaneous guaranteed 95% interval" in legend(result.plot("segments"))
    assert "imultaneous" not in legend(result.plot("intervals"))
    two = rb.compare(Y, SCORE, SCORE.round(), curve=True)
    assert two.to_frame("scorers").simultaneous.all()
    assert legend(two.plot("roc")).count("simultaneous") == 2


def test_differences_have_a_zero_line_and_rows_their_counts(rb):
    ax = rb.compare(Y, SCORE, SCORE.round(), by=HALVES, margin=0.1).plot()
    upright = [line.get_xdata()[0] for line in ax.lines if list(line.get_ydata()) == [0, 1]]
    assert upright[-2:] == [0, -0.1] and ax.get_xlabel().startswith("Difference in AUC")
    assert ax.get_yticklabels()[0].get_text() == f"even ({Y[::2].sum()} of 200 positive)"


def test_the_calibration_plot_shows_the_rows_of_its_frame(rb):
    result = rb.evaluate(EVENT, RISK, calibration=True)
    frame, ax = result.to_frame("calibration"), result.plot("calibration")
    assert frame.row_count.sum() == 2000 and frame.simultaneous.all()
    assert list(ax.lines[0].get_xdata()) == list(frame.mean_prediction)
    assert list(ax.lines[0].get_ydata()) == list(frame.observed_rate)
    assert [low[1] for low, _ in ax.collections[0].get_segments()] == list(
        frame.observed_rate_lower
    )
    assert not result.plot("calibration", bands=False).collections
    with pytest.raises(ValueError, match="calibration=True"):
        rb.evaluate(EVENT, RISK).plot("calibration")


def test_the_decision_curve_stands_against_all_none_and_the_other_scorer(rb):
    result = rb.evaluate(EVENT, RISK, net_benefit=0.25)
    frame, ax = result.to_frame("decision_curve"), result.plot("decision_curve")
    (asked,) = frame.dropna().itertuples()
    assert asked.net_benefit == pytest.approx(np.mean((RISK >= 0.25) * (EVENT - (1 - EVENT) / 3)))
    model, everyone, nobody = (list(line.get_ydata()) for line in ax.lines)
    assert (model, everyone, nobody) == (list(frame.net_benefit), list(frame.treat_all), [0, 0])

    two = rb.compare(EVENT, RISK, OLD_RISK, net_benefit=0.25)
    curves = two.to_frame("decision_curve").groupby("scorer", sort=False).net_benefit
    drawn = [list(line.get_ydata()) for line in two.plot("decision_curve").lines]
    assert drawn[:2] == [list(curve) for _, curve in curves] and len(drawn) == 4
    with pytest.raises(ValueError, match="net_benefit="):
        rb.evaluate(EVENT, RISK).plot("decision_curve")
