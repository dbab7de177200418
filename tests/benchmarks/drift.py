"""Times `rankbound drift` as a whole process, on two npy files, which are quick to read.

usage: drift.py [ROWS ...]   of both tables together; 100,000 and 1,000,000 by default
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from support.programs import rankbound

COLUMNS = 20


def one_population(random, rows, is_newer):
    return {f"x{index}": random.normal(size=rows) for index in range(COLUMNS)}


def a_changed_correlation(random, rows, is_newer):
    table = one_population(random, rows, is_newer)
    return {**table, "x1": 0.6 * table["x0"] + 0.8 * table["x1"]} if is_newer else table


def a_shift_that_needs_deep_trees(random, rows, is_newer):
    table = one_population(random, rows, is_newer)
    is_moved = is_newer & (table["x0"] > 0) & (table["x1"] > 0) & (table["x2"] > 0)
    return {**table, "x3": table["x3"] + 3 * is_moved}


def subjects_in_both_tables(random, rows, is_newer):
    customers = random.integers(rows // 2, size=rows)
    return {**one_population(random, rows, is_newer), "customer_id": customers}


def seconds_of(make, rows, directory):
    """On the clock, and on all cores together."""
    random = np.random.default_rng(1)
    for name, is_newer in (("new.npy", True), ("old.npy", False)):
        table = make(random, rows // 2, is_newer)
        np.save(directory / name, np.rec.fromarrays(list(table.values()), names=list(table)))
    start, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    rankbound("drift", "new.npy", "--baseline", "old.npy", "--seed", 1, cwd=directory)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - start, sum(after[:2]) - sum(before[:2])


def main():
    sizes = [int(each) for each in sys.argv[1:]] or [100_000, 1_000_000]
    for make in (
        one_population,
        a_changed_correlation,
        a_shift_that_needs_deep_trees,
        subjects_in_both_tables,
    ):
        for rows in sizes:
            with tempfile.TemporaryDirectory() as directory:
                clock, processor = seconds_of(make, rows, Path(directory))
            print(f"{make.__name__:30} {rows:>10,} rows {clock:6.2f} s, {processor:.2f} s of CPU")


if __name__ == "__main__":
    main()
