import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def test_arrays_and_frames_name_the_same_subjects(rb):
    monitor = rb.create_monitor("design", max_weight=20)
    ids, cards = np.arange(4), np.array([7, 7, 8, 9])
    scores = [0.1, 0.2, 0.3, 0.4]
    monitor.push(y_score=scores, id=ids, subject=cards, version=["a", "a", "b", "b"])
    monitor.push([0, 1, 0, 1], id=ids, weight=[1, 20, 1, 1])
    described = monitor.describe()
    assert described.has_subjects and described.has_weights
    assert [each.version for each in described.versions] == ["a", "b"]

    frame = pd.DataFrame({"id": ids, "score": scores, "label": [0, 1, 0, 1]})
    frame.index = pd.Index([7.0, 7.0, 8.0, 10.0], name="card_id")
    with pytest.warns(rb.InputWarning) as caught:
        again = monitor.push(data=frame)
    assert 'subject="card_id"' in str(caught[0].message)
    assert (again.duplicate_count, list(again.conflicting_ids)) == (3, ["3"])
    with pytest.raises(rb.InvalidArgumentError, match="max_weight"):
        monitor.push([1], [0.5], weight=[21])


def test_labels_that_come_first_are_no_missing_scores(rb):
    monitor = rb.create_monitor("missing")
    with pytest.warns(rb.InputWarning, match="matches no score"):
        assert monitor.push([1, 0], id=["a", "b"]).monitor.overall.missing_score_count == 0
    with pytest.warns(rb.InputWarning, match="without a score"):
        pushed = monitor.push(y_score=[np.nan, 1], id=["a", "b"])
    assert pushed.missing_score_count == pushed.monitor.overall.missing_score_count == 1


def test_a_reference_is_an_array_or_a_frame(rb):
    scores = np.random.default_rng(1).random(1_000_000)
    assert rb.create_monitor("array", reference=scores).describe().overall.has_reference
    frame = pd.DataFrame({"p": scores[:250], "region": ["north"] * 200 + ["south"] * 50})
    with pytest.warns(rb.InputWarning, match="south"):
        rb.create_monitor("frame", reference=frame, score="p", by="region", max_segments=2)
    with pytest.raises(rb.InvalidArgumentError, match="at least 100"):
        rb.create_monitor("short", reference=[0.1, 0.2])


def test_labels_are_complete_until_a_date(rb):
    monitor = rb.create_monitor("history")
    updated = monitor.update(labels_complete_until="2025-03-01")
    assert updated.monitor.labels_complete_time.ToJsonString() == "2025-03-01T00:00:00Z"
