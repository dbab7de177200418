"""Uses rankbound in one process with libraries that bring their own protobuf, BLAS and threads.

usage: beside_other_libraries.py first|last
"""

import sys

import numpy as np

import rankbound

random = np.random.default_rng(1)
labels = random.random(100_000) < 0.3
x = random.normal(size=(len(labels), 4)) + labels[:, None] / 2


def use_rankbound():
    model = rankbound.train(x[:2000], labels[:2000], learner="svm", kernel="rbf", seed=1)
    result = rankbound.evaluate(labels, model.predict(x), details=True)
    return result.auc, result.guaranteed.lower, len(model.to_bytes("onnx")) > 0


def use_the_others():
    import grpc
    import lightgbm
    import onnx
    import pyarrow.compute
    import pyarrow.parquet
    import torch

    grpc.insecure_channel("127.0.0.1:1").close()
    assert onnx.helper.make_node("Abs", ["x"], ["y"]).SerializeToString()
    assert pyarrow.compute.sum(pyarrow.array(labels)).as_py() == labels.sum()
    assert np.allclose(torch.tensor(x).T @ torch.tensor(x), x.T @ x)
    booster = lightgbm.train({"verbose": -1}, lightgbm.Dataset(x, labels), 3)
    assert np.corrcoef(booster.predict(x), labels)[0, 1] > 0.2


if sys.argv[1] == "first":
    use_rankbound()
use_the_others()
print(*use_rankbound())
use_the_others()
