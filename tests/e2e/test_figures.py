"""Every figure of a response also comes in one common form."""

from support.programs import DATA

SPAM = (DATA / "uci" / "spambase.csv", "--label", "type", "--positive", "spam", "--json")


def test_the_figures_of_an_evaluation_are_its_named_fields(rankbound):
    asked = "--score free --at-least 0.7 --curve --fpr-range 0,0.1 --at-fpr 0.05 --phi best:0.9"
    result = rankbound("evaluate", *SPAM, *asked.split()).json()
    figures = {figure["id"]: figure for figure in result["figures"]}
    partial, (point,), (ranks,) = (
        result["partial_auc"],
        result["operating_points"],
        result["rank_statistics"],
    )
    for name, value, bound in (
        ("auc", result["auc"], result["guaranteed"]),
        ("ks", result["ks"]["value"], result["ks"]["range"]),
        ("partial_auc", partial["area"], partial["area_range"]),
        ("standardized_partial_auc", partial["standardized"], partial["standardized_range"]),
        ("tpr_at_fpr", point["tpr"], point["tpr_range"]),
        ("rank_statistic", ranks["empirical"], ranks["range"]),
    ):
        figure = figures[name]
        assert (figure["value"], figure["guaranteed"]) == (value, bound)
        assert figure["lower"] == bound["lower"] < value < bound["upper"] == figure["upper"]
    auc = result["figures"][0]
    assert (auc["id"], auc["verdict"], auc["gate"]) == ("auc", "VERDICT_PASS", result["gate"])
    assert figures["gini"]["lower"] == 2 * auc["lower"] - 1
    assert figures["average_precision"]["value"] == result["average_precision"]


def test_a_comparison_leads_with_the_difference(rankbound):
    result = rankbound("compare", *SPAM, "--score", "free", "--score", "will").json()
    (difference,) = result["figures"]
    assert (difference["value"], difference["guaranteed"]) == (
        result["difference"],
        result["guaranteed"],
    )
    assert difference["approximate"]["lower"] == result["delong"]["lower"]
    assert [each["figure"]["value"] for each in result["scorers"]] == [
        each["auc"] for each in result["scorers"]
    ]
