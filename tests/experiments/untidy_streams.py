"""Sends the same streams to a real server in untidy ways, with the true AUC as the floor.

usage: untidy_streams.py [STREAMS]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from support import programs, traffic

CASES = [*((arrival, "0s") for arrival in traffic.ARRIVALS), (traffic.sorted_by_score, "3600s")]


def observe(server, arrival, hold, seed):
    """Returns the figures of the final readings, and what went wrong on the way and at the end."""
    random = np.random.default_rng(seed)
    traffic.create(server, "m", traffic.true_auc(), hold)
    looks = [traffic.send(server, "m", each) for each in arrival(traffic.fortnight(random), random)]
    readings = traffic.final_readings(server, "m")
    server.http("DELETE", "/v1/monitors/m")
    # A batch that is sorted by score keeps its window from being final for a quarter of an hour.
    figures = [[each.get(key) for key in ("auc", "lower", "upper", "alarm")] for each in readings]
    return figures, [
        any(traffic.misses(look["guaranteed"]) for look in looks),
        any(traffic.misses(look["final_guaranteed"]) for look in looks),
        any(look["overall"]["alarm"] for look in looks),
        any(map(traffic.misses, readings)),
        readings[-1]["alarm"],
    ]


def main(streams):
    print("arrival, hold | on the way: provisional band, final band, alarm", end=" ")
    print("| at the end: band, alarm | other readings than day by day")
    tidy = {}
    with tempfile.TemporaryDirectory() as home, programs.Server(Path(home)) as server:
        for arrival, hold in CASES:
            counts = np.zeros(6, int)
            for seed in range(streams):
                readings, faults = observe(server, arrival, hold, seed)
                counts += [*faults, readings != tidy.setdefault(seed, readings)]
            print(f"{arrival.__name__}, {hold}", *counts, sep=" | ")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
