"""Frames and arrays that are easy to misread."""

import datetime
import os
import time

import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

Y = np.array([0, 0, 1, 1, 0, 1, 0, 1])
SCORE = np.array([0.1, 0.4, 0.35, 0.8, 0.2, 0.7, 0.75, 0.9])
RANDOM = np.random.default_rng(0)
X, CODE = RANDOM.normal(size=(400, 3)), RANDOM.integers(1, 5, 400)
LABEL = 2 * X[:, 0] + X[:, 1] + 2 * (CODE % 2) + RANDOM.normal(size=400) > 1


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


def test_categories_match_in_any_spelling(rb, pandas):
    frame = pandas.DataFrame(X, columns=list("abc")).assign(region=pandas.Categorical(CODE))
    model = rb.train(frame, LABEL, regularization=0.01)
    as_floats = frame.assign(region=CODE.astype(float)).to_csv(index=False).encode()
    as_bytes = frame.assign(region=[str(code).encode() for code in CODE])
    for other in (as_floats, as_bytes):
        assert model.predict(other) == pytest.approx(model.predict(frame))


def test_long_ids_stay_exact_beside_a_missing_one(rb, frames):
    ids = [2**60 + row for row in range(8)] + [None]
    series = frames.Series(ids, dtype=getattr(frames, "Int64", "Int64"))
    masked = np.ma.masked_equal([each or 0 for each in ids], 0)
    for subject in (ids, series, masked, [*ids[:8], np.nan]):
        result = rb.evaluate([*Y, 1], [*SCORE, 0.5], subject=subject, drop_missing=True)
        assert (result.input.subject_count, result.input.dropped_rows) == (8, 1)


def test_an_unused_column_does_no_harm(rb, pandas):
    odd = {"embedding": list(np.ones((8, 3))), "note": ["x" * 2_000_000] * 8, "z": SCORE * 1j}
    frame = pandas.DataFrame({"label": Y, "score": SCORE, **odd, "a": 1, "b": 2})
    frame.columns = [*frame.columns[:-1], "a"]
    assert rb.evaluate(data=frame).auc == 13 / 16
    with pytest.raises(ValueError, match="embedding"):
        rb.evaluate("label", "embedding", data=frame)
    model = rb.train({"score": X[:, 0]}, LABEL, regularization=0.01)
    assert len(model.predict(frame)) == 8


def test_two_probabilities_stand_for_the_second(rb, pandas):
    frame = pandas.DataFrame({"label": Y, "probability": [[1 - p, p] for p in SCORE]})
    assert rb.evaluate(data=frame).auc == 13 / 16


def test_matrices_and_unnamed_frames_line_up(rb, pandas):
    for first, second in [(pandas.DataFrame(X), X), (X, pandas.DataFrame(X))]:
        model = rb.train(first, LABEL, regularization=0.01)
        assert np.array_equal(model.predict(first), model.predict(second))
        with pytest.warns(rb.InputWarning, match="not shifted"):
            model.predict(np.c_[np.arange(400), X])
        assert len(model.predict(np.full((2, 3), np.nan))) == 2


def test_a_time_with_no_zone_is_in_utc_everywhere(rb, monkeypatch):
    monitor = rb.create_monitor("naive-times")
    when, hour = datetime.datetime(2025, 3, 1, 10, 15), datetime.timedelta(hours=1)
    with monkeypatch.context() as patch:
        patch.setitem(os.environ, "TZ", "EST5")
        time.tzset()
        monitor.push(Y, SCORE, time=[when] * 8)
        found = monitor.readings(start_time=when - hour, end_time=when + hour)
    time.tzset()
    assert len(found) == 1


def test_a_directory_of_parts_is_one_table(rb, tmp_path):
    for part in (0, 1):
        rows = "".join(f"{y},{score}\n" for y, score in zip(Y[part::2], SCORE[part::2]))
        (tmp_path / f"part-{part}.csv").write_text("label,score\n" + rows)
    (tmp_path / "_started").write_text("not a table")
    assert rb.evaluate(data=tmp_path).auc == 13 / 16
