"""Pairs of tables from one population, written as careless users would write them."""

import numpy as np
import pandas as pd


def applicants(random, rows, correlation=0.0, columns=4):
    """Only `x0` and `x1` depend on each other."""
    x = random.normal(size=(rows, columns))
    x[:, 1] = correlation * x[:, 0] + np.sqrt(1 - correlation**2) * x[:, 1]
    table = pd.DataFrame(x.round(5), columns=[f"x{index}" for index in range(columns)])
    table["income"] = np.where(random.random(rows) < 0.1, np.nan, random.lognormal(10, 1, rows))
    table["region"] = random.choice(["north", "south", "west"], rows, p=[0.6, 0.3, 0.1])
    return table


def visits(random, customers):
    """Each customer has 1 to 9 rows, which are much alike."""
    table = customers.loc[customers.index.repeat(random.integers(1, 10, len(customers)))].copy()
    measured = [name for name in table if name.startswith("x")]
    table[measured] += random.normal(0, 0.02, (len(table), len(measured)))
    return table


def plain(random, rows):
    return applicants(random, rows), applicants(random, rows)


def tiny(random, _):
    return plain(random, int(random.integers(3, 30)))


def unequal(random, rows):
    return applicants(random, rows // 10), applicants(random, 4 * rows)


def coarse(random, rows):
    return [
        (table[["x0", "x1"]] > 0).join(table["region"]).astype(str) for table in plain(random, rows)
    ]


def sorted_and_numbered(random, rows):
    return [
        table[["x0"]].sort_values("x0").assign(loan_id=np.arange(rows))
        for table in plain(random, rows)
    ]


def with_ids_and_dates(random, rows):
    return [
        table.assign(
            id=[f"L{year}{row}" for row in range(rows)],
            ref=100 * rows * year + np.cumsum(random.integers(1, 50, rows)),
            opened=pd.Timestamp(year, 1, 1) + pd.to_timedelta(np.arange(rows) % 365, "D"),
            year=year,
            m=random.choice([f"{year}-01", f"{year}-02"], rows),
            created=(year - 1970) * 31_557_600 + random.integers(0, 10**7, rows),
            application_no=10**5 * year + random.integers(0, 10**5, rows),
            extract=f"run {year}",
        )
        for table, year in zip(plain(random, rows), (2025, 2024))
    ]


def repeated_customers(random, rows):
    count = rows // 5
    customers = applicants(random, 2 * count).assign(customer_id=random.permutation(2 * count))
    return visits(random, customers[:count]), visits(random, customers[count:])


def customers_in_both(random, rows):
    count = rows // 5
    customers = applicants(random, 3 * count // 2).assign(customer_id=range(3 * count // 2))
    return visits(random, customers[:count]), visits(random, customers[-count:])


def customers_without_ids(random, rows):
    return [table.drop(columns="customer_id") for table in repeated_customers(random, rows)]


def noisy_copies(random, rows):
    return [table.drop(columns="income") for table in customers_without_ids(random, rows)]


def duplicates(random, rows):
    return [
        table.loc[table.index.repeat(random.integers(1, 8, len(table)))]
        for table in plain(random, rows // 4)
    ]


def overlapping(random, rows):
    table = applicants(random, 5 * rows // 4)
    return table[:rows], table[-rows:]


CARELESS_PAIRS = (
    plain,
    tiny,
    unequal,
    coarse,
    sorted_and_numbered,
    with_ids_and_dates,
    repeated_customers,
    customers_in_both,
    customers_without_ids,
    noisy_copies,
    duplicates,
    overlapping,
)
