"""Sends healthy and broken streams to a real server, and prints the table of docs/monitoring.md.

usage: monitor_alarms.py [STREAMS]
"""

import sys
import tempfile
from pathlib import Path
from statistics import NormalDist, median

import numpy as np
from support import programs, streams
from support.streams import DAY, gap, pick, steady

DAYS = 14
END = streams.last_midnight()
# A broken stream is healthy until then, and a healthy one stays as it is.
BREAK = END - 7 * DAY


def fallen(rows, before, after):
    return streams.lower_auc(rows, rows["times"] >= BREAK, before, after)


def daily_cycle(random, broken):
    rows = streams.with_daily_cycle(random, DAYS, 1000, END)
    return {"floor": 0.815}, [fallen(rows, 0.75, 0.65 if broken else 0.75)]


def bursts_across_windows(random, broken):
    rows = streams.in_bursts(random, DAYS, 300, 0.8, DAY, END)
    return {"floor": 0.8}, [fallen(rows, 0.8, 0.7 if broken else 0.8)]


def weights(random, broken):
    rows = fallen(steady(random, DAYS, 1000, 0.85, END), 0.85, 0.78 if broken else 0.85)
    settings = {"floor": 0.85, "max_weight": 10, "max_positive_weight": 1}
    return settings, [streams.thinned(random, rows)]


def two_versions(random, broken):
    rows = streams.with_canary(random, steady(random, DAYS, 1000, 0.85, END), BREAK)
    is_new = rows["versions"] == "v2"
    return {"floor": 0.85}, [streams.lower_auc(rows, is_new, 0.85, 0.78 if broken else 0.85)]


def with_declines(random, broken, let_through):
    rows = fallen(steady(random, DAYS, 1000, 0.85, END), 0.85, 0.7 if broken else 0.85)
    is_high = rows["scores"] > 1.5
    settings = {"floor": 0.85, "wait": "0s"}
    if let_through:
        rows["weights"] = np.where(is_high, 1 / let_through, 1)
        settings["max_weight"] = 1 / let_through
    is_declined = is_high & (random.random(len(is_high)) >= let_through)
    unlabelled = pick(rows, is_declined, [name for name in rows if name != "labels"])
    return settings, [unlabelled, pick(rows, ~is_declined)]


def declines(random, broken):
    return with_declines(random, broken, 0)


def declines_with_a_fifth_let_through(random, broken):
    return with_declines(random, broken, 0.2)


def no_floor(random, broken):
    return {}, [fallen(steady(random, DAYS, 1000, 0.85, END), 0.85, 0.5 if broken else 0.85)]


def sensitivity(random, broken):
    """It is 0.7, and falls to 0.6."""
    threshold = gap(0.85) - NormalDist().inv_cdf(0.7)
    rows = steady(random, DAYS, 1000, 0.85, END)
    if broken:
        fall = NormalDist().inv_cdf(0.7) - NormalDist().inv_cdf(0.6)
        rows["scores"] -= fall * (rows["labels"] & (rows["times"] >= BREAK))
    return {"floor": 0.7, "threshold": threshold, "require": ["sensitivity=0.7"]}, [rows]


def cycling_scores(random, days, end):
    """Scores are 0.6 deviations higher at night, and 0.3 higher on two days of a week."""
    rows = pick(steady(random, days, 5000, 0.85, end), names=("ids", "times", "scores"))
    weekday = ((rows["times"] - end) // DAY + random.integers(7)) % 7
    rows["scores"] += 0.6 * (rows["times"] % DAY < DAY / 4) + 0.3 * (weekday < 2)
    return rows


WITH_NO_LABELS = {"wait": f"{400 * DAY}s"}


def shifted(change):
    def make(random, _):
        rows = cycling_scores(random, 5, BREAK + 2 * DAY)
        rows["scores"] = np.where(rows["times"] >= BREAK, change(rows["scores"]), rows["scores"])
        return WITH_NO_LABELS, [rows]

    return make


def a_year_of_cycles(random, _):
    rows = cycling_scores(random, 365, END)
    parts = np.searchsorted(rows["times"], END - DAY * np.arange(365, -1, -5))
    return WITH_NO_LABELS, (pick(rows, slice(*ends)) for ends in zip(parts, parts[1:]))


def observe(server, stub, api, make, seed, broken):
    """Returns the time of the rows that first fired anything, if any, and the final states."""
    settings, batches = make(np.random.default_rng([seed, broken]), broken)
    server.http("POST", "/v1/monitors", {"monitor_id": "m", "settings": settings})
    for rows in batches:
        stub.Append(api.AppendRequest(name="m", **{key: rows[key].tolist() for key in rows}))
    streams.caught_up(server, "m")
    monitor = stub.GetMonitor(api.GetMonitorRequest(name="m"))
    server.http("DELETE", "/v1/monitors/m")
    assert monitor.late_count == 0
    paging = (api.MONITOR_STATE_ALARM, api.MONITOR_STATE_SCORE_SHIFT)
    fired = [cause.row_time.seconds for cause in monitor.causes if cause.state in paging]
    return min(fired, default=None), monitor.states


def main(count):
    cases = [
        (make.__name__, make, count, count)
        for make in (
            daily_cycle,
            bursts_across_windows,
            weights,
            two_versions,
            declines,
            declines_with_a_fifth_let_through,
            no_floor,
            sensitivity,
        )
    ]
    cases += [
        ("constant_scores", shifted(lambda scores: 0 * scores), 0, count // 2),
        ("raised_by_1", shifted(lambda scores: scores + 1), 0, count // 2),
        ("twice_as_spread", shifted(lambda scores: 2 * scores), 0, count // 2),
        ("a_year_of_cycles", a_year_of_cycles, max(1, count // 10), 0),
    ]
    print("stream | healthy: paged | broken: paged early, missed, and ok | median, most days")
    with tempfile.TemporaryDirectory() as home, programs.Server(Path(home)) as server:
        api = programs.generate_api(Path(home))
        stub = api.MonitorServiceStub(server.channel())
        for name, make, healthy, broken in cases:
            calm = [observe(server, stub, api, make, seed, False) for seed in range(healthy)]
            ends = [observe(server, stub, api, make, seed, True) for seed in range(broken)]
            days = [(fired - BREAK) // DAY + 1 for fired, _ in ends if fired is not None]
            in_time = [day for day in days if day > 0]
            print(
                name,
                f"{sum(fired is not None for fired, _ in calm)} of {healthy}",
                f"{len(days) - len(in_time)}, {broken - len(days)}, "
                f"{sum(api.MONITOR_STATE_OK in states for _, states in ends)} of {broken}",
                f"{median(in_time)}, {max(in_time)}" if in_time else "",
                sep=" | ",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
