"""Models, and the runs that train them."""

import hashlib
import json
import re

import numpy as np
import pytest
from e2e.test_field_names import FIELDS
from support import programs
from support.browser import at_both_widths, on_a_phone
from support.releases import customers
from support.waiting import eventually


def train(server, dataset, **request):
    name = server.http("POST", "/v1/runs", {"dataset": dataset, "seed": 1, **request})["name"]
    return eventually(lambda: (run := server.http("GET", f"/v1/{name}"))["done"] and run)


def customers_csv(seed):
    return customers(600, seed)[["label", "a"]].to_csv(index=False).encode()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A model whose column `refund` gives the label away, four others, and a run that failed."""
    random = np.random.default_rng(1)
    rows = "".join(
        f"{at % 2},{random.normal(at % 2)},{at % 2 * 9 + random.random()}\n" for at in range(300)
    )
    with programs.Server(tmp_path_factory.mktemp("trained")) as server:
        server.http(
            "POST", "/v1/datasets?dataset_id=orders", f"label,amount,refund\n{rows}".encode()
        )
        train(server, "orders", model_id="leaky")
        assert "error" in train(server, "orders", positive="fraud")
        table = customers(600, 1)
        for name, columns in {"sound": "ab", "noise": "bc", "scored": ["score"]}.items():
            data = table[["label", *columns]].to_csv(index=False).encode()
            server.http("POST", f"/v1/datasets?dataset_id={name}", data)
        linear = {"settings": {"regularization": 0.1}}
        train(server, "sound", model_id="spam", **linear)
        train(server, "noise", model_id="guess", **linear)
        server.http("POST", "/v1/datasets?dataset_id=more", customers_csv(2))
        train(server, "more", model_id="held-back", at_least=0.99, **linear)
        theirs = {"digest": "sha256:" + hashlib.sha256(b"").hexdigest(), "file_name": "model.bin"}
        request = {"dataset": "scored", "scores": ["score"], "external_model": theirs}
        server.http("POST", "/v1/models/-:certify", {**request, "save": True, "model_id": "theirs"})
        yield server


@at_both_widths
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
    tab.open(tab.download("Download the report", "leaky-report.html").as_uri())
    assert '"refund"' in tab.one(".warnings").text
    tab.assert_fits()


def filtered(tab, words, selector="tbody a"):
    field = tab.one("[type=search]")
    field.clear()
    field.send_keys(words)
    return tab.texts(selector)


def test_only_a_sound_model_is_green_and_the_filter_finds_what_is_shown(trained, tab):
    tab.open(trained.url + "/#models")
    tab.named("a", "spam")
    assert tab.texts("tr.good a") == ["spam", "theirs"] and tab.texts("tr.bad a") == ["held-back"]
    assert tab.texts("td[data-heading=Confidence]") == ["95%"] * 5
    assert filtered(tab, "no better than chance") == ["guess"]
    assert "leaky" in filtered(tab, "warning") and "spam" not in tab.texts("tbody a")
    assert filtered(tab, "failed gate") == ["held-back"]
    tab.press("held-back")
    assert "FAIL: " in tab.one(".card.bad .summary").text


@on_a_phone
def test_runs_show_their_failures_and_lead_to_their_models(trained, tab):
    tab.open(trained.url + "/#runs")
    assert '"fraud"' in tab.one("tr.bad .problem").text
    tab.assert_fits()
    assert filtered(tab, "chance", "td[data-heading=Model]") == ["models/guess"]
    assert "models/leaky" in filtered(tab, "warning", "td[data-heading=Model]")
    assert len(filtered(tab, "spam")) == 1
    tab.one("tr.good a").click()
    assert "models/spam" in tab.download("Download the report", "spam-report.html").read_text()
    tab.press("Open the model")
    tab.named("h1", "spam")


def test_a_model_from_elsewhere_has_no_graph_and_a_download_shows_that_it_is_busy(trained, tab):
    tab.open(trained.url + "/#models/theirs")
    tab.named("h1", "theirs")
    assert tab.texts(".actions button") == ["Download the certificate", "Download the report"]
    tab.hold_calls("report=true")
    tab.press("Download the report")
    tab.script("document.querySelector('h1').textContent = 'until the next update'")
    tab.refresh_now()
    tab.named("h1", "theirs")
    assert tab.texts("[aria-busy=true]") == ["Preparing…"]
    tab.release_calls()
    assert "model.bin" in tab.downloaded("theirs-report.html").read_text()
    tab.named("button", "Download the report")


def test_every_field_that_advice_can_name_is_spelled_as_a_flag_of_the_command(trained, tab):
    tab.open(trained.url)
    spell = "return import('./flags.js').then(({flagOf}) => arguments[0].map(each => flagOf(each)))"
    flags = tab.script(spell, sorted({name for name, _ in FIELDS}))
    known = set(re.findall(r"--[a-z\d-]+", (programs.ROOT / "docs/command-line.md").read_text()))
    assert len(flags) > 40 and set(flags) - known == set()


def test_a_run_at_work_shows_its_progress(start_server, tab):
    server = start_server("--max-running-runs", 1, "--threads", 1)
    data = (programs.DATA / "uci" / "spambase.csv").read_bytes()
    server.http("POST", "/v1/datasets?dataset_id=spam", data)
    tab.open(server.url + "/#runs")
    tab.shows("none yet")
    request = {"dataset": "spam", "label": "type", "positive": "spam"}
    # A queue of them outlasts the test, however slow the browser is.
    runs = [server.http("POST", "/v1/runs", request) for _ in range(10)]
    tab.refresh_now()
    assert 0 <= tab.one("progress").get_property("value") < 1
    tab.assert_fits()
    for run in reversed(runs):
        server.http("POST", f"/v1/{run['name']}:cancel", status=None)
    tab.lacks("progress")
    assert tab.texts("tbody .badge")[0] == "cancelled"
