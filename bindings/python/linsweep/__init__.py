"""Checks concurrent histories for linearizability.

>>> history = [
...     {"f": "write", "value": 1, "call": 0, "return": 10},
...     {"f": "read", "value": 2, "call": 20, "return": 30},
... ]
>>> check(history, model="register").verdict
'invalid'
"""

from ._checker import Checker, Results, check, check_many
from ._library import Error
from ._model import Model, Operation
from ._result import Finding, Result
from ._settings import Options
from ._values import Edn

__all__ = [
    "Checker", "Edn", "Error", "Finding", "Model", "Operation", "Options", "Result", "Results", "check",
    "check_many",
]  # fmt: skip
