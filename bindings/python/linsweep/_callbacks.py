"""Presents a Model to the library, as a linsweep_model."""

import ctypes
from collections.abc import Callable, Hashable, Iterator, Set
from typing import Any

from . import _library
from ._library import NATURALS, CModel, library
from ._model import Model, Operation
from ._snapshot import Snapshot, is_constant
from ._values import Codec, ExactCodec, edn

# The library takes a computed key as a natural number. Those from here on stand for keys that are not one.
_FIRST_NUMBERED_KEY = 1_000_000_000


class ComputedKeys:
    """The numbers that the library has for what Model.key returned. Keys that are == are one object."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._numbers: dict[Hashable, int] = {}
        self.texts: dict[str, str] = {}  # each key's EDN, by its number's

    def number(self, key: Hashable) -> int:
        if key not in self._numbers:
            if isinstance(key, int | float) and 0 <= key < _FIRST_NUMBERED_KEY and key == int(key):
                return int(key)
            number = self._numbers[key] = _FIRST_NUMBERED_KEY + len(self._numbers)
            self.texts[str(number)] = edn(self._codec.plain(key))
        return self._numbers[key]


class Callbacks:
    """An exception cannot pass through C, so each is kept until the library's call has returned."""

    def __init__(self, model: Model, codec: ExactCodec, keys: ComputedKeys) -> None:
        self._model, self._codec, self._keys = model, codec, keys
        self._states: list[Snapshot] = []
        self._numbers: dict[Hashable, int] = {}
        self._operations: dict[int, tuple[Any, Snapshot, bool]] = {}
        self.step_error: BaseException | None = None  # of the latest step; the library may not mind it
        self.other_error: BaseException | None = None  # of any other callback; it voids the results
        self.c_model = CModel(
            name=model.name.encode(),
            initial=self._number(model.init),
            step=_library.Step(self._step),
            only_reads=_library.OnlyReads(self._guarded(self._only_reads)),
            key=_library.KeyOf(self._guarded(self._key)) if model.key else _library.KeyOf(),
            describe_state=_library.DescribeState(self._guarded(self._describe_state)),
            describe_operation=_library.DescribeOperation(self._guarded(self._describe_operation)),
        )

    def _number(self, state: object) -> int:
        snapshot = Snapshot(state)
        if snapshot.key not in self._numbers:
            for identity, part in snapshot.shared.items():
                if identity not in self._codec.shared and not is_constant(part):
                    raise TypeError(
                        f"a state has an object of type {type(part).__name__}, which compares by identity; "
                        "make that a dataclass, or give it __eq__"
                    )
            self._numbers[snapshot.key] = len(self._states)
            self._states.append(snapshot)
        return self._numbers[snapshot.key]

    def _values(self, shown: Any) -> tuple[Any, Any]:
        return self._codec.original(shown.values, shown.input), self._codec.original(
            shown.values, shown.output
        )

    def _operation(self, pointer: Any) -> Operation:
        shown = pointer[0]
        if shown.number not in self._operations:
            f = self._codec.original_function(shown.f)
            self._operations[shown.number] = f, Snapshot(self._values(shown)), shown.crashed
        f, values, crashed = self._operations[shown.number]
        argument, result = values.copy()
        return Operation(f, argument, result, crashed)

    def _step(self, _context: None, state: int, operation: Any, successors: int) -> bool:
        self.step_error = None
        try:
            states = self._model.step(self._states[state].copy(), self._operation(operation))
            if not isinstance(states, (list, tuple, Set, Iterator)):
                raise TypeError(f"a step must return a list of states, or [] to refuse; not {states!r}")
            for successor in states:
                library().linsweep_add_successor(successors, self._number(successor))
        except BaseException as error:
            self.step_error = error
            self._guarded(self._add_note)(error, state, operation)
        return self.step_error is None

    def _add_note(self, error: BaseException, state: int, operation: Any) -> None:
        error.add_note(
            f"linsweep: in the step of {self._operation(operation)!r} from {self._states[state].copy()!r}"
        )

    def _guarded(self, function: Callable[..., int | None]) -> Callable[..., int | None]:
        def callback(*arguments: object) -> int | None:
            try:
                return function(*arguments)
            except BaseException as error:
                self.other_error = error
                return 0

        return callback

    def _only_reads(self, _context: None, operation: Any) -> bool:
        return bool(self._model.read_only(self._operation(operation)))

    def _key(self, _context: None, operation: Any) -> int:
        assert self._model.key
        shown = operation[0]  # it has no number here
        argument, result = self._values(shown)
        key = self._model.key(
            Operation(self._codec.original_function(shown.f), argument, result, shown.crashed)
        )
        return NATURALS + self._keys.number(key)

    def _describe_state(self, _context: None, state: int, buffer: int, size: int) -> None:
        _write(self._model.describe_state(self._states[state].copy()), buffer, size)

    def _describe_operation(self, _context: None, operation: Any, buffer: int, size: int) -> None:
        _write(self._model.describe_operation(self._operation(operation)), buffer, size)


def _write(text: str, buffer: int, size: int) -> None:
    whole_characters = text.encode(errors="backslashreplace")[: size - 1].decode(errors="ignore").encode()
    ctypes.memmove(buffer, whole_characters + b"\0", len(whole_characters) + 1)
