"""Tokens, and a server that stores nothing."""

from support.browser import on_a_phone
from support.programs import DATA

FULL, READ = "full-token-0123456789", "read-token-0123456789"


@on_a_phone
def test_a_wrong_token_is_called_wrong_and_only_a_writer_gets_buttons(start_server, tab):
    server = start_server(env={"RANKBOUND_TOKEN": FULL, "RANKBOUND_READ_TOKEN": READ})
    headers = {"Authorization": f"Bearer {FULL}"}
    server.http("POST", "/v1/monitors", {"monitor_id": "m", "settings": {"floor": 0.9}}, headers)
    rows = range(2000)
    batch = {
        "labels": [row % 2 == 1 for row in rows],
        "scores": [row * 7919 % 1009 for row in rows],
        "times": [1_740_787_200 + 10 * row for row in rows],
    }
    server.http("POST", "/v1/monitors/m:append", batch, headers)

    tab.open(server.url + "/#monitors/m")
    tab.shows("needs a token")
    tab.assert_fits()
    tab.keys(f"“{FULL}”\n")
    tab.shows("Wrong token. It has a character")
    tab.keys("another-token-0123456789\n")
    tab.shows("Wrong token. The server")
    tab.lacks("#fault")
    tab.keys(f" {READ} \n")
    tab.shows("may only read")
    assert not tab.all(".actions button")
    tab.assert_fits()

    tab.press("Sign out")
    tab.shows("needs a token")
    assert tab.script("return sessionStorage.token") == "" and not tab.all(".badge")
    tab.keys(f"{FULL}\n")
    tab.named("button", "Restart")
    assert not server.http("GET", "/v1/monitors/m", None, headers)["overall"]["acknowledged"]
    tab.press("Acknowledge")
    tab.shows("alarm, acknowledged")


def test_a_stateless_server_shows_only_its_forms(start_server, tab):
    tab.open(start_server("--stateless").url + "/#monitors")
    tab.named("h1", "Evaluate a file")
    assert tab.texts("nav a") == ["Evaluate", "Compare", "Drift"]
    tab.type("File", DATA / "cases" / "perfect_separation.csv")
    tab.one(".output .summary")
    tab.lacks("#fault")
    assert "Updated" not in tab.text()
