"""The evaluate and plan commands, and Evaluate over gRPC."""

import csv
import hashlib
import html.parser
from fractions import Fraction

import grpc
import numpy as np
import pytest
from support.programs import DATA

SPAM = [DATA / "uci/spambase.csv", "--label", "type", "--positive", "spam"]
BANG = [*SPAM, "--score", "charExclamation"]
with open(DATA / "cases/index.tsv") as index:
    CASES = list(csv.DictReader(index, delimiter="\t"))


def table(**columns):
    rows = [columns, *zip(*(np.asarray(values).tolist() for values in columns.values()))]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def draw(rows, seed=1):
    random = np.random.default_rng(seed)
    labels = (random.random(rows) < 0.3).astype(int)
    return labels, random.normal(size=rows) + labels


@pytest.fixture
def evaluate(rankbound):
    return lambda text, *flags, **options: rankbound(
        "evaluate", "-", "--json", *flags, stdin=text, **options
    ).json()


@pytest.fixture
def stub(server, api):
    with server.channel() as channel:
        yield api.EvaluationServiceStub(channel)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(rankbound, case):
    command, *flags = case["arguments"].split()
    arguments = [command, DATA / "cases" / case["file"], "--json", *flags]
    if case["expected"].startswith("refuse:"):
        assert case["expected"].removeprefix("refuse:") in rankbound(*arguments, status=2).stderr
        return
    response = rankbound(*arguments).json()
    for claim in case["expected"].split():
        path, expected = claim.split("=")
        value = response
        for name in path.rstrip("<").split("."):
            value = value[name]
        if path.endswith("<"):
            assert value <= float(expected)
        else:
            assert value == pytest.approx(float(Fraction(expected)), abs=1e-10)


# From pROC 1.18: AUC, DeLong's interval, and the partial AUC up to FPR 0.1, raw and McClish.
@pytest.mark.parametrize(
    "file, label, positive, score, expected",
    [
        (
            *("spambase", "type", "spam", "charExclamation"),
            [0.8290461208, 0.8169777009, 0.8411145406, 0.0349594670, 0.6576814051],
        ),
        (
            *("breast_cancer", "Class", "malignant", "Cell.size"),
            [0.9740029716, 0.9623831170, 0.9856228262, 0.0830708186, 0.9108990450],
        ),
        (
            *("satellite", "classes", "cotton crop", "x.20"),
            [0.9433595824, 0.9320761647, 0.9546430002, 0.0841454975, 0.9165552500],
        ),
    ],
)
def test_agrees_with_proc(evaluate, file, label, positive, score, expected):
    flags = ["--label", label, "--positive", positive, "--score", score, "--fpr-range", "0,0.1"]
    # pROC takes each row as independent, though some patients were seen twice.
    flags += ["--ignore", "Id"] * (file == "breast_cancer")
    got = evaluate((DATA / "uci" / f"{file}.csv").read_bytes(), *flags)
    delong, partial = got["delong"], got["partial_auc"]
    figures = [
        got["auc"],
        delong["lower"],
        delong["upper"],
        partial["area"],
        partial["standardized"],
    ]
    assert figures == pytest.approx(expected, abs=1e-9)
    assert (
        got["guaranteed"]["lower"] < delong["lower"] < delong["upper"] < got["guaranteed"]["upper"]
    )
    assert partial["area_range"]["lower"] < partial["area"] < partial["area_range"]["upper"]
    assert bool(got["notes"]) == (file == "satellite")


def test_leads_with_the_answer_and_is_the_same_through_a_server(rankbound, server):
    local = rankbound("evaluate", *BANG, "--curve", "--bootstrap", 200, "--baselines").stdout
    assert local.startswith("AUC 0.829. With 95% confidence the true AUC is between 0.81")
    remote = rankbound(
        "evaluate", *BANG, "--curve", "--bootstrap", 200, "--baselines", *server.flags
    )
    assert remote.stdout == local


def test_reads_a_stored_data_set(rankbound, server):
    rankbound("dataset", "upload", SPAM[0], "--id", "evaluated", *server.flags)
    stored = rankbound("evaluate", "--dataset", "evaluated", *BANG[1:], *server.flags)
    assert stored.stdout == rankbound("evaluate", *BANG).stdout


@pytest.mark.parametrize(
    "threshold, status, verdict",
    [(0.8, 0, "PASS"), (0.82, 1, "INCONCLUSIVE"), (0.84, 1, "INCONCLUSIVE"), (0.9, 1, "FAIL")],
)
def test_gate(rankbound, threshold, status, verdict):
    got = rankbound("evaluate", *BANG, "--at-least", threshold, "--json", status=status).json()
    assert got["verdict"] == f"VERDICT_{verdict}" and verdict in got["summary"]
    assert got["guaranteed"]["lower"] < got["gate"]["from_below"]["lower"] < got["auc"]
    if verdict == "INCONCLUSIVE":
        assert 4601 < got["gate"]["fresh_sample"]["row_count"] < 50_000
        assert "no longer holds" in got["summary"]


def test_one_side_is_an_end_of_the_interval_at_twice_the_delta(evaluate):
    labels, scores = draw(300)
    text = table(label=labels, score=scores)
    both = evaluate(text, "--confidence", 0.9)["guaranteed"]
    lower, upper = (evaluate(text, "--sides", side) for side in ("lower", "upper"))
    assert lower["guaranteed"]["lower"] == pytest.approx(both["lower"])
    assert upper["guaranteed"]["upper"] == pytest.approx(both["upper"])
    assert (lower["guaranteed"]["upper"], upper["guaranteed"]["lower"]) == (1, 0)
    assert "at least" in lower["summary"] and "at most" in upper["summary"]


def test_plan(rankbound):
    got = rankbound("plan", "--auc", 0.85, "--at-least", 0.8, "--prevalence", 0.1, "--json").json()
    assert 150 < got["positive_count"] < 250 and got["row_count"] == 10 * got["positive_count"]
    assert (
        "must be the higher" in rankbound("plan", "--auc", 0.7, "--at-least", 0.8, status=2).stderr
    )
    assert "--at-least" in rankbound("plan", "--auc", 0.7, status=2).stderr


def test_curve_figures_agree_with_a_direct_count(evaluate):
    labels, scores = draw(400)
    scores = scores.round(1)
    got = evaluate(table(label=labels, score=scores), "--curve", "--at-fpr", "0.1,0.5")
    rates = {t: [(scores[labels == c] >= t).mean() for c in (0, 1)] for t in scores}
    for point in got["curve"]["points"][1:]:
        assert [point["fpr"], point["tpr"]] == pytest.approx(rates[point["threshold"]])
    assert got["ks"]["value"] == pytest.approx(max(tpr - fpr for fpr, tpr in rates.values()))
    precisions = [labels[scores >= score].mean() for score in scores[labels == 1]]
    assert got["average_precision"] == pytest.approx(np.mean(precisions))
    for point in got["operating_points"]:
        best = max(tpr for fpr, tpr in rates.values() if fpr <= point["fpr"])
        assert point["rule"]["tpr"] == pytest.approx(best)
        assert point["tpr_range"]["lower"] < point["tpr"] < point["tpr_range"]["upper"]


def test_lower_is_positive_turns_scores_and_thresholds(evaluate):
    labels, scores = draw(100)
    plain = evaluate(table(label=labels, score=scores), "--curve")
    turned = evaluate(table(label=labels, score=-scores), "--curve", "--lower-is-positive")
    assert turned["guaranteed"] == plain["guaranteed"] and not turned["warnings"]
    assert turned["ks"]["rule"]["threshold"] == -plain["ks"]["rule"]["threshold"]
    assert "below 0.5" in evaluate(table(label=labels, score=-scores))["warnings"][0]


def test_rank_statistics(evaluate):
    text = table(label=[1, 1, 1, 0, 0, 0, 0], score=[2, 2.2, 0.3, 0, 0.6, 0.2, 1.2])
    mww, cubic = evaluate(text, "--phi", "mww", "--phi", "poly:3", "--bandwidth", 0.5)[
        "rank_statistics"
    ]
    assert [mww["empirical"], cubic["empirical"]] == pytest.approx([2 / 3, 0.3815104167], abs=1e-9)
    assert [mww["smoothed"], cubic["smoothed"]] == pytest.approx(
        [0.668293832, 0.4215735689], abs=1e-9
    )
    assert mww["from_curve"] == pytest.approx(3 / 14 + 4 / 7 * 10 / 12)
    assert cubic["range"]["lower"] < cubic["from_curve"] < cubic["range"]["upper"]


def test_segments_share_delta_and_one_class_does_not_stop_the_rest(evaluate):
    labels, scores = draw(600)
    names = np.array(["10", "9", ""])[np.arange(600) % 3].astype(object)
    names[np.flatnonzero(labels == 0)[:5]] = "quiet"
    got = evaluate(
        table(label=labels, score=scores, area=names), "--by", "area", "--at-least", 0.55
    )
    assert [segment["name"] for segment in got["segments"]] == ["9", "10", "", "quiet"]
    assert got["segments"][3]["negative_count"] == 5 and got["segments"][3].get("auc") is None
    alone = evaluate(
        table(label=labels[names == "9"], score=scores[names == "9"]), "--confidence", 1 - 0.05 / 3
    )
    assert got["segments"][0]["guaranteed"]["lower"] == pytest.approx(alone["guaranteed"]["lower"])
    assert got["segments"][0]["verdict"] == "VERDICT_PASS"


def test_counts_are_repeated_rows_however_many(evaluate):
    labels, scores = draw(60)
    counts = np.arange(60) % 4
    counted = evaluate(table(label=labels, score=scores, n=counts), "--count", "n")
    repeated = evaluate(table(label=labels.repeat(counts), score=scores.repeat(counts)))
    for field in "auc", "positive_count", "guaranteed", "delong":
        assert counted[field] == repeated[field]
    huge = evaluate(
        table(label=labels, score=scores, n=counts * 10**12), "--count", "n", "--curve"
    )
    assert huge["auc"] == pytest.approx(counted["auc"], abs=1e-15)
    assert 0 < huge["guaranteed"]["upper"] - huge["guaranteed"]["lower"] < 1e-6


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_a_weight_of_zero_drops_its_row_and_the_scale_is_nothing(evaluate, scale):
    labels, scores = draw(80)
    keep = np.arange(80) % 5 > 0
    text = table(label=labels, score=scores, w=keep * scale)
    got = evaluate(text, "--weight", "w", "--sampled-by-class")
    plain = evaluate(table(label=labels[keep], score=scores[keep]))
    assert got["delong"]["lower"] == pytest.approx(plain["delong"]["lower"], abs=1e-12)
    assert got["positive_count"] == plain["positive_count"]
    assert got["guaranteed"]["lower"] == plain["guaranteed"]["lower"]


def test_repeating_a_subject_adds_no_confidence(evaluate):
    labels, scores = draw(80)
    flags = ("--subject", "id", "--weigh-equally", "subjects")
    once = evaluate(table(label=labels, score=scores, id=np.arange(80)), *flags)
    times = 1 + np.arange(80) % 7
    text = table(
        label=labels.repeat(times), score=scores.repeat(times), id=np.arange(80).repeat(times)
    )
    got = evaluate(text, *flags)
    assert got["guaranteed"]["lower"] == pytest.approx(once["guaranteed"]["lower"], abs=1e-9)
    assert got["delong"]["lower"] == pytest.approx(once["delong"]["lower"], abs=1e-9)
    assert "subjects equally" in got["notes"][0] and not got["warnings"]


def test_bins_merge_and_cover_the_unbinned_interval(evaluate, stub, api):
    labels, scores = draw(20_000)
    bins = np.floor(scores * 20)
    exact = evaluate(table(label=labels, score=scores), "--at-fpr", 0.1)
    wide = table(bin=bins, positives=labels, negatives=1 - labels)
    got = evaluate(wide, "--binned", "--at-fpr", 0.1)
    assert abs(got["auc"] - exact["auc"]) <= got["binning_error"] < 0.01
    for inner, outer in [
        (exact["guaranteed"], got["guaranteed"]),
        (exact["operating_points"][0]["tpr_range"], got["operating_points"][0]["tpr_range"]),
    ]:
        assert outer["lower"] < inner["lower"] < inner["upper"] < outer["upper"]
    assert evaluate(table(label=labels, score=bins), "--binned")["guaranteed"] == got["guaranteed"]
    shards = (
        api.EvaluateRequest(
            bins=[
                api.BinCount(bin=b, positives=y, negatives=1 - y)
                for b, y in zip(bins[s::3], labels[s::3])
            ]
        )
        for s in range(3)
    )
    assert stub.EvaluateStream(shards).guaranteed.lower == got["guaranteed"]["lower"]


def test_every_form_and_order_of_the_rows_gives_one_answer(evaluate, stub, api):
    labels, scores = draw(900)
    names = ["a", "b", "c"] * 300
    expected = evaluate(table(label=labels, score=scores, g=names), "--by", "g")
    plain = api.EvaluateRequest(
        labels=2 * labels[::-1] - 1, scores=scores[::-1], segments=names[::-1]
    )
    raw = [api.RawArrays(row_count=900, segment_names=names[:3])] + [
        api.RawArrays(
            labels=labels[part].astype("u1").tobytes(),
            scores=[scores[part].tobytes()],
            segments=(part % 3).astype("<u4").tobytes(),
        )
        for part in np.array_split(np.arange(900), 7)
    ]
    for got in stub.Evaluate(plain), stub.EvaluateStream(api.EvaluateRequest(raw=r) for r in raw):
        assert got.guaranteed.lower == expected["guaranteed"]["lower"]
        assert got.segments[1].guaranteed.upper == expected["segments"][1]["guaranteed"]["upper"]


def test_shards_are_pooled_and_not_averaged(stub, api):
    rows = np.loadtxt(DATA / "cases/shards_averaged.csv", delimiter=",", skiprows=1)
    parts = (
        api.EvaluateRequest(labels=p[:, 0].astype(int), scores=p[:, 1]) for p in np.split(rows, 3)
    )
    assert stub.EvaluateStream(parts).auc == 0.5


TWO = {"labels": [0, 1], "scores": [1, 2]}


@pytest.mark.parametrize(
    "fields, words",
    [
        ({}, "empty"),
        ({"labels": [0, 1], "scores": [1]}, "1 scores but 2 labels"),
        ({"labels": [0, 1], "scores": [1, float("nan")]}, "row 2"),
        ({"labels": [1, 2], "scores": [1, 2]}, "positive"),
        ({**TWO, "confidence": 95}, "0.95"),
        ({**TWO, "at_least": float("nan")}, "`at_least`"),
        ({**TWO, "weights": [1, 3], "max_weight": 2}, "row weighs 3"),
        ({**TWO, "weights": [1, 1], "counts": [1, 1]}, "cannot be combined"),
        ({**TWO, "weights": [1, -1]}, "row 2"),
        ({**TWO, "counts": [1, 1e300]}, "the most"),
        ({**TWO, "segments": ["a"]}, "1 segments"),
        ({**TWO, "by": "area"}, "columns of a table"),
        ({**TWO, "fpr_range": [0.2, 0.1]}, "LOW,HIGH"),
        ({**TWO, "at_fpr": [5]}, "`at_fpr`"),
        ({**TWO, "phi": ["cubic"]}, "unknown"),
        ({**TWO, "bootstrap": -1}, "rounds"),
        ({**TWO, "table": {"data": b"label,score\n"}}, "both"),
        ({**TWO, "bins": [{"bin": 1}]}, "more than one form"),
        ({"bins": [{"bin": 1, "positives": -1}]}, "0 or more"),
        ({"raw": {"labels": b"\0\2", "scores": [bytes(16)]}}, "row 2"),
        ({"raw": {"labels": b"\0\1", "scores": [bytes(15)]}}, "multiple of 8"),
        ({"raw": {"labels": b"\0\1", "scores": [bytes(16)], "row_count": 3}}, "row_count"),
        (
            {"raw": {"labels": b"\0\1", "scores": [bytes(16)], "segments": bytes(8)}},
            "segment_names",
        ),
        ({"table": {"data": b"label,score\n0,1\n1,2\n"}, "score": "scor"}, "scor"),
        ({"table": {"data": b"label,score,n\n0,1,1\n1,2,.5\n"}, "count": "n"}, "line 3"),
    ],
)
def test_bad_input_is_refused_with_its_cause(stub, api, fields, words):
    with pytest.raises(grpc.RpcError) as error:
        stub.Evaluate(api.EvaluateRequest(**fields))
    assert error.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert words in error.value.details()


def test_too_many_segments_are_refused(rankbound, start_server):
    flags = start_server("--max-segments", 2).flags
    text = table(label=[0, 1, 0], score=[1, 2, 3], g=list("abc"))
    done = rankbound("evaluate", "-", "--by", "g", *flags, stdin=text, status=None)
    assert done.status != 0 and "--max-segments" in done.stderr


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("command", [["evaluate"], ["compare", "--score", "b"]])
def test_report_stands_alone_and_keeps_text_as_text(rankbound, tmp_path, command):
    labels, scores = draw(200)
    name = "<img src=x>&amp;'"
    text = table(
        label=labels, **{name: scores}, b=scores.round(), g=["</td><script>", "\x1b[2J"] * 100
    )
    done = rankbound(*command, "-", "--score", name, "--by", "g", "--report", "r.html", stdin=text)
    page = Page((tmp_path / "r.html").read_text())
    assert {"svg", "polygon", "table"} <= page.tags and not {"img", "script"} & page.tags
    assert not {"src", "href"} & page.attributes
    for words in name, "</td><script>", hashlib.sha256(text.encode()).hexdigest(), "independent":
        assert words in page.text
    assert done.stdout.splitlines()[0] in page.text and "\x1b" not in done.stdout
