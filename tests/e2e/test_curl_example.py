from support.examples import EXAMPLES, json_documents, run, write_large_scores


def test_arrays_and_a_large_file(server, tmp_path):
    expected = write_large_scores(tmp_path / "scores.csv")
    arrays, file = json_documents(run(EXAMPLES / "curl.sh", server.url, tmp_path / "scores.csv"))
    assert arrays["auc"] == 0.75
    assert file["guaranteed"] == expected["guaranteed"]
    assert "pass" in file["verdict"].lower()
