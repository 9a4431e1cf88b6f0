"""Histories for the models of models/, from simulated systems, and an exhaustive checker for small ones.

Neither shares anything with the product. As a program, it prints one history as EDN:

    shipped_histories.py MODEL [--seed N] [--operations N] [--clients N] [--crash-rate SHARE] [--bug]
"""

import argparse
import functools
import random
from dataclasses import dataclass
from typing import Any

NEVER = 10**9


class Keyword(str):
    pass


@dataclass
class Operation:
    process: int
    f: str
    input: Any
    call: int
    output: Any = None
    outcome: str = "ok"
    end: int = NEVER


def edn(value):
    if value is None or isinstance(value, bool):
        return {None: "nil", True: "true", False: "false"}[value]
    if isinstance(value, str):
        return f":{value}" if isinstance(value, Keyword) else f'"{value}"'
    if isinstance(value, dict):
        return "{" + ", ".join(f"{edn(key)} {edn(item)}" for key, item in value.items()) + "}"
    return "[" + " ".join(map(edn, value)) + "]" if isinstance(value, list | tuple) else str(value)


def fields(**named):
    return {Keyword(name): value for name, value in named.items()}


FAILS = object()

# A system has `invoke`, to pick a client's next operation, and `apply`, which returns its result or FAILS.
# `falsify` returns a result that is most likely wrong, or None if it cannot for this operation. `successors`
# is the specification, from `start`: the states that an operation, crashed or not, could leave.


class EtcdRegister:
    model, start = "versioned-register", (0, None)

    def __init__(self, rng):
        self.rng, self.version, self.value = rng, 0, None

    def invoke(self, _client):
        old, new = self.rng.randrange(3), self.rng.randrange(3)
        return self.rng.choice([("read", [None, None]), ("write", [None, new]), ("cas", [None, [old, new]])])

    def apply(self, _client, f, argument):
        if f == "read":
            return [self.version, self.value]
        if f == "cas" and argument[1][0] != self.value:
            return FAILS
        self.version, self.value = self.version + 1, argument[1][1] if f == "cas" else argument[1]
        return [self.version, argument[1]]

    def falsify(self, op):
        version, value = op.output
        if op.f == "read" and self.rng.random() < 0.5:
            return [version, ((value or 0) + 1) % 3]
        return [max(version - self.rng.randint(1, 4), 0), value]

    @staticmethod
    def successors(state, op):
        if op.f == "read":
            return [state] if op.outcome == "info" or tuple(op.output) == state else []
        old, new = op.input[1] if op.f == "cas" else (state[1], op.input[1])
        possible = old == state[1] and (op.outcome == "info" or op.output[0] == state[0] + 1)
        return [(state[0] + 1, new)] if possible else []


class VersionedPut:
    model, start = "versioned-register", (0, None)

    def __init__(self, rng):
        self.rng, self.state = rng, self.start

    def invoke(self, _client):
        put = ("put", [self.state[0], f"v{self.rng.randrange(1000)}"])
        return put if self.rng.random() < 0.6 else ("get", None)

    def apply(self, _client, f, argument):
        if f == "get":
            return list(self.state)
        if argument[0] != self.state[0]:
            return "ErrVersion"
        self.state = (argument[0] + 1, argument[1])
        return "OK"

    def falsify(self, op):
        if op.f == "get":
            return [op.output[0] + self.rng.choice([-1, 1]), op.output[1]]
        return "OK" if op.output == "ErrVersion" else "ErrVersion"

    @staticmethod
    def successors(state, op):
        if op.f == "get":
            return [state] if op.outcome == "info" or tuple(op.output) == state else []
        current = op.input[0] == state[0]
        after = (state[0] + 1, op.input[1]) if current else state
        return [after] if op.outcome == "info" or op.output == ("OK" if current else "ErrVersion") else []


class FencedLock:
    model, start = "fenced-lock", (None, 0, 0, 0)
    CLIENTS = tuple(f"n{i}" for i in range(10))

    def __init__(self, rng):
        self.rng, self.owner, self.holds, self.fence, self.requests = rng, None, 0, 2**32, 0

    def invoke(self, client):
        self.requests += 1
        releases = self.rng.random() < (0.7 if client == self.owner else 0.05)
        return "release" if releases else "acquire", f"u{self.requests}"

    def apply(self, client, f, argument):
        if (self.holds and client != self.owner) or self.holds == (2 if f == "acquire" else 0):
            return FAILS
        self.fence += 0 if self.holds else self.rng.randint(1, 3)
        self.holds += 1 if f == "acquire" else -1
        self.owner = client if self.holds else None
        return fields(client=f"n{client}", fence=self.fence if f == "acquire" else 0, uid=argument)

    def falsify(self, op):
        if op.f == "acquire":
            return op.output | fields(fence=op.output["fence"] - self.rng.randint(1, 9))
        return op.output | fields(client=f"n{(int(op.output['client'][1:]) + 1) % 3}")

    @classmethod
    def successors(cls, state, op):
        owner, holds, fence, highest = state
        crashed = op.outcome == "info"
        clients = [
            each for each in (cls.CLIENTS if crashed else [op.output["client"]]) if owner in (None, each)
        ]
        if op.f == "release":
            return [
                (owner, 1, fence, highest) if holds == 2 else (None, 0, 0, highest) for _ in clients if holds
            ]
        got = fence if crashed else op.output["fence"]
        possible = holds < 2 and (got == fence if fence or crashed else got > highest)
        return [(client, holds + 1, got, max(got, highest)) for client in clients if possible]


class Log:
    model, start = "log", ()

    def __init__(self, rng):
        self.rng, self.entries, self.values = rng, [], 0

    def invoke(self, _client):
        self.values += 1
        read = ("read", max(len(self.entries) - self.rng.randrange(8), 0))
        return self.rng.choices([("append", self.values), read, ("tail", None)], [5, 4, 1])[0]

    def apply(self, _client, f, argument):
        if f == "append":
            self.entries.append(argument)
        return self.entries[argument : argument + 5] if f == "read" else len(self.entries) - (f == "append")

    def falsify(self, op):
        if op.f != "read":
            return op.output + self.rng.choice([-2, -1, 1])
        return self.rng.choice([op.output[::-1], op.output[1:], []])

    @staticmethod
    def successors(state, op):
        after = (*state, op.input) if op.f == "append" else state
        if op.outcome == "info" or op.f != "read":
            return [after] if op.outcome == "info" or op.output == len(state) else []
        rest = list(state[op.input :])
        return [state] if op.output == rest[: max(len(op.output), 1)] else []


class Bank:
    """The model infers the first balances unless it is given them, so `start` needs `--initial INITIAL`."""

    model, start = "bank", (10, 10, 10, 10, 10)
    INITIAL = edn(start)

    def __init__(self, rng):
        self.rng, self.balances = rng, list(self.start)

    def invoke(self, _client):
        source, target = self.rng.sample(range(len(self.start)), 2)
        transfer = fields(**{"from": source, "to": target, "amount": self.rng.randint(1, 8)})
        return self.rng.choice([("read", None), ("transfer", transfer)])

    def apply(self, _client, f, argument):
        if f == "read":
            return dict(enumerate(self.balances))
        if self.balances[argument["from"]] < argument["amount"]:
            return FAILS
        self.balances[argument["from"]] -= argument["amount"]
        self.balances[argument["to"]] += argument["amount"]
        return argument

    def falsify(self, op):
        if op.f != "read":
            return None
        (source, target), amount = self.rng.sample(range(len(self.start)), 2), self.rng.randint(1, 8)
        return op.output | {source: op.output[source] - amount, target: op.output[target] + amount}

    @staticmethod
    def successors(state, op):
        if op.f == "read":
            return [state] if op.outcome == "info" or tuple(op.output.values()) == state else []
        change = {op.input["from"]: -op.input["amount"], op.input["to"]: op.input["amount"]}
        after = tuple(balance + change.get(account, 0) for account, balance in enumerate(state))
        return [after] if min(after) >= 0 else []


SYSTEMS = {
    "versioned-register": EtcdRegister,
    "versioned-put": VersionedPut,
    "fenced-lock": FencedLock,
    "log": Log,
    "bank": Bank,
}


def plant_bug(rng, system, history):
    """Falsifies one result, in the later half if it can. Overlap or a crash may still excuse that."""
    completed = [op for op in history if op.outcome == "ok"]
    earlier, later = completed[: len(completed) // 2], completed[len(completed) // 2 :]
    for op in rng.sample(later, len(later)) + earlier:
        if (false := system.falsify(op)) not in (None, op.output):
            op.output = false
            return


def simulate(name, seed=1, operations=1000, clients=5, crash_rate=0.0, bug=False):
    """A list of operations. Half of those that crash take effect, and their clients get new processes."""
    rng = random.Random(seed)
    system = SYSTEMS[name](rng)
    history, working, applied, processes, now = [], {}, set(), list(range(clients)), 0
    while len(history) < operations or working:
        client, now = rng.randrange(clients), now + 1
        op = working.get(client)
        if not op and len(history) < operations:
            working[client] = Operation(processes[client], *system.invoke(client), now)
            history.append(working[client])
        elif op and client not in applied:
            applied.add(client)
            op.outcome = "info" if rng.random() < crash_rate else "ok"
            result = (
                system.apply(client, op.f, op.input) if op.outcome == "ok" or rng.random() < 0.5 else None
            )
            if op.outcome == "ok":
                op.outcome, op.output = ("fail", None) if result is FAILS else ("ok", result)
        elif op:
            op.end = now
            processes[client] += clients * (op.outcome == "info")
            applied.remove(client)
            del working[client]
    if bug:
        plant_bug(rng, system, history)
    return history


def as_edn(history, name=None):
    events = [(op.call, op, "invoke", op.input) for op in history]
    events += [(op.end, op, op.outcome, op.output if op.outcome == "ok" else op.input) for op in history]
    named = {} if name is None else fields(history=name)
    return "".join(
        edn(named | fields(process=op.process, type=Keyword(kind), f=Keyword(op.f), value=value)) + "\n"
        for _, op, kind, value in sorted(events, key=lambda event: event[0])
    )


def is_linearizable(name, history):
    """Tries every order."""
    ops = [op for op in history if op.outcome != "fail"]

    @functools.cache
    def can_finish(left, state):
        due = min((ops[i].end for i in left if ops[i].outcome == "ok"), default=NEVER)
        return due == NEVER or any(
            can_finish(left - {i}, after)
            for i in left
            if ops[i].call < due
            for after in SYSTEMS[name].successors(state, ops[i])
        )

    return can_finish(frozenset(range(len(ops))), SYSTEMS[name].start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("name", choices=SYSTEMS)
    for option, default in (("seed", 1), ("operations", 1000), ("clients", 5), ("crash-rate", 0.0)):
        parser.add_argument(f"--{option}", type=type(default), default=default)
    parser.add_argument("--bug", action="store_true")
    print(as_edn(simulate(**vars(parser.parse_args()))), end="")
