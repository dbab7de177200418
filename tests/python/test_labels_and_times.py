"""Labels in a second frame, event times, and classes that the rows lack."""

import numpy as np
import pandas
import pytest


@pytest.fixture
def rows():
    random = np.random.default_rng(1)
    risk = random.normal(size=300)
    event, end = random.exponential(np.exp(-risk)), random.exponential(size=300)
    return pandas.DataFrame(
        {
            "code": [f"p{row}" for row in range(300)],
            "seen": (event <= end).astype(int),
            "wait": np.minimum(event, end),
            "risk": risk,
            "noise": random.normal(size=300),
        }
    )


def test_event_times_as_arrays_or_columns(rb, rows):
    of_arrays = rb.evaluate(rows.seen, rows.risk, event_time=rows.wait, horizon=0.5)
    of_columns = rb.evaluate("seen", "risk", data=rows, event_time="wait", horizon=0.5)
    assert of_arrays.figures == of_columns.figures
    assert of_arrays.guaranteed.method == "horizon-auc/1"
    lead = rb.compare(rows.seen, rows.risk, rows.noise, event_time=rows.wait)
    assert lead.scorers[0].figure.id == "concordance" and lead.guaranteed.lower > 0


def test_a_frame_with_a_follow_up_time_draws_a_warning(rb, rows):
    with pytest.warns(rb.InputWarning, match="futime"):
        rb.evaluate("seen", "risk", data=rows.rename(columns={"wait": "futime"}))


def test_labels_from_a_frame_a_series_or_a_file(rb, rows, tmp_path):
    scores, labels = rows[["code", "risk", "noise"]], rows[["code", "seen"]][::-1]
    labels.to_csv(tmp_path / "labels.csv", index=False)
    auc = rb.evaluate(rows.seen, rows.risk).auc
    for table in (labels, labels.set_index("code").seen, tmp_path / "labels.csv"):
        assert rb.evaluate("seen", "risk", data=scores, labels=table, id="code").auc == auc
    joined = rb.compare("seen", "risk", "noise", data=scores, labels=labels, id="code")
    assert joined.difference == rb.compare(rows.seen, rows.risk, rows.noise).difference
    with pytest.raises(rb.InvalidArgumentError, match="data="):
        rb.evaluate(rows.seen, rows.risk, labels=labels)


def test_a_class_that_no_row_has_is_left_out(rb):
    random = np.random.default_rng(1)
    kind = random.choice([1, 2, 3], 200)
    scores = {each: random.normal(size=200) + (kind == each) for each in range(4)}
    with pytest.warns(rb.InputWarning, match='No row has the class "0"'):
        answer = rb.evaluate(kind, scores)
    assert answer.figures == rb.evaluate(kind, {each: scores[each] for each in (1, 2, 3)}).figures
    with pytest.raises(rb.InvalidArgumentError, match="every row has the class"):
        rb.evaluate(np.ones(200, int), scores)
