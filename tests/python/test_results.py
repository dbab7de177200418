"""Results as a notebook shows them."""

import datetime
import json
import math
import pickle

import numpy as np
import pytest
from google.protobuf import duration_pb2, timestamp_pb2

from support import populations
from support.examples import EXAMPLES

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
Y, SCORE = populations.binormal(np.random.default_rng(1), 100, 300)
HALVES = np.where(np.arange(400) % 2, "odd", "<even>")


@pytest.fixture
def pyplot():
    pytest.importorskip("matplotlib").use("Agg")
    from matplotlib import pyplot

    yield pyplot
    pyplot.close("all")


def test_a_result_prints_its_summary(rb):
    result = rb.evaluate(Y, SCORE, curve=True, by=HALVES, details=True)
    assert repr(result) == str(result) == result.summary
    assert "&lt;even&gt;" in result._repr_html_() and "<even>" not in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)) == result


def test_to_dict_is_what_the_command_prints(rb, rankbound):
    table = "label,score\n" + "".join(f"{y},{float(score)!r}\n" for y, score in zip(Y, SCORE))
    printed = rankbound("evaluate", "-", "--threshold", "1", "--json", stdin=table).json()
    printed["input"]["source"] = ""
    assert rb.evaluate(data=table.encode(), threshold=1).to_dict() == printed


def test_each_part_is_a_frame(rb):
    result = rb.evaluate(Y, SCORE, curve=True, by=HALVES, threshold=1, at_least=0.6)
    auc = result.to_frame().iloc[0]
    assert (auc.id, auc.lower, auc.verdict) == ("auc", result.guaranteed.lower, "pass")
    assert auc.approximate_upper == result.delong.upper
    assert result.to_frame("segments").gini_lower[1] == result.segments[1].gini.lower
    assert result.to_frame("cutoffs").precision[0] == result.cutoffs[0].precision.value
    assert result.to_frame("curve").tpr.iloc[-1] == 1
    with pytest.raises(ValueError, match="segments"):
        result.to_frame("segment")


def test_a_missing_guarantee_is_not_an_interval_from_zero_to_zero(rb):
    with pytest.warns(rb.InputWarning, match="max_weight="):
        result = rb.evaluate(Y, SCORE, sample_weight=np.linspace(1, 2, 400))
    for missing in (result.guaranteed, result.figures[0]):
        with pytest.warns(rb.NoGuaranteeWarning):
            assert math.isnan(missing.upper)
    assert "guaranteed" not in result.to_dict() and math.isnan(result.to_frame().lower[0])


def test_scikit_learns_names_are_understood(rb):
    words, weight, who = np.where(Y, "bad", "good"), 1.0 + 4 * (Y == 0), np.arange(400) // 2
    design = {"sampled_by_class": True}
    theirs = rb.evaluate(words, SCORE, pos_label="bad", sample_weight=weight, groups=who, **design)
    assert theirs == rb.evaluate(words, SCORE, positive="bad", weight=weight, subject=who, **design)


def test_a_report_goes_to_its_path(rb, tmp_path):
    rb.compare(Y, SCORE, SCORE.round(), report=tmp_path / "two.html")
    rb.train(SCORE[:, None], Y, learner="svm", report=str(tmp_path / "model.html"))
    assert "ROC" in (tmp_path / "two.html").read_text()
    assert "Model certificate" in (tmp_path / "model.html").read_text()
    with pytest.raises(FileNotFoundError):
        rb.evaluate(Y, SCORE, report=tmp_path / "nowhere/report.html")


def test_plots_draw_the_results_own_numbers(rb, pyplot):
    result = rb.evaluate(Y, SCORE, curve=True, by=HALVES)
    (first, _), _ = (each.get_segments() for each in result.plot().collections)
    assert first[0, 0] == result.segments[0].guaranteed.lower
    assert list(result.plot("roc").lines[0].get_ydata()) == [at.tpr for at in result.curve.points]
    assert result.plot("precision_recall").get_ylabel() == "Precision"
    assert len(rb.compare(Y, SCORE, SCORE.round(), curve=True).plot().patches) == 2
    with pytest.raises(ValueError, match="curve=True"):
        rb.evaluate(Y, SCORE).plot("roc")


def test_standard_timestamps_and_durations_are_accepted(rb, pyplot):
    noon = timestamp_pb2.Timestamp(seconds=1_740_830_400)
    monitor = rb.create_monitor("standard-times", window=duration_pb2.Duration(seconds=3600))
    monitor.push(Y, SCORE, time=[noon] * 400)
    frame = monitor.to_frame(start_time=noon)
    assert list(frame.window_start) == [
        datetime.datetime(2025, 3, 1, 12, tzinfo=datetime.timezone.utc)
    ]
    assert list(monitor.plot().lines[0].get_ydata()) == list(frame.window_auc)
    request = rb.v1.ListReadingsRequest(start_time=noon)
    request.end_time.CopyFrom(noon)
    assert request.start_time.seconds == request.end_time.seconds == noon.seconds


def test_a_run_shows_a_bar_and_then_clears_it(rb, capsys):
    rb.train(2 * SCORE[:, None], Y, progress=True)
    shown = capsys.readouterr().err
    assert shown.startswith("\r[") and shown.endswith(" \r")
    rb.train(3 * SCORE[:, None], Y)
    assert capsys.readouterr().err == ""


def test_the_notebooks_cells_run(rb, pyplot):
    names = {}
    for cell in json.loads((EXAMPLES / "tour.ipynb").read_text())["cells"][:-1]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["monitor"].describe().overall.alarm
    assert names["ranker"].certificate_.auc_lower_bound > 0.9
