"""Checks that onnxruntime gives the server's scores and probabilities, for each kind of model."""

import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas

import rankbound

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.releases import products  # noqa: E402
from support.tables import LEARNERS, loans, words  # noqa: E402


def check(name, model, table, tolerance=1e-9):
    graph = model.to_bytes("onnx")
    onnx.checker.check_model(onnx.load_from_string(graph), full_check=True)
    session = onnxruntime.InferenceSession(graph)
    inputs = rankbound.onnx_inputs(session, table)
    scores, probabilities = session.run(["score", "probability"], inputs)
    expected = model.predict(table)
    assert np.ptp(expected) > 0.01
    np.testing.assert_allclose(scores, expected, rtol=0, atol=tolerance)
    np.testing.assert_allclose(probabilities, model.probabilities(table), rtol=0, atol=1e-5)
    print(f"{name}: the scores differ by {np.abs(scores - expected).max():.1e} at most")


def main():
    warnings.simplefilter("ignore", rankbound.InputWarning)
    fresh = loans(2000, seed=2)
    fresh.loc[:4, "plan"], fresh.loc[5:9, "income"] = "", np.inf
    for name, settings in LEARNERS.items():
        model = rankbound.train(loans(1000), "label", missing_values=["-999"], **settings)
        # ONNX adds up trees in 32-bit floats.
        check(name, model, fresh, 1e-5 if name == "trees" else 1e-9)
    dated = model
    for kept in ("income", "plan"):
        model = rankbound.train(loans(1000)[[kept, "label"]], "label", genuine_copies=True)
        check(f"only {kept}", model, fresh, 1e-5)
    model = rankbound.train(*words(2000), missing_values=["0.5"])
    check("sparse", model, words(500, seed=2)[0])
    check("dates as text", dated, fresh.astype({"opened": str}), 1e-5)
    codes, new_codes = products(6000, 1)[0], products(2000, 2, values=700)[0].astype(float)
    new_codes.loc[:4, "shop"], new_codes.loc[5:9, "kind"] = np.nan, 2.5
    for name, settings in LEARNERS.items():
        model = rankbound.train(codes, "label", category_columns=["shop"], **settings)
        assert list(model.run.fit.code_columns) == ["maker", "kind"]
        check(f"tables, {name}", model, new_codes, 1e-5 if name == "trees" else 1e-9)
    check_untidy_cells()
    check_columns_that_count_from_zero()


def check_untidy_cells():
    """The word "None" is a category, and the reader's words for a missing cell are not."""
    table = loans(3000).replace({"plan": {"basic": "None", "gold": "caf\u00e9", "7": None}})
    table["plan"] = table.plan.astype(object).mask(table.index % 7 == 0, "unset")
    model = rankbound.train(table, "label", missing_values=["Unset"], regularization=0.01)
    cells = ["None", "cafe\u0301", None, "UNSET", "#N/A", "\\N", " None "]
    fresh = loans(70, seed=2).assign(
        plan=cells * 10, income=["12000", "None", ".", "", "n.a."] * 14
    )
    fresh.loc[:4, "opened"] = None
    check("untidy cells", model, fresh)
    check("records", model, fresh.to_dict("records"))
    in_tokyo = fresh.opened.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    check("times with a zone", model, fresh.assign(opened=in_tokyo))


def check_columns_that_count_from_zero():
    """The first column is constant, so the model's columns do not show where the count starts."""
    matrix = np.random.default_rng(1).normal(size=(500, 4)) * [0, 1, 1, 1]
    labels = np.random.default_rng(2).logistic(size=500) < matrix[:, 1]
    model = rankbound.train(pandas.DataFrame(matrix), labels, regularization=0.01)
    check("counted from 0", model, matrix)


if __name__ == "__main__":
    main()
