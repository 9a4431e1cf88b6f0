"""Hypothesis searches the interleavings of a ticket dispenser, and linsweep judges each one.

Each client is a generator that yields wherever another could run. Hypothesis picks the schedule, and shrinks
it if the history fails. Run this file to see it find the race in the dispenser that has no lock.
"""

from collections.abc import Generator
from typing import Any

import linsweep
from hypothesis import given, settings
from hypothesis import strategies as st

CLIENTS = 3
Steps = Generator[None, None, int]


class Dispenser:
    def __init__(self, has_lock: bool) -> None:
        self.has_lock = has_lock
        self.is_locked = False
        self.next_ticket = 0

    def take(self) -> Steps:
        while self.is_locked:
            yield
        self.is_locked = self.has_lock
        ticket = self.next_ticket
        yield
        self.next_ticket = ticket + 1
        self.is_locked = False
        return ticket


def step(next_ticket: int, op: linsweep.Operation) -> list[int]:
    return [next_ticket + 1] if op.crashed or op.output == next_ticket else []


TICKETS = linsweep.Model(init=0, step=step)


def run(dispenser: Dispenser, schedule: list[int]) -> list[dict[str, Any]]:
    """An operation that is still open at the end counts as crashed."""
    history: list[dict[str, Any]] = []
    running: dict[int, Steps] = {}
    for client in schedule:
        if client not in running:
            running[client] = dispenser.take()
            history.append({"process": client, "type": "invoke", "f": "take"})
        try:
            next(running[client])
        except StopIteration as done:
            del running[client]
            history.append({"process": client, "type": "ok", "f": "take", "value": done.value})
    return history


@settings(deadline=None, database=None, derandomize=True)
@given(schedule=st.lists(st.integers(0, CLIENTS - 1), max_size=40))
def is_linearizable(has_lock: bool, schedule: list[int]) -> None:
    result = linsweep.check(run(Dispenser(has_lock), schedule), model=TICKETS)
    assert result, result.explain()


if __name__ == "__main__":
    is_linearizable(has_lock=True)
    print("With its lock, the dispenser passes. Without it:\n")
    try:
        is_linearizable(has_lock=False)
    except AssertionError as failure:
        print(failure, *failure.__notes__, sep="\n")
