"""The compare command, and Compare over gRPC."""

import numpy as np
import pytest

from support import programs

SPAM = [programs.DATA / "uci/spambase.csv", "--label", "type", "--positive", "spam"]


@pytest.fixture
def compare(rankbound):
    def run(*scores, flags=(), status=0):
        chosen = [word for score in scores for word in ("--score", score)]
        done = rankbound("compare", *SPAM, *chosen, *flags, "--json", status=status)
        return done.stderr if status == 2 else done.json()

    return run


@pytest.fixture
def call(server, api):
    with server.channel() as channel:
        stub = api.EvaluationServiceStub(channel)
        yield lambda *scores, **fields: stub.Compare(
            api.CompareRequest(scores=[{"values": list(each)} for each in scores], **fields)
        )


def draw(rows):
    random = np.random.default_rng(1)
    labels = np.arange(rows) % 2
    a = random.normal(size=rows) + 1.5 * labels
    return labels, a, a + random.normal(size=rows)


def test_agrees_with_proc(compare):
    got = compare("charExclamation", "capitalLong")
    figures = [got["delong"][name] for name in ("z", "p_value", "lower", "upper")]
    assert figures == pytest.approx(
        [3.0907964419, 0.0019962043, 0.0091041676, 0.0406629376], abs=1e-9
    )
    assert got["guaranteed"]["lower"] < figures[2] < figures[3] < got["guaranteed"]["upper"]
    assert got["verdict"] == "VERDICT_UNSPECIFIED"


@pytest.mark.parametrize(
    "a, b, margin, verdict",
    [
        ("charExclamation", "make", 0, "PASS"),
        ("make", "charExclamation", 0.05, "FAIL"),
        ("capitalLong", "charExclamation", 0.02, "INCONCLUSIVE"),
        ("capitalLong", "charExclamation", 0.06, "PASS"),
    ],
)
def test_margin(compare, a, b, margin, verdict):
    got = compare(a, b, flags=["--margin", margin], status=int(verdict != "PASS"))
    assert got["verdict"] == f"VERDICT_{verdict}" and got["score_a"] == a


def test_ranks_several_and_pays_for_the_choice(compare, rankbound):
    got = compare("make", "capitalLong", "charExclamation")
    assert [each["name"] for each in got["scorers"]] == ["charExclamation", "capitalLong", "make"]
    third = ["--confidence", 1 - 0.05 / 3]
    pair = compare("charExclamation", "capitalLong", flags=third)
    assert got["guaranteed"]["lower"] == pytest.approx(pair["guaranteed"]["lower"], abs=1e-9)
    assert got["delong"]["p_value"] == pytest.approx(3 * pair["delong"]["p_value"])
    alone = rankbound("evaluate", *SPAM, "--score", "charExclamation", *third, "--json").json()
    assert got["scorers"][0]["guaranteed"]["lower"] == pytest.approx(alone["guaranteed"]["lower"])
    assert got["scorers"][2]["behind_best"]["lower"] > 0.1


def test_refuses_what_is_no_comparison(compare):
    assert "name each of them with --score" in compare("make", status=2)
    assert "two scorers" in compare("make", "all", "our", flags=["--margin", 0], status=2)
    assert "--margin" in compare("make", "all", flags=["--margin", -0.1], status=2)


def test_identical_scorers_have_a_bound_but_no_test(call):
    labels, a, _ = draw(200)
    got = call(a, np.exp(a), labels=labels)
    assert got.difference == 0 and not got.HasField("delong")
    assert -0.04 < got.guaranteed.lower < 0 < got.guaranteed.upper < 0.04


def test_every_design_of_rows(call):
    labels, a, b = draw(300)
    plain = call(a, b, labels=labels)
    weighted = call(a, b, labels=labels, weights=[2.5] * 300, sampled_by_class=True)
    assert weighted.delong.z == pytest.approx(plain.delong.z)
    assert weighted.guaranteed.lower == plain.guaranteed.lower
    subjects = call(
        a.repeat(2),
        b.repeat(2),
        labels=labels.repeat(2),
        subjects=[str(i // 2) for i in range(600)],
    )
    assert subjects.delong.z == pytest.approx(plain.delong.z)
    first, second = subjects.scorers
    assert first.guaranteed.lower - second.guaranteed.upper < subjects.guaranteed.lower
    assert subjects.guaranteed.lower < subjects.delong.lower
    counted = call(a, b, labels=labels, counts=[1e9] * 300)
    assert counted.guaranteed.method == "paired-two-stage/1"
    assert 0 < plain.difference - counted.guaranteed.lower < 1e-5


def test_one_odd_negative_does_not_pass_a_margin_that_its_population_fails(rankbound):
    """A true difference of -0.9974 gives this very sample 12% of the time."""
    flags = ("--score", "a", "--score", "b", "--count", "n", "--margin", "0.997", "--json")
    table = programs.DATA / "faults" / "one_odd_negative.csv"
    got = rankbound("compare", table, *flags, status=1).json()
    assert got["verdict"] == "VERDICT_INCONCLUSIVE"
    assert got["gate"]["from_below"]["lower"] <= -0.9974


def test_segments(call):
    labels, a, b = draw(400)
    got = call(a, b, labels=labels, segments=["x"] * 200 + ["y"] * 200)
    alone = call(a[200:], b[200:], labels=labels[200:], confidence=0.975)
    assert got.segments[1].difference == alone.difference
    assert got.segments[1].guaranteed.lower == pytest.approx(alone.guaranteed.lower)
