"""Models that are written in Python."""

import dataclasses
from collections.abc import Callable, Collection, Iterable
from typing import Any


@dataclasses.dataclass(frozen=True, slots=True)
class Operation:
    """What a step is asked about. One that crashed has no output, and any result would do."""

    f: Any
    input: Any = None
    output: Any = None
    crashed: bool = False

    def __str__(self) -> str:
        text = str(self.f) if self.input is None else f"{self.f} {self.input!r}"
        is_news = self.output is not None and repr(self.output) != repr(self.input)
        return f"{text} -> {self.output!r}" if is_news else text


class Model:
    """A sequential specification.

    init: the first state of each object.
    step: returns or yields the states that an operation could leave, and none if it is not possible. It is
        asked once for each state and operation, on any thread, so it must depend on nothing else.
    read_only: the names of the operations that never change any state, or a test for them. It makes the
        search much faster.
    key: the object that an operation is on, in place of the records' "key". Each is checked alone.
    describe_state, describe_operation: texts for explanations.
    """

    def __init__(
        self,
        init: Any = None,
        step: Callable[[Any, Operation], Iterable[Any]] | None = None,
        *,
        read_only: Collection[Any] | Callable[[Operation], bool] = (),
        key: Callable[[Operation], Any] | None = None,
        describe_state: Callable[[Any], str] = repr,
        describe_operation: Callable[[Operation], str] = str,
        name: str = "in Python",
    ) -> None:
        if not callable(step):
            raise TypeError(
                "a Model needs a step: a function from a state and an operation to a list of states"
            )
        if isinstance(read_only, str):
            raise TypeError(f"read_only takes a collection of names, such as [{read_only!r}], or a function")
        self.init = init
        self.step = step
        self.read_only = read_only if callable(read_only) else lambda op: op.f in read_only
        self.key = key
        self.describe_state = describe_state
        self.describe_operation = describe_operation
        self.name = name
