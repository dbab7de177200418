"""Censored outcomes, from the command. Reference values are from R's survival package and from
scikit-survival, on the table of the `trial` fixture."""

import numpy as np
import pandas
import pytest

IN_TIME = ("--label", "seen", "--event-time", "time")


@pytest.fixture
def trial(tmp_path):
    """Many ties, in both the times and the scores."""
    row = np.arange(300)
    score = row * 37 % 23
    table = pandas.DataFrame(
        {
            "score": score,
            "rival": score + row * 11 % 17,
            "time": 1 + (row * 53 % 41) * ((30 - score) // 10),
            "seen": (row * 7 % 5 < 3).astype(int),
            "family": row // 3,
            "chance": 1 + row % 4,
            "site": np.where(row % 7 < 3, "east", "west"),
            "part": row // 100,
        }
    )
    table.to_csv(tmp_path / "trial.csv", index=False)
    return table


@pytest.fixture
def evaluate(rankbound, trial):
    def run(*flags, status=0, file="trial.csv"):
        done = rankbound(
            "evaluate", file, *IN_TIME, "--ignore=family", *flags, "--json", status=status
        )
        return done.stderr if status == 2 else done.json()

    return run


def simulate(path, rows, loss=lambda risk: 0.25):
    """`score` is the true chance of an event by time 3."""
    random = np.random.default_rng(1)
    risk = random.normal(size=rows)
    hazard = 0.15 * np.exp(risk)
    event, end = random.exponential(1 / hazard), random.exponential(size=rows) / loss(risk)
    table = pandas.DataFrame(
        {"score": 1 - np.exp(-3 * hazard), "time": np.minimum(event, end), "seen": event <= end}
    )
    table.assign(family=0).to_csv(path, index=False)
    return table.assign(truth=event <= 3)


def figure(answer, name):
    return next(each for each in answer["figures"] if each["id"] == name)


@pytest.mark.parametrize(
    "flags, value, error, method",
    [
        ((), 0.6863763408, 0.02473219593, "population-concordance/1"),
        (("--subject=family",), 0.6863763408, 0.02613882491, "fixed-times-concordance/1"),
        (
            ("--weight=chance", "--max-weight=4"),
            0.6975771261,
            0.02527598743,
            "population-concordance/1",
        ),
    ],
)
def test_the_concordance_leads_and_matches_r(evaluate, flags, value, error, method):
    answer = evaluate(*flags)
    first = answer["figures"][0]
    assert first["id"] == "concordance" and answer["summary"].startswith("Concordance 0.6")
    assert (first["value"], first["standard_error"]) == pytest.approx((value, error), abs=1e-9)
    assert first["guaranteed"]["method"] == method
    assert first["guaranteed"]["lower"] < first["approximate"]["lower"]
    assert ("same times and events" in answer["summary"]) == method.startswith("fixed")
    assert int(answer["input"]["censored_rows"]) == 120


def test_two_scorers_differ_as_in_r(rankbound, trial):
    scorers = ("--score=score", "--score=rival", "--ignore=family")
    answer = rankbound("compare", "trial.csv", *IN_TIME, *scorers, "--margin=0.05", "--json").json()
    assert answer["difference"] == pytest.approx(0.0325011331, abs=1e-9)
    assert answer["delong"]["standard_error"] == pytest.approx(0.01537268997, abs=1e-9)
    assert answer["scorers"][0]["figure"]["id"] == "concordance"


def test_gates_are_on_the_concordance(evaluate):
    assert "true concordance is at least 0.6" in evaluate("--at-least=0.6")["summary"]
    assert evaluate("--at-least=0.8", status=1)["verdict"] == "VERDICT_FAIL"
    answer = evaluate("--horizon=20", "--at-least=0.5", "--require=concordance=0.8", status=1)
    assert [figure(answer, name)["verdict"] for name in ("auc", "concordance")] == [
        "VERDICT_PASS",
        "VERDICT_FAIL",
    ]


def test_a_horizon_matches_scikit_survival_and_kaplan_meier(evaluate):
    answer = evaluate("--horizon=20", "--threshold=-1")
    # scikit-survival was given each end of follow-up a little later, to put the events first.
    assert answer["auc"] == pytest.approx(0.71656127, abs=1e-8)
    assert answer["cutoffs"][0]["precision"]["value"] == pytest.approx(0.2625294719, abs=1e-9)
    assert answer["guaranteed"]["method"] == "horizon-auc/1"


def test_figures_at_a_horizon_cover_the_truth_that_dropping_rows_misses(evaluate, tmp_path):
    table = simulate(tmp_path / "large.csv", 6000)
    flags = ("--horizon=3", "--threshold=0.4", "--calibration", "--net-benefit=0.4")
    answer = evaluate(*flags, file="large.csv")
    flagged = table[table.score >= 0.4]
    known = flagged[flagged.seen | (flagged.time >= 3)]
    precision = answer["cutoffs"][0]["precision"]["guaranteed"]
    assert precision["lower"] < flagged.truth.mean() < precision["upper"] < known.truth.mean()
    benefit = (flagged.truth.sum() - (~flagged.truth).sum() * 0.4 / 0.6) / len(table)
    brier = ((table.truth - table.score) ** 2).mean()
    for name, truth in {
        "observed_over_expected": 1,
        "net_benefit": benefit,
        "brier": brier,
    }.items():
        bound = figure(answer, name)["guaranteed"]
        assert bound["lower"] < truth < bound["upper"] < bound["lower"] + 0.15, name
        assert bound["method"] == "horizon-share/1"
    assert not answer.get("warnings")


def test_censoring_that_follows_the_score_draws_a_warning(evaluate, tmp_path):
    simulate(tmp_path / "uneven.csv", 1000, loss=lambda risk: 0.25 * np.exp(risk))
    assert "Follow-up ends sooner" in evaluate("--horizon=3", file="uneven.csv")["warnings"][0]


@pytest.mark.parametrize("horizon", [(), ("--horizon=20",)])
def test_each_segment_and_fold_is_measured_on_its_own_rows(evaluate, rankbound, horizon):
    def alone(condition):
        return evaluate(*horizon, "--where", condition)["auc"]

    east, west = alone("site=east"), alone("site=west")
    assert [each["value"] for each in evaluate(*horizon, "--by=site")["segments"]] == [east, west]
    folds = evaluate(*horizon, "--fold=part")
    assert folds["auc"] == pytest.approx(np.mean([alone(f"part={k}") for k in range(3)]))
    assert "times-fixed" in folds["guaranteed"]["assumption_ids"]
    flags = ("--between=site=east,west", "--score=score", "--ignore=family", "--json")
    samples = rankbound("compare", "trial.csv", *IN_TIME, *horizon, *flags).json()
    assert samples["difference"] == pytest.approx(east - west)
    assert samples["guaranteed"]["lower"] < east - west < samples["guaranteed"]["upper"]


def test_fixed_times_give_no_guarantee_for_a_share_of_events(evaluate):
    flags = ("--horizon=20", "--subject=family", "--threshold=12")
    cutoff = evaluate(*flags)["cutoffs"][0]
    assert "times-fixed" in cutoff["sensitivity"]["guaranteed"]["assumption_ids"]
    assert "guaranteed" not in cutoff["precision"] and "approximate" in cutoff["precision"]
    assert "share of events" in evaluate(*flags, "--require=precision=0.1", status=2)
    weighted = evaluate("--horizon=20", "--weight=chance", "--max-weight=4")
    assert "guaranteed" not in weighted and "guaranteed" in figure(weighted, "concordance")


def test_subjects_of_one_row_are_independent_rows(evaluate, rankbound, trial, tmp_path):
    trial.assign(person=trial.index).to_csv(tmp_path / "people.csv", index=False)
    flags = ("--horizon=20", "--threshold=12")
    assert (
        evaluate(*flags, "--subject=person", file="people.csv")["cutoffs"]
        == evaluate(*flags)["cutoffs"]
    )
    twice = ("people.csv", "--baseline=people.csv", "--subject=person")
    assert "Some subjects are in both samples" in rankbound("compare", *twice, *IN_TIME).stdout


def test_a_label_that_is_called_censored_draws_a_warning(rankbound, trial):
    table = trial[["score", "time"]].assign(censored=1 - trial.seen).to_csv(index=False)
    flags = ("evaluate", "-", "--label=censored", "--event-time=time")
    assert "give the other value as --positive" in rankbound(*flags, stdin=table).stderr
    assert not rankbound(*flags, "--positive=0", stdin=table).stderr


def test_weights_by_class_count_as_copies_would(evaluate, trial, tmp_path):
    trial.assign(chance=3 - 2 * trial.seen).to_csv(tmp_path / "sampled.csv", index=False)
    trial.loc[trial.index.repeat(3 - 2 * trial.seen)].to_csv(tmp_path / "all.csv", index=False)
    sampled = evaluate("--horizon=20", "--weight=chance", "--sampled-by-class", file="sampled.csv")
    copies = evaluate("--horizon=20", "--independent-rows", file="all.csv")
    for name in ("auc", "concordance", "average_precision"):
        assert figure(sampled, name)["value"] == pytest.approx(figure(copies, name)["value"])
    assert sampled["guaranteed"]["method"] == "fixed-times-horizon-auc/1"


def test_rows_that_all_have_an_event_have_a_concordance(evaluate):
    flags = ("--where=seen=1", "--subject=family", "--by=site")
    answer = evaluate(*flags)
    assert answer["auc"] > 0.6 and all("guaranteed" in each for each in answer["segments"])


@pytest.mark.parametrize(
    "flags, words",
    [
        (("--threshold=3",), "give that time as --horizon"),
        (("--require=auc=0.6",), "give that time as --horizon"),
        (("--calibration",), "give that time as --horizon"),
        (("--horizon=1000",), "free of the event at the --horizon of 1000"),
        (("--horizon=0.5",), "have had its event by the --horizon of 0.5"),
        (("--horizon=-1",), "must be a time above 0"),
        (("--count=chance",), "cannot be combined with counts"),
        (("--where=seen=1", "--where=time=1"), "no row is known to have had its event before"),
    ],
)
def test_what_cannot_be_answered_is_refused(evaluate, flags, words):
    assert words in evaluate(*flags, status=2)


def test_event_times_are_needed_and_checked(rankbound):
    table = "label,score,t\n1,2,5\n0,1,-7\n"
    for flags, words in [
        (("--event-time=t",), 'line 3, column "t": -7 is not a time'),
        (("--horizon=3",), "needs --event-time"),
        (("--figure=concordance",), "needs --event-time"),
    ]:
        assert words in rankbound("evaluate", "-", *flags, stdin=table, status=2).stderr


@pytest.mark.parametrize(
    "time, label, is_noticed",
    [
        ("futime", "y", True),
        ("OS_MONTHS", "y", True),
        ("days_to_death", "y", True),
        ("time", "status", True),
        ("time", "fraud", False),
        ("days_to_ship", "status", False),
    ],
)
def test_a_follow_up_time_that_is_not_named_draws_a_warning(
    rankbound, tmp_path, time, label, is_noticed
):
    table = simulate(tmp_path / "rows.csv", 1500)[["score", "time", "seen"]]
    text = table.rename(columns={"time": time, "seen": label}).to_csv(index=False)
    flags = ("evaluate", "-", "--label", label)
    assert (f"--event-time {time}" in rankbound(*flags, stdin=text).stderr) == is_noticed
    assert not rankbound(*flags, "--ignore", time, stdin=text).stderr


def test_other_times_draw_none(rankbound, tmp_path):
    table = simulate(tmp_path / "rows.csv", 1500)
    complete = table.assign(futime=np.where(table.truth, table.time, 3), status=table.truth)
    unrelated = table.assign(time=np.arange(1500) % 24, status=table.truth)
    for rows in (complete[["score", "futime", "status"]], unrelated[["score", "time", "status"]]):
        assert not rankbound(
            "evaluate", "-", "--label=status", stdin=rows.to_csv(index=False)
        ).stderr


def test_a_competing_event_is_not_taken_for_censoring_unasked(evaluate, trial, tmp_path):
    died = (trial.seen == 0) & (trial.index % 2 == 0)
    trial.assign(seen=trial.seen.mask(died, 2)).to_csv(tmp_path / "three.csv", index=False)
    assert "competing event" in evaluate("--positive=1", file="three.csv", status=2)
    assert evaluate("--label-map=2=0", file="three.csv")["figures"] == evaluate()["figures"]
