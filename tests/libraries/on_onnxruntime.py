"""Checks that onnxruntime gives the server's scores and probabilities, for each kind of model."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

import rankbound

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.tables import LEARNERS, loans, words  # noqa: E402


def inputs_of_frame(frame, metadata):
    days = (frame.opened - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    frame = frame.assign(opened=days)
    types = {"numbers": np.float64, "categories": object}
    names = {name: json.loads(metadata[name]) for name in types}
    return {name: frame[names[name]].to_numpy(types[name]) for name in types if names[name]}


def inputs_of_matrix(matrix, _):
    counts = np.diff(matrix.indptr)
    is_used = np.arange(counts.max()) < counts[:, None]
    columns, values = np.zeros(is_used.shape, np.int64), np.zeros(is_used.shape, np.float32)
    columns[is_used], values[is_used] = matrix.indices + 1, matrix.data
    return {"columns": columns, "values": values}


def check(name, model, table, inputs_of, tolerance=1e-9):
    graph = model.to_bytes("onnx")
    onnx.checker.check_model(onnx.load_from_string(graph), full_check=True)
    session = onnxruntime.InferenceSession(graph)
    inputs = inputs_of(table, session.get_modelmeta().custom_metadata_map)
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
        check(name, model, fresh, inputs_of_frame, 1e-5 if name == "trees" else 1e-9)
    for kept in ("income", "plan"):
        model = rankbound.train(loans(1000)[[kept, "label"]], "label", genuine_copies=True)
        check(f"only {kept}", model, fresh, inputs_of_frame, 1e-5)
    model = rankbound.train(*words(2000), missing_values=["0.5"])
    check("sparse", model, words(500, seed=2)[0], inputs_of_matrix)


if __name__ == "__main__":
    main()
