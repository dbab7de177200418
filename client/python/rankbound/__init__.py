"""Trains rankers and bounds their AUC, with a proof behind each bound.

    result = rankbound.evaluate(y_true, y_score)
    print(result.summary, result.guaranteed.lower)

The work is done by rankbound-server. Unless `server=` or RANKBOUND_SERVER names one, a private one
is started at first use and stopped when Python ends.
"""

from . import v1
from .connection import Connection
from .errors import Error, InputWarning, InvalidArgumentError, NotFoundError, UnavailableError
from .evaluation import compare, evaluate, plan
from .models import Model, load_model, train
from .monitors import Monitor, create_monitor
from .validation import validate

__all__ = [
    "Connection",
    "Error",
    "InputWarning",
    "InvalidArgumentError",
    "Model",
    "Monitor",
    "NotFoundError",
    "UnavailableError",
    "compare",
    "create_monitor",
    "evaluate",
    "load_model",
    "plan",
    "train",
    "v1",
    "validate",
]
