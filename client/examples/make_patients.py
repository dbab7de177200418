"""Writes the simulated patients that the study guide in docs/guides.md uses, as patients.csv."""

import csv
import math
import random

YEARS = 5  # The horizon of the predicted risks.
USUAL_HAZARD = 0.045  # Relapses a year, for an average patient.


def risk(log_hazard_ratio: float) -> float:
    """The chance of a relapse within the horizon."""
    return min(0.9999, round(1 - math.exp(-YEARS * USUAL_HAZARD * math.exp(log_hazard_ratio)), 4))


def patient(number: int, draw: random.Random) -> dict[str, object]:
    """The old model knows the stage of the disease. The new one also knows a marker."""
    stage, marker = draw.gauss(0, 0.7), draw.gauss(0, 0.8)
    relapse = draw.expovariate(USUAL_HAZARD * math.exp(stage + marker))
    # Patients entered the study over several years, and some left it early.
    follow_up = min(draw.uniform(3.5, 10), draw.expovariate(0.02))
    return {
        "patient": number,
        "hospital": draw.choice(["city", "county", "university"]),
        "risk": risk(stage + marker),
        "old_risk": risk(0.9 * stage + 0.25),
        "years": round(min(relapse, follow_up) + 0.005, 2),
        "relapsed": int(relapse <= follow_up),
    }


def main() -> None:
    draw = random.Random(1)
    patients = [patient(number, draw) for number in range(1, 3001)]
    with open("patients.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(patients[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(patients)


if __name__ == "__main__":
    main()
