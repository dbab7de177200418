"""Trains rankers and bounds their AUC, with a proof behind each bound.

    result = rankbound.evaluate(y_true, y_score)
    print(result.summary, result.guaranteed.lower)

The work is done in this process, unless `server=` or RANKBOUND_SERVER names a rankbound-server.
"""

import importlib
from typing import TYPE_CHECKING, Any

from . import v1
from ._drift import drift
from ._messages import equip_messages
from ._onnx import onnx_inputs
from .certificates import certify, verify
from .connection import Connection
from .errors import (
    Error,
    InputWarning,
    InvalidArgumentError,
    NoGuaranteeWarning,
    NotFoundError,
    UnavailableError,
)
from .evaluation import compare, evaluate, plan
from .local_model import LocalModel
from .models import Model, load_model, train
from .monitors import Monitor, create_monitor
from .validation import validate

if TYPE_CHECKING:
    from .estimator import Ranker as Ranker  # noqa: F401
    from .model_selection import Scorer as Scorer  # noqa: F401
    from .model_selection import cross_validate as cross_validate  # noqa: F401

__all__ = [
    "Connection",
    "Error",
    "InputWarning",
    "InvalidArgumentError",
    "LocalModel",
    "Model",
    "Monitor",
    "NoGuaranteeWarning",
    "NotFoundError",
    "UnavailableError",
    "certify",
    "compare",
    "create_monitor",
    "drift",
    "evaluate",
    "load_model",
    "onnx_inputs",
    "plan",
    "train",
    "v1",
    "validate",
    "verify",
]

# These need scikit-learn, so they are imported when they are first used.
_MODULES = {"Ranker": "estimator", "Scorer": "model_selection", "cross_validate": "model_selection"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'rankbound' has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_MODULES[name]}", __name__), name)


equip_messages()
