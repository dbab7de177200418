"""Writes the simulated loans that the manual uses, into the current directory."""

import csv
import datetime
import math
import random
from collections.abc import Iterator
from typing import Any

Loan = dict[str, Any]
TODAY = datetime.datetime.now(datetime.timezone.utc).date()
# The master scale: each grade's fewest points, and the probability of default that it is given.
# That of E is too low, so that a validation has something to find.
GRADES = [
    ("A", 671, 0.012),
    ("B", 641, 0.04),
    ("C", 621, 0.085),
    ("D", 601, 0.15),
    ("E", 581, 0.19),
    ("F", 561, 0.4),
    ("G", -math.inf, 0.62),
]


def loans(seed: int, days_ago: range, per_day: int) -> Iterator[Loan]:
    """One loan in ten defaults, and a default raises the model's risk by 1.3 deviations."""
    draw, draw_borrower = random.Random(seed), random.Random(f"borrower {seed}")
    for day in days_ago:
        for number in range(per_day):
            label = int(draw.random() < 0.1)
            risk = draw.gauss(1.3 * label, 1)
            points = round(650 - 40 * risk)
            grade, _, pd = next(each for each in GRADES if points >= each[1])
            yield {
                "id": f"{seed}-{day}-{number}",
                "time": f"{TODAY - datetime.timedelta(days=day)}T12:00:00Z",
                "region": "north" if draw.random() < 0.5 else "south",
                "label": label,
                "score": round(1 / (1 + math.exp(3 - 1.3 * risk)), 4),
                "old_score": round(1 / (1 + math.exp(3 - risk - draw.gauss(0, 0.6))), 4),
                "points": points,
                "grade": grade,
                "pd": pd,
                "age": round(draw_borrower.triangular(20, 75, 38 - 3 * risk)),
                "income": round(draw_borrower.lognormvariate(10.6 - 0.1 * risk, 0.4), -2),
            }


def write(name: str, rows: list[Loan], columns: str) -> None:
    with open(name, "w", newline="") as file:
        writer = csv.DictWriter(file, columns.split(), extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    columns = "id region label score old_score points grade pd age income"
    this_year = list(loans(1, range(1), 8000))
    # Incomes have risen since the development.
    write(
        "loans.csv",
        [{**loan, "income": round(1.08 * loan["income"], -2)} for loan in this_year],
        columns,
    )
    write("development.csv", list(loans(2, range(1), 20000)), columns)
    # One week's scores and labels in separate files, to be joined.
    week = list(loans(3, range(14, 7, -1), 500))
    write("week1_scores.csv", week, "id time score")
    write("week1_labels.csv", week, "id label")


if __name__ == "__main__":
    main()
