"""Histories as NumPy arrays: a column for each field, and a row for each interval.

Python works on each distinct string or float, and not on each operation, except in a column of objects.
"""

import ctypes
import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ._library import NIL, CIntervals, library
from ._values import Codec, edn

Array = Any  # a masked array

_REQUIRED = ("f", "call", "return")
_VALUES = ("value", "input", "output", "key", "producer")
_FIELDS = (*_REQUIRED, *_VALUES, "type", "process", "history")
_COMPLETIONS = ("ok", "fail", "info")  # in the order of linsweep_completion
_OK, _FAIL, _INFO = range(3)
_ROWS_AT_ONCE = 1 << 18


@dataclasses.dataclass(frozen=True)
class ArrayHistories:
    columns: dict[str, Array]
    starts: list[int]  # the first row of each history, and then the number of rows
    names: list[str]
    codec: Codec

    def only(self, index: int) -> "ArrayHistories":
        start, end = self.starts[index : index + 2]
        columns = {field: column[start:end] for field, column in self.columns.items()}
        return ArrayHistories(columns, [0, end - start], [self.names[index]], self.codec)

    def add_to(self, batch: int, options: int) -> None:
        """No status is needed: a bad row makes its history an error, and the batch keeps any failure."""
        arrays = {
            field: self._words(batch, self.columns[field]) for field in _VALUES if field in self.columns
        }
        if "value" in arrays:
            arrays["output"] = arrays.pop("value")
        arrays["f"] = _each_distinct(self.columns["f"].data, lambda f: self._keyword(batch, f))
        arrays |= {field: self.columns[field].data for field in ("call", "returned", "completion")}
        if "process" in self.columns:
            arrays["process"] = self.columns["process"].data
        layout = [(field, array.ctypes.data, array.itemsize) for field, array in arrays.items()]
        for name, start, end in zip(self.names, self.starts, self.starts[1:], strict=False):
            intervals = CIntervals(end - start, **{field: at + start * size for field, at, size in layout})
            library().linsweep_next_history(batch, name.encode())
            library().linsweep_add_intervals(batch, ctypes.byref(intervals))

    def _keyword(self, batch: int, f: object) -> int:
        name = self.codec.function(f.decode() if isinstance(f, bytes) else f)
        return int(library().linsweep_keyword(batch, str(name).encode().lower()))

    def _words(self, batch: int, column: Array) -> Array:
        """Each row's linsweep_value. A row of several items is a vector of those before its masked end."""
        if column.ndim == 1:
            return self._scalars(batch, column)
        items = self._scalars(batch, column.ravel()).reshape(column.shape)
        positions = np.arange(1, column.shape[1] + 1)
        widths = (positions * ~np.ma.getmaskarray(column)).max(axis=1, initial=0)
        words = np.where(widths == 1, items[:, 0], NIL).astype(np.uint32)
        for width in np.unique(widths[widths > 1]).tolist():
            rows = np.ascontiguousarray(items[widths == width, :width])
            made = np.empty(len(rows), np.uint32)
            library().linsweep_vectors(batch, rows.ctypes.data, width, len(rows), made.ctypes.data)
            words[widths == width] = made
        return words

    def _scalars(self, batch: int, column: Array) -> Array:
        def word(value: object) -> int:
            return int(library().linsweep_edn(batch, edn(self.codec.value(value)).encode()))

        present = ~np.ma.getmaskarray(column)
        values = column.data[present]
        if values.dtype.kind in "iu" and values.max(initial=0) < 1 << 63:
            numbers, made = values.astype(np.int64), np.empty(len(values), np.uint32)
            library().linsweep_integers(batch, numbers.ctypes.data, len(numbers), made.ctypes.data)
        else:
            made = _each_distinct(values, word)
        words = np.full(len(column), NIL, np.uint32)
        words[present] = made
        return words


def _each_distinct(values: Array, function: Callable[[Any], int]) -> Array:
    if values.dtype == object:
        return np.fromiter(map(function, values), np.uint32, len(values))
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([function(value) for value in distinct.tolist()], np.uint32)[places]


def _refuse_rows(wrong: Array, first_row: int, problem: str) -> None:
    if wrong.any():
        raise ValueError(f"row {first_row + wrong.argmax()}: {problem}")


def _with_missing_masked(column: Array) -> Array:
    """A copy. NaN and NaT are how NumPy and pandas write a missing item."""
    data, missing = column.data, np.ma.getmaskarray(column)
    if data.dtype.kind in "fmM":
        missing = missing | np.isnan(data)
    return np.ma.array(data, mask=missing, copy=True)


def _times(calls: Array, returns: Array) -> tuple[Array, Array]:
    """As integers, in the same order."""
    kinds = {calls.dtype.kind, returns.dtype.kind}
    if not (kinds <= set("iuf") or kinds in ({"M"}, {"m"})):
        raise TypeError(f"call and return must be numbers or times, not {calls.dtype} and {returns.dtype}")
    both = np.concatenate([calls.data, returns.data])
    if both.dtype.kind == "f" and calls.dtype != returns.dtype and abs(calls.data).max(initial=0) > 1 << 53:
        raise ValueError("call and return need one dtype to be compared exactly; mask a missing return")
    times = both if both.dtype == np.int64 else np.unique(both, return_inverse=True)[1].astype(np.int64)
    return times[: len(calls)], times[len(calls) :]


def _completions(types: Array, first_row: int) -> Array:
    def number(name: object) -> int:
        word = name.decode() if isinstance(name, bytes) else str(name or "ok")
        return (*_COMPLETIONS, word.lower()).index(word.lower())

    completions = np.full(len(types), _OK, np.uint8)
    completions[~types.mask] = _each_distinct(types.compressed(), number)
    _refuse_rows(completions > _INFO, first_row, 'the type must be "ok", "fail" or "info"')
    return completions


def _prepared(given: dict[str, Array], first_row: int) -> dict[str, Array]:
    """Replaces all but f and the values by the arrays that linsweep_intervals has."""
    columns = {field: _with_missing_masked(column) for field, column in given.items()}
    for field in columns.keys() & {"f", "call", "process"}:
        _refuse_rows(columns[field].mask, first_row, f"the {field} is missing")
    returns = columns.pop("return")
    call, returned = _times(columns["call"], returns)
    completion = _completions(columns.pop("type", np.ma.array(call, mask=True)), first_row)
    completion[returns.mask & (completion == _OK)] = _INFO
    made = {"call": call, "returned": np.where(returns.mask, call, returned), "completion": completion}
    if "process" in columns:
        process = columns["process"].data
        if process.dtype.kind not in "iu":
            raise TypeError(f"process must be an array of integers, not of {process.dtype}")
        made["process"] = process.astype(np.int64)
    return columns | {field: np.ma.array(array) for field, array in made.items()}


def _columns(arrays: Any) -> dict[str, Array]:
    fields = arrays.keys() if hasattr(arrays, "keys") else arrays.dtype.names
    columns = {field: np.ma.asanyarray(arrays[field]) for field in fields}
    if unknown := [field for field in columns if field not in _FIELDS]:
        raise ValueError(f"there is no field {unknown[0]!r}; arrays may be {', '.join(_FIELDS)}")
    if missing := [field for field in _REQUIRED if field not in columns]:
        raise ValueError(f"arrays hold intervals, so they need {missing[0]!r}")
    if "value" in columns and "output" in columns:
        raise ValueError("give either value or output")
    if "output" in columns and "input" not in columns:
        raise ValueError("output needs input beside it; an operation's one value is its value")
    shape = columns["call"].shape
    if len(shape) not in (1, 2):
        raise ValueError("call must have one axis, or two with a history in each row")
    for field, column in columns.items():
        if shape not in (column.shape, column.shape[: -1 if field in _VALUES else None]):
            raise ValueError(f"{field} has the shape {column.shape}, but call has {shape}")
    return columns


def _histories(columns: dict[str, Array]) -> tuple[Array, Array]:
    """The name of each history; and its first row, and then the number of rows."""
    shape = columns["call"].shape
    if "history" not in columns:
        count = shape[0] if len(shape) == 2 else 1
        return np.arange(count), np.arange(count + 1) * shape[-1]
    if len(shape) == 2:
        raise ValueError("with two axes each row is a history, so there is no field 'history'")
    names = np.asarray(columns.pop("history"))
    starts = np.flatnonzero(np.concatenate([[True], names[1:] != names[:-1]])[: len(names)])
    if len(np.unique(names[starts])) < len(starts):
        raise ValueError("the rows of a history must be adjacent")
    return names[starts], np.append(starts, len(names))


def chunks(arrays: Any) -> Iterator[tuple[dict[str, Array], list[int], list[str]]]:
    """Yields the first three fields of each ArrayHistories."""
    columns = _columns(arrays)
    names, starts = _histories(columns)
    axes, rows = columns["call"].ndim, columns["call"].size
    columns = {field: column.reshape(rows, *column.shape[axes:]) for field, column in columns.items()}
    first = 0
    while first < len(names):
        end = min(int(np.searchsorted(starts, starts[first] + _ROWS_AT_ONCE)), len(names))
        chunk = {field: column[starts[first] : starts[end]] for field, column in columns.items()}
        offsets = starts[first : end + 1] - starts[first]
        yield _prepared(chunk, starts[first]), offsets.tolist(), list(map(str, names[first:end].tolist()))
        first = end
