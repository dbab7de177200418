"""Writes the card payments that the monitor guide in docs/guides.md uses, which are simulated."""

import csv
import datetime
import math
import random
from typing import Any

Payment = dict[str, Any]
MIDNIGHT = datetime.datetime.now(datetime.timezone.utc).replace(
    hour=0, minute=0, second=0, microsecond=0
)
CARDS_A_DAY = 2000
CUT_OFF = 0.1
# One in five payments that would be declined is let through, so that its outcome is seen.
LET_THROUGH_WEIGHT = 5


def chance_of_fraud(risk: float, signal: float) -> float:
    return round(1 / (1 + math.exp(3.2 - signal * risk + signal**2 / 2)), 5)


def payments(days_ago: range, signal: float = 2.0) -> list[Payment]:
    """One card in 25 is stolen, and then pays four times. Theft adds `signal` to the risk."""
    rows = []
    for day in days_ago:
        draw = random.Random(day)
        for card in range(CARDS_A_DAY):
            fraud = int(draw.random() < 0.04)
            first = MIDNIGHT - datetime.timedelta(days=day, seconds=-draw.randrange(86_000))
            channel = "web" if draw.random() < 0.5 else "shop"
            of_card, of_card_v2 = draw.gauss(0, 0.9), draw.gauss(0, 0.9)
            is_let_through = draw.random() < 1 / LET_THROUGH_WEIGHT
            for number in range(4 if fraud else 1):
                noise = draw.gauss(0, 0.436)
                rows.append(
                    {
                        "id": f"{day}-{card}-{number}",
                        "time": (first + datetime.timedelta(minutes=number)).isoformat(),
                        "card": f"card-{day}-{card}",
                        "channel": channel,
                        "score": chance_of_fraud(signal * fraud + of_card + noise, 2.0),
                        "v2": chance_of_fraud(2.9 * fraud + of_card_v2 + noise, 2.9),
                        "label": fraud,
                        "is_let_through": is_let_through,
                    }
                )
    return rows


def write(name: str, rows: list[Payment], columns: str) -> None:
    with open(name, "w", newline="") as file:
        writer = csv.DictWriter(file, columns.split(), extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_chargebacks(name: str, rows: list[Payment]) -> None:
    write(name, [row for row in rows if row["label"]], "id label")


def with_declines(row: Payment) -> Payment:
    """A declined payment never shows its outcome, and one that is let through stands for five."""
    if row["score"] < CUT_OFF:
        return {**row, "weight": 1}
    return {
        **row,
        "weight": LET_THROUGH_WEIGHT,
        "label": row["label"] if row["is_let_through"] else "",
    }


def main() -> None:
    scored = "id time card channel score"
    write("reference.csv", payments(range(200, 195, -1)), "card channel score")

    # On the first day a broken feature raises the scores of web payments, and some get no score.
    first_day = payments(range(45, 44, -1))
    for number, row in enumerate(first_day):
        if row["channel"] == "web":
            row["score"] = "" if number % 500 == 0 else round(row["score"] ** 0.4, 5)
    write("first_day.csv", first_day, scored)

    history = payments(range(44, 30, -1))
    write("history.csv", history, scored + " v2")
    write_chargebacks("history_chargebacks.csv", first_day + history)
    # Thieves have learned to look like the cards' owners to the live model.
    later = payments(range(30, 23, -1), signal=1.2)
    write("later.csv", later, scored + " v2")
    write_chargebacks("later_chargebacks.csv", later)
    promoted = [
        {**row, "score": row["v2"], "model_version": "v2"} for row in payments(range(23, 16, -1))
    ]
    write("promoted.csv", promoted, scored + " model_version")
    write_chargebacks("promoted_chargebacks.csv", promoted)

    declines = [with_declines(row) for row in payments(range(14, 0, -1))]
    write("declines.csv", declines, "id time card score label")
    write("let_through.csv", declines, "id time card score label weight")


if __name__ == "__main__":
    main()
