"""Bands of a numeric column as segments."""

import numpy as np
import pandas
import pytest


@pytest.fixture
def people(tmp_path):
    random = np.random.default_rng(1)
    label = random.integers(2, size=400)
    table = pandas.DataFrame(
        {
            "label": label,
            "score": random.normal(size=400) + label,
            "age": np.where(np.arange(400) < 10, np.nan, random.integers(1, 120, 400)),
            "income": random.lognormal(10, 1, 400),
            "arrears": np.where(np.arange(400) < 350, 0, 2),
            "region": random.choice(["north", "south"], 400),
        }
    )
    table.to_csv(tmp_path / "people.csv", index=False)
    return table


@pytest.fixture
def segments(rankbound, people):
    def sizes(by, *flags, command="evaluate"):
        answer = rankbound(command, "people.csv", "--by", by, *flags, "--json").json()
        return {
            each["name"]: int(each["positive_count"]) + int(each["negative_count"])
            for each in answer["segments"]
        }

    return sizes


def test_an_edge_belongs_to_the_band_above_it_and_names_go_by_the_edges(segments, people):
    age = people.age
    assert list(segments("age:9,40,100").items()) == [
        ("", 10),
        ("below 9", (age < 9).sum()),
        ("9 to below 40", age.between(9, 39).sum()),
        ("40 to below 100", age.between(40, 99).sum()),
        ("100 or more", (age >= 100).sum()),
    ]
    assert list(segments("score:-1,-0.5,region"))[:4] == [
        "below -1 / north",
        "below -1 / south",
        "-1 to below -0.5 / north",
        "-1 to below -0.5 / south",
    ]


def test_quartiles_are_equal_and_keep_equal_values_together(segments):
    quartiles = segments("income:quartiles")
    assert list(quartiles.values()) == [100] * 4
    edges = ",".join(name.split()[0] for name in list(quartiles)[1:])
    assert len(edges) < 20 and segments(f"income:{edges}") == quartiles
    assert segments("arrears:deciles") == {"below 2": 350, "2 or more": 50}


def test_both_samples_have_the_edges_of_the_baseline(segments, people, tmp_path, rankbound):
    people.assign(income=people.income * 2).to_csv(tmp_path / "richer.csv", index=False)
    richer = rankbound("evaluate", "richer.csv", "--by=income:halves", "--json").json()
    assert "were taken from these rows" in richer["notes"][0]
    both = segments("income:halves", "--baseline=richer.csv", command="compare")
    assert list(both) == [each["name"] for each in richer["segments"]]
    assert sum(both.values()) == 800


@pytest.mark.parametrize(
    "flags, words",
    [
        (("--by=age:60,40",), "must rise"),
        (("--by=income:10,000",), "no commas of its own"),
        (("--by=age:thirds",), ":quartiles"),
        (("--by=region:1,2",), 'column "region"'),
        (("--by=age:halves", "--count=arrears"), "edges written out"),
        (("--fold=age:40",), "not folds"),
    ],
)
def test_bad_bands_are_refused(rankbound, people, flags, words):
    assert words in rankbound("evaluate", "people.csv", *flags, status=2).stderr
