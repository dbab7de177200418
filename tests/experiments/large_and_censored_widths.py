"""Prints the widths of docs/censoring.md, those of many classes, and those of a concentration.

Each is the mean width of the guaranteed interval divided by that of the approximate one.
"""

import numpy as np
import pandas as pd
import rankbound as rb
from support import populations as pop

SAMPLES = 20


def width_ratio(figures):
    def mean_width(kind):
        bounds = [getattr(figure, kind) for figure in figures]
        return np.mean([bound.upper - bound.lower for bound in bounds])

    return f"{mean_width('guaranteed') / mean_width('approximate'):.2f}"


def named(result, id):
    return next(figure for figure in result.figures if figure.id == id)


def follow_up(random, rows, censoring_rate):
    """Returns the events, two scorers' risks by the horizon, and the options that say when."""
    score = random.normal(size=rows)
    event = random.exponential(np.exp(-score))
    censored = random.exponential(1 / censoring_rate, rows)
    horizon = 0.7 / (1 + censoring_rate)
    rough = score + random.normal(size=rows)
    risks = [-np.expm1(-horizon * np.exp(each)) for each in (score, rough)]
    return event < censored, risks, {"event_time": np.minimum(event, censored), "horizon": horizon}


def censored_row(rows, censoring_rate):
    random = np.random.default_rng(1)
    cells, differences, shares = [], [], []
    for _ in range(SAMPLES):
        seen, risks, times = follow_up(random, rows, censoring_rate)
        median_risk = -np.expm1(-times["horizon"])
        result = rb.evaluate(seen, risks[0], threshold=median_risk, figure="brier", **times)
        concordance, auc, brier = (named(result, id) for id in ("concordance", "auc", "brier"))
        cells.append([concordance, auc, result.cutoffs[0].precision, brier])
        differences.append(
            [
                rb.compare(seen, *risks, figure=id, **times).figures[0]
                for id in ("concordance", "auc")
            ]
        )
        shares.append(seen.mean())
    print(f"| {rows}, {np.mean(shares):.0%} of them with events |", end=" ")
    print(*map(width_ratio, zip(*cells)), sep=" | ")
    print("| The same, for the difference of two scorers |", end=" ")
    print(*map(width_ratio, zip(*differences)), sep=" | ")


def main():
    print("| Simulated rows | Concordance | AUC at a horizon | Precision | Brier score |")
    for rows, censoring_rate in ((1000, 1), (1000, 10), (200, 0.6)):
        censored_row(rows, censoring_rate)
    random = np.random.default_rng(1)
    for count in (3, 10):
        auc = rb.evaluate(*pop.classes(random, count, 1_000_000 // count)).figures[0]
        print(f"{count} classes, {auc.guaranteed.method}: {width_ratio([auc])}")
    shares = np.array([1, 2, 4, 6, 4, 2, 1]) / 20
    table, baseline = (
        pd.DataFrame({"grade": random.choice(list("ABCDEFG"), 10_000, p=shares)}) for _ in range(2)
    )
    result = rb.drift(table, baseline=baseline, grade="grade", seed=1)
    for id in ("herfindahl", "largest_grade_share"):
        print(f"{id} of seven grades: {width_ratio([named(result, id)])}")


if __name__ == "__main__":
    main()
