import datetime
import time

import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def sample(rows, shift):
    random = np.random.default_rng(1)
    labels = random.random(rows) < 0.3
    return labels, random.normal(size=rows) + shift * labels


def test_a_fall_raises_the_alarm(rb):
    monitor = rb.create_monitor("falls", floor=0.8, window=datetime.timedelta(minutes=5))
    assert monitor.describe().settings.window.seconds == 300
    healthy = monitor.push(*sample(200_000, 2), time=np.full(200_000, 1.7e9))
    assert (healthy.accepted_count, healthy.monitor.overall.alarm) == (200_000, False)
    assert monitor.push(*sample(5000, 0), time=np.full(5000, 1.7e9 + 300)).monitor.overall.alarm
    assert next(monitor.watch()).overall.alarm
    assert not monitor.acknowledge(restart=True).overall.alarm
    monitor.delete()
    with pytest.raises(rb.NotFoundError):
        rb.Monitor("falls").describe()


def test_labels_join_their_scores_by_id(rb):
    monitor = rb.create_monitor("joins", wait=3600)
    labels, scores = sample(100, 2)
    ids = 2**62 + np.arange(100)
    assert monitor.push(y_score=scores, id=ids).accepted_count == 100
    assert monitor.push(labels, id=[str(each) for each in ids]).accepted_count == 100
    assert monitor.push(labels, scores, id=ids).duplicate_count == 100


def test_a_frames_times_choose_the_windows(rb, frames):
    monitor = rb.create_monitor(f"times-{frames.__name__}", window=3600)
    labels, scores = sample(300, 2)
    utc = datetime.timezone.utc
    start = datetime.datetime.now(utc).replace(minute=0, second=0, microsecond=0)
    start -= datetime.timedelta(hours=4)
    times = [start + datetime.timedelta(seconds=36 * row) for row in range(300)]
    monitor.push(data=frames.DataFrame({"label": labels, "score": scores, "time": times}))
    readings = monitor.readings()
    assert [each.window_positive_count + each.window_negative_count for each in readings] == [
        100
    ] * 3
    assert readings[0].window_start.seconds == start.timestamp()
    assert len(monitor.readings(start_time=start + datetime.timedelta(minutes=90))) == 2


def test_ids_join_after_a_merge_has_made_them_floats(rb):
    monitor = rb.create_monitor("float-ids")
    labels, scores = sample(8, 2)
    ids = np.arange(99_998, 100_006)
    monitor.push(y_score=scores, id=ids)
    assert monitor.push(labels, id=ids.astype(float)).monitor.pending_count == 0


@pytest.fixture
def new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        yield
    time.tzset()


def test_a_time_without_a_zone_is_in_utc_everywhere(rb, new_york):
    monitor = rb.create_monitor("naive")
    when, hour = datetime.datetime(2025, 3, 1, 10, 15), datetime.timedelta(hours=1)
    monitor.push(*sample(8, 2), time=[when] * 8)
    assert len(monitor.readings(start_time=when - hour, end_time=when + hour)) == 1


def test_a_challenger_is_added_and_judged(rb):
    monitor = rb.create_monitor("shadow", floor=0.6)
    update = monitor.update(floor=0.55, wait=datetime.timedelta(days=60), challengers=["v2"])
    assert len(update.effects) == 3 and update.monitor.settings.floor == 0.55
    labels, scores = sample(3000, 1)
    ids = np.arange(3000)
    monitor.push(labels, scores, id=ids, time=np.full(3000, 1.7e9))
    shadowed = monitor.push(y_score=scores + labels, id=ids, challenger="v2").monitor
    assert shadowed.challengers[0].verdict == rb.v1.SWITCH_VERDICT_SWITCH
