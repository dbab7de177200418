"""Models, and the runs that train them."""

import json

import numpy as np
import pytest
from support import programs
from support.waiting import eventually


def train(server, dataset, **request):
    name = server.http("POST", "/v1/runs", {"dataset": dataset, "seed": 1, **request})["name"]
    return eventually(lambda: (run := server.http("GET", f"/v1/{name}"))["done"] and run)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A model whose column `refund` gives the label away, and a run that failed."""
    random = np.random.default_rng(1)
    rows = "".join(
        f"{at % 2},{random.normal(at % 2)},{at % 2 * 9 + random.random()}\n" for at in range(300)
    )
    with programs.Server(tmp_path_factory.mktemp("trained")) as server:
        server.http(
            "POST", "/v1/datasets?dataset_id=orders", f"label,amount,refund\n{rows}".encode()
        )
        train(server, "orders", model_id="leaky", report=True)
        assert "error" in train(server, "orders", positive="fraud")
        yield server


def test_a_model_shows_its_warnings_and_can_be_downloaded_with_its_report(trained, tab):
    model = trained.http("GET", "/v1/models/leaky")
    tab.open(trained.url + "/#models")
    tab.named("a", "leaky")
    assert tab.all("tbody .badge.unsure")
    tab.assert_fits()
    tab.press("leaky")
    warning = tab.one(".warning")
    assert '"refund"' in warning.text and tab.in_view(warning) and not tab.all(".badge.good")
    assert model["create_time"][:10] in tab.text()
    headings = [each["heading"] for each in model["view"]["sections"] if each["heading"]]
    assert tab.texts("summary") == headings
    assert model["importances"][0]["column"] == "refund" and "refund" in tab.texts("td")
    tab.assert_fits()

    saved = tab.download("Download the model", "leaky.json").read_text()
    assert json.loads(saved) == json.loads(trained.http("GET", "/v1/models/leaky:export"))
    assert b"ai.onnx" in tab.download("Download as ONNX", "leaky.onnx").read_bytes()
    tab.open(tab.download("Download the report", "leaky.html").as_uri())
    assert '"refund"' in tab.one(".warnings").text
    tab.assert_fits()


def test_runs_show_their_failures_and_lead_to_their_models(trained, tab):
    tab.open(trained.url + "/#runs")
    assert '"fraud"' in tab.one("tr.bad .problem").text
    tab.assert_fits()
    tab.one("tr.good a").click()
    tab.press("Open the model")
    tab.named("h1", "leaky")


def test_a_run_at_work_shows_its_progress(start_server, tab):
    server = start_server()
    data = (programs.DATA / "uci" / "spambase.csv").read_bytes()
    server.http("POST", "/v1/datasets?dataset_id=spam", data)
    tab.open(server.url + "/#runs")
    tab.shows("none yet")
    settings = {"learner": "LEARNER_SVM"}
    run = server.http(
        "POST",
        "/v1/runs",
        {"dataset": "spam", "label": "type", "positive": "spam", "settings": settings},
    )
    tab.refresh_now()
    assert 0 <= tab.one("progress").get_property("value") < 1
    tab.assert_fits()
    server.http("POST", f"/v1/{run['name']}:cancel")
    tab.until(lambda: not tab.all("progress"))
    assert tab.texts("tbody .badge") == ["cancelled"]
