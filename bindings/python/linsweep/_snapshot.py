"""Tells whether two Python values are the same, and keeps them safe from mutation.

linsweep knows states and values by number, and remembers each step. So a number must stand for one value
for good, although a step may mutate what it is given. And two values may share a number only if no step
could tell them apart, which == does not ensure: 1 == 1.0 == True.
"""

import collections
import copy
import dataclasses
import enum
from collections.abc import Hashable, Iterator
from typing import Any

_DICTS = (dict, collections.defaultdict, collections.Counter)


class Snapshot:
    """A value as it is now. Snapshots of equal values of the same types have equal keys.

    An object that compares by identity cannot be copied, so it is shared, and listed in `shared` by its id.
    """

    __slots__ = ("_is_mutable", "_value", "key", "shared")

    def __init__(self, value: object) -> None:
        self.shared: dict[int, object] = {}
        self._is_mutable = False
        self.key = self._freeze(value)
        self._value = value
        self._value = self.copy()

    def copy(self) -> Any:
        return copy.deepcopy(self._value, dict(self.shared)) if self._is_mutable else self._value

    def _freeze(self, value: Any) -> Hashable:
        kind: Any = type(value)
        if value is None or kind is int or kind is str:
            key: Hashable = value
            return key
        if kind in (bool, float, complex, bytes):
            return kind, repr(value)
        if kind.__eq__ is object.__eq__:
            self.shared[id(value)] = value
            return object, id(value)
        self._is_mutable |= kind not in (tuple, frozenset)
        if kind in (tuple, list):
            return kind, *map(self._freeze, value)
        if kind in (set, frozenset):
            return kind, frozenset(map(self._freeze, value))
        if kind in _DICTS:
            return kind, frozenset(map(self._freeze, value.items()))
        if kind.__hash__ and not isinstance(value, tuple | frozenset) and not dataclasses.is_dataclass(kind):
            return kind, copy.deepcopy(value)
        # What pickle would save of it, which covers dataclasses, deques, arrays and the like.
        parts = [list(part) if isinstance(part, Iterator) else part for part in value.__reduce_ex__(4)[1:]]
        return kind, self._freeze(parts)


def is_constant(shared: object) -> bool:
    """Whether an object that compares by identity can be taken to hold nothing that changes."""
    return type(shared) is object or shared is ... or isinstance(shared, enum.Enum) or callable(shared)
