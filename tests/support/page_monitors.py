"""Monitors with hourly windows, for the tests of the page."""

import time

import numpy as np

from support.streams import caught_up

HOUR = 3600
NOW = int(time.time()) // HOUR * HOUR
MARKUP = "<img src=x onerror=document.title='broken'>"


def hour_text(hours_ago):
    return time.strftime("%Y-%m-%d %H:%M", time.gmtime(NOW - hours_ago * HOUR))


def create(server, name, **settings):
    settings = {"floor": 0.75, "false_alarm_budget": 10_000, "window": f"{HOUR}s", **settings}
    server.http("POST", "/v1/monitors", {"monitor_id": name, "settings": settings})


def feed(server, name, hours, rows=60, broken=0, segment=None, age=0):
    """A window for each of the last `hours`. In the last `broken`, the scores are reversed."""
    ago = np.repeat(np.arange(hours, 0, -1), rows)
    labels = np.arange(len(ago)) % 2 == 1
    scores = np.random.default_rng(hours).normal(size=len(ago)) + labels * np.where(
        ago > broken, 2, -1
    )
    batch = {"labels": labels, "scores": scores, "times": NOW - (ago + age) * HOUR + 60}
    batch = {name: values.tolist() for name, values in batch.items()}
    if segment:
        batch["segments"] = [segment] * len(ago)
    server.http("POST", f"/v1/monitors/{name}:append", batch)
    caught_up(server, name)


def feed_scores_alone(server, name, hours, rows=1):
    """Rows whose labels have not come, for each of the last `hours`."""
    ago = np.repeat(np.arange(hours, 0, -1), rows)
    batch = {
        "ids": [str(row) for row in range(len(ago))],
        "scores": (
            np.random.default_rng(1).normal(size=len(ago)) + 2 * (np.arange(len(ago)) % 2)
        ).tolist(),
        "times": (NOW - ago * HOUR + 60).tolist(),
    }
    server.http("POST", f"/v1/monitors/{name}:append", batch)
    caught_up(server, name)
