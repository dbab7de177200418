"""Writes the simulated loans that the guides in docs/guides.md use, into the current directory."""

import csv
import datetime
import math
import random
from collections.abc import Iterator

Loan = dict[str, object]
TODAY = datetime.datetime.now(datetime.timezone.utc).date()


def loans(seed: int, days_ago: range, per_day: int, signal: float) -> Iterator[Loan]:
    """One loan in ten defaults, and a default raises the model's risk by `signal` deviations."""
    draw = random.Random(seed)
    for day in days_ago:
        for number in range(per_day):
            label = int(draw.random() < 0.1)
            risk = draw.gauss(signal * label, 1)
            yield {
                "id": f"{seed}-{day}-{number}",
                "time": f"{TODAY - datetime.timedelta(days=day)}T12:00:00Z",
                "region": "north" if draw.random() < 0.5 else "south",
                "label": label,
                "score": round(1 / (1 + math.exp(3 - 1.3 * risk)), 4),
                "old_score": round(1 / (1 + math.exp(3 - risk - draw.gauss(0, 0.6))), 4),
                "points": round(650 - 40 * risk),
            }


def write(name: str, rows: list[Loan], columns: str) -> None:
    with open(name, "w", newline="") as file:
        writer = csv.DictWriter(file, columns.split(), extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    columns = "id region label score old_score points"
    write("loans.csv", list(loans(1, range(1), 8000, 1.3)), columns)
    write("development.csv", list(loans(2, range(1), 20000, 1.3)), columns)
    # The live model works in its first week, and breaks in its second.
    weeks = [loans(3, range(14, 7, -1), 500, 1.3), loans(4, range(7, 0, -1), 500, 0.4)]
    for number, week in enumerate(map(list, weeks), start=1):
        write(f"week{number}_scores.csv", week, "id time score")
        write(f"week{number}_labels.csv", week, "id label")


if __name__ == "__main__":
    main()
