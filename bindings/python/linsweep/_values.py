"""Carries Python values to the library and back.

Records go as JSON, so that the library reads them just as it reads a file. A value that JSON cannot carry
is kept in a table, and goes as {"python": LABEL}, where the label is its repr, made unique.
"""

import ctypes
import datetime
import fractions
import functools
import json
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from typing import Any

from ._library import Kind, library
from ._snapshot import Snapshot

_KEPT = "python"
_LONGEST_LABEL = 80
_NOT_VALUES = ("type", "process", "clientid", "key", "producer", "time")
_TIMES = ("call", "calltime", "return", "returntime")

Converter = Callable[[Any], Any]

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Edn(str):
    """EDN text, for a key or an initial value that Python has no form for, such as a keyword."""


def edn(value: Any) -> str:
    """The EDN for a value that is made of JSON's types."""
    if isinstance(value, list):
        return "[" + " ".join(map(edn, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{edn(key)} {edn(item)}" for key, item in value.items()) + "}"
    return "nil" if value is None else json.dumps(value, ensure_ascii=False)


@functools.lru_cache(maxsize=1024)
def _loosely(name: str) -> str:
    """The library matches the names of fields in any letter case, and whatever joins their words."""
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


class Codec:
    """For a built-in or .cl model, where values mean what they would in JSON."""

    def __init__(self, fields: Mapping[str, str]) -> None:
        self._labels: dict[Hashable, str] = {}
        self._kept: dict[str, Snapshot] = {}
        self.shared: set[int] = set()  # the ids of the objects in `_kept` that compare by identity
        self._names: set[str] = set()  # of the history that is being encoded
        self._converters: dict[str, Converter] = {
            **dict.fromkeys(_NOT_VALUES, self.plain),
            **dict.fromkeys(_TIMES, self._time),
            "f": self.function,
            "history": self._history_name,
        }
        self._converters |= {
            _loosely(path): self._converters.get(name, self.value) for name, path in fields.items()
        }
        paths = [_loosely(path).split(".") for path in fields.values()]
        self._parents = {".".join(path[:end]) for path in paths for end in range(1, len(path))}

    def records(self, records: Iterable[object]) -> bytes:
        """One line, so that messages cite a record by its index."""
        converted = []
        converter = functools.cache(self._converter)
        self._names.clear()
        for index, record in enumerate(records):
            if type(record) is not dict and not isinstance(record, Mapping):
                raise TypeError(f"record {index} is of type {type(record).__name__}, and not a dict")
            try:
                converted.append({name: converter(name)(value) for name, value in record.items()})
            except Exception as error:
                error.add_note(f"linsweep: in record {index} of the history")
                raise
        return _to_json(converted).encode()

    def _converter(self, name: object, parent: str = "") -> Converter:
        if not isinstance(name, str):
            raise TypeError(f"the name of a field must be a string, and not {name!r}")
        path = parent + _loosely(name)
        whole = self._converters.get(path, self.value)

        def by_field(value: object) -> Any:
            if not isinstance(value, Mapping):
                return whole(value)
            return {name: self._converter(name, path + ".")(item) for name, item in value.items()}

        return by_field if path in self._parents else whole

    def _history_name(self, name: object) -> Any:
        self._names.add(edn(self.plain(name)))
        if len(self._names) > 1:
            raise ValueError("the records name several histories; give check_many a list of records for each")
        return self.plain(name)

    def _time(self, time: object) -> Any:
        if isinstance(time, datetime.datetime):
            return time.astimezone(datetime.UTC).isoformat()
        return self.plain(time)

    def function(self, f: object) -> Any:
        return self.plain(f)

    def value(self, value: object) -> Any:
        return self.plain(value)

    def plain(self, value: Any) -> Any:
        """The value in JSON's types. A set is an array, in an order that depends only on its elements."""
        if value is None or isinstance(value, (int, str)):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else self._keep(float(value))
        if isinstance(value, (list, tuple)):
            return list(map(self.plain, value))
        if isinstance(value, Set):
            return sorted(map(self.plain, value), key=lambda item: json.dumps(item, sort_keys=True))
        if isinstance(value, Mapping) and _KEPT not in value:
            names = [str(key) if type(key) is int else key for key in map(self.plain, value)]
            if all(isinstance(name, str) for name in names) and len(set(names)) == len(names):
                return dict(zip(names, map(self.plain, value.values()), strict=True))
        if type(value).__module__ == "numpy":
            return self.plain(value.tolist())
        return self._keep(value)

    def _keep(self, value: object) -> dict[str, str]:
        snapshot = Snapshot(value)
        if snapshot.key not in self._labels:
            label = ascii(value)[:_LONGEST_LABEL]
            while label in self._kept:
                label += f" #{len(self._kept)}"
            self._labels[snapshot.key], self._kept[label] = label, snapshot
            self.shared.update(snapshot.shared)
        return {_KEPT: self._labels[snapshot.key]}


class ExactCodec(Codec):
    """For a Model, whose step must see each value as it was given. Only scalars go as themselves."""

    def __init__(self, fields: Mapping[str, str], has_tuples: bool) -> None:
        super().__init__(fields)
        self._has_tuples = has_tuples
        self._functions: dict[bytes, object] = {}

    def function(self, f: object) -> str | None:
        """The library puts an f in lower case, so the original is kept."""
        if f is None:
            return None
        name = str(getattr(f, "name", f))
        original = self._functions.setdefault(name.removeprefix(":").encode().lower(), f)
        if original != f:
            raise ValueError(f"linsweep cannot tell the operation {f!r} from {original!r}")
        return name

    def value(self, value: object) -> Any:
        if self._has_tuples and isinstance(value, (list, tuple)) and len(value) == 2:
            return [self.plain(value[0]), self._exact(value[1])]
        return self._exact(value)

    def _exact(self, value: Any) -> Any:
        kind = type(value)
        is_scalar = (
            value is None
            or kind is bool
            or (kind is int and -(1 << 63) <= value < 1 << 63)
            or (kind is float and math.isfinite(value))
            or (kind is str and value.isprintable())
        )
        return value if is_scalar else self._keep(value)

    def original_function(self, name: bytes) -> Any:
        return self._functions.get(name, name.decode())

    def original(self, values: int, value: int) -> Any:
        """A value that the library shows. It may have come from a file, and so be any EDN."""
        c = library()
        kind = c.linsweep_value_kind(values, value)
        if kind in (Kind.NIL, Kind.BOOLEAN, Kind.INTEGER):
            number = c.linsweep_value_integer(values, value)
            return None if kind == Kind.NIL else bool(number) if kind == Kind.BOOLEAN else number
        if kind in (Kind.STRING, Kind.KEYWORD, Kind.OTHER):
            length = ctypes.c_size_t()
            start = c.linsweep_value_text(values, value, ctypes.byref(length))
            text = ctypes.string_at(start, length.value).decode(errors="surrogateescape")
            return _other_scalar(text) if kind == Kind.OTHER else text
        count = c.linsweep_value_count(values, value)
        items = [self.original(values, c.linsweep_value_item(values, value, i)) for i in range(count)]
        if kind == Kind.MAP:
            is_kept = self._kept and count == 2 and items[0] == _KEPT
            pairs = zip(map(_hashable, items[::2]), items[1::2], strict=True)
            return self._kept[items[1]].copy() if is_kept else _whole(dict(pairs), count // 2)
        if kind == Kind.SET:
            return _whole(frozenset(map(_hashable, items)), count)
        return tuple(items) if kind == Kind.TAGGED else items


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def _whole(collection: Any, count: int) -> Any:
    if len(collection) < count:
        raise ValueError(f"Python cannot keep apart the keys or elements of the history's {collection!r}")
    return collection


def _other_scalar(text: str) -> object:
    """A number, or else its EDN."""
    if text.startswith("##"):
        return float(text[2:])
    if not text.lstrip("-")[:1].isdigit():
        return Edn(text)
    if text.endswith("N"):
        return int(text[:-1])
    return fractions.Fraction(text.removesuffix("M")) if "/" in text or text.endswith("M") else float(text)
