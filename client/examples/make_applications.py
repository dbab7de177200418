"""Writes the simulated credit applications of the release guide, into the current directory."""

import csv
import datetime
import math
import random
from collections.abc import Iterator
from typing import Any

COLUMNS = ["id", "opened", "channel", "broker", "age", "income", "debt_share", "default"]
CHANNELS = {"branch": -0.4, "phone": 0.1, "web": 0.4}
BROKERS = {f"B{number:03}": random.Random(number).gauss(0, 0.6) for number in range(300)}


def applications(year: int, count: int) -> Iterator[list[Any]]:
    """About one in six defaults. One in twenty states no income."""
    draw = random.Random(year)
    for number in range(count):
        channel, broker = draw.choice(list(CHANNELS)), draw.choice(list(BROKERS))
        age, income, debt = draw.randint(20, 75), draw.gauss(0, 1), draw.random()
        risk = CHANNELS[channel] + BROKERS[broker] + 3 * debt**2 - 0.8 * income - age / 15
        yield [
            f"{year}-{number}",
            datetime.date(year, 1, 1) + datetime.timedelta(days=365 * number // count),
            channel,
            broker,
            age,
            "" if draw.random() < 0.05 else round(40_000 * math.exp(0.4 * income)),
            round(debt, 3),
            int(draw.random() < 1 / (1 + math.exp(-risk))),
        ]


def main() -> None:
    for name, year, count in (("train.csv", 2023, 8000), ("test.csv", 2024, 4000)):
        with open(name, "w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([COLUMNS, *applications(year, count)])


if __name__ == "__main__":
    main()
