"""How often `drift` finds a difference, in careless pairs from one population and in shifted ones.

usage: PYTHONPATH=tests:client/python tests/experiments/drift_rates.py [TRIALS]
"""

import sys
import warnings

import numpy as np

import rankbound
from support.drift_tables import CARELESS_PAIRS, applicants

ROWS = 1000


def correlation_of_two_in_twenty(random, rows):
    return applicants(random, rows, 0.4, 20), applicants(random, rows, 0, 20)


def mean_of_one_in_twenty(random, rows):
    newer = applicants(random, rows, 0, 20)
    return newer.assign(x0=newer.x0 + 0.3), applicants(random, rows, 0, 20)


def spread_of_one_in_twenty(random, rows):
    newer = applicants(random, rows, 0, 20)
    return newer.assign(x0=1.4 * newer.x0), applicants(random, rows, 0, 20)


SHIFTED_PAIRS = (correlation_of_two_in_twenty, mean_of_one_in_twenty, spread_of_one_in_twenty)


def main():
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    warnings.simplefilter("ignore", rankbound.InputWarning)
    print("| Pair of tables | Found to differ | No guarantee | A PSI beyond chance |")
    print("|---|---|---|---|")
    for place, make in enumerate((*CARELESS_PAIRS, *SHIFTED_PAIRS)):
        found = withheld = by_psi = 0
        for seed in range(trials):
            result = rankbound.drift(*make(np.random.default_rng([place, seed]), ROWS), seed=seed)
            found += result.differs
            withheld += not result.HasField("guaranteed")
            by_psi += result.columns[0].reading != rankbound.v1.PSI_READING_WITHIN_CHANCE
        rates = " | ".join(f"{count / trials:.1%}" for count in (found, withheld, by_psi))
        print(f"| {make.__name__.replace('_', ' ')} | {rates} |", flush=True)


if __name__ == "__main__":
    main()
