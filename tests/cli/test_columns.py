"""A pack that goes straight to the column kernels gives what its text gives by the general path."""

import json
import random
import unittest
from dataclasses import dataclass, replace
from pathlib import Path

from faults import disguised
from support import ProgramTest, outcomes, parse_lines, without_hints


@dataclass(frozen=True)
class Workload:
    histories: int = 120
    operations: int = 60
    clients: int = 4
    keys: int = 0
    form: str = "tuple"  # of keys; or "field", or "any" for each history to choose
    own_keys: bool = False  # no two histories share one
    values: int = 4  # 0: all distinct
    spell: str = "{}"
    crashes: float = 0.03
    stalls: float = 0  # the fraction of operations that stay open for hundreds of events
    nil_reads: float = 0  # the fraction of reads that return nil whatever the value
    nemesis: float = 0
    oddities: float = 0  # the fraction of histories with something that only the general path deals with
    initial: str = "nil"
    mutex: bool = False


class Simulation:
    """Clients of a real register or mutex, half of whose histories get one false result."""

    def __init__(self, workload, number):
        self.workload, self.number, self.random = workload, number, random.Random(number)
        self.form = self.random.choice(("tuple", "field", None)) if workload.form == "any" else workload.form
        self.states, self.lines, self.written = {}, [], 0
        self.false_at = self.random.randrange(2 * workload.operations)
        self.odd_at = (
            self.random.randrange(workload.operations) if self.random.random() < workload.oddities else None
        )

    def value(self):
        self.written += 1
        return self.workload.spell.format(
            self.random.randrange(self.workload.values) if self.workload.values else self.written
        )

    def record(self, process, kind, f, key, value):
        if key is not None and self.form:
            value = f"[{key} {value}]" if self.form == "tuple" else f"{value}, :key {key}"
        self.lines.append(
            f"{{:history {self.number}, :process {process}, :type :{kind}, :f :{f}, :value {value}}}"
        )

    def invoke(self, process):
        workload = self.workload
        key = (
            self.random.randrange(workload.keys) + workload.own_keys * 1000 * self.number
            if workload.keys and self.form
            else None
        )
        f = self.random.choice(("acquire", "release") if workload.mutex else ("read", "write", "cas"))
        old = self.states.get(key, workload.initial) if self.random.random() < 0.6 else self.value()
        new = self.value()
        argument = {"write": new, "cas": f"[{old} {new}]"}.get(f, "nil")
        self.record(process, "invoke", f, key, argument)
        wait = self.random.randrange(200, 400) if self.random.random() < workload.stalls else 0
        return {"f": f, "key": key, "old": old, "new": new, "value": argument, "wait": wait}

    def take_effect(self, operation, is_false):
        f, key = operation["f"], operation["key"]
        state = self.states.get(key, "nil" if self.workload.mutex else self.workload.initial)
        needed = {"cas": operation["old"], "acquire": "nil", "release": "held"}.get(f, state)
        operation["kind"] = "ok" if (needed == state) != (is_false and f != "read") else "fail"
        if f == "read":
            is_nil = self.random.random() < self.workload.nil_reads
            operation["value"] = "nil" if is_nil else self.value() if is_false else state
        elif needed == state:
            self.states[key] = {"acquire": "held", "release": "nil"}.get(f, operation["new"])

    def complete(self, process, operation, is_odd):
        if self.random.random() < self.workload.crashes:
            if self.random.random() < 0.5:
                self.record(process, "info", operation["f"], operation["key"], "nil")
            return False
        value = self.random.choice((self.value(), "[1 2 3]")) if is_odd else operation["value"]
        self.record(process, operation["kind"], operation["f"], operation["key"], value)
        return True

    def text(self):
        processes, open_operations, done = list(range(self.workload.clients)), {}, 0
        for _ in range(self.workload.operations * 3):
            if self.random.random() < self.workload.nemesis:
                self.lines += [f"{{:history {self.number}, :process :nemesis, :type :info, :f :kill}}", ""]
            client = self.random.randrange(self.workload.clients)
            operation = open_operations.get(client)
            if not operation:
                open_operations[client] = self.invoke(processes[client])
            elif "kind" not in operation:
                self.take_effect(operation, done == self.false_at)
            elif operation["wait"] > 0:
                operation["wait"] -= self.workload.clients
            else:
                if not self.complete(processes[client], open_operations.pop(client), done == self.odd_at):
                    processes[client] += self.workload.clients
                done += 1
        return "\n".join([*self.lines, ""])


PLAIN = Workload()
KEYED = Workload(histories=40, operations=300, clients=8, keys=7)
CASES = {  # a workload, options, and whether the column kernels should decide nearly everything
    "plain": (PLAIN, (), True),
    "many clients": (Workload(clients=11, crashes=0.01), (), True),
    "many crashes": (Workload(operations=100, crashes=0.25), (), False),
    "reads of nil": (Workload(nil_reads=0.03), (), True),
    "exact reads of nil": (Workload(nil_reads=0.02), ("--nil-reads", "exact"), True),
    "failed cas": (Workload(clients=8), ("--failed-cas", "observe"), True),
    "initial": (Workload(initial='"x"', nil_reads=0.02), ("--initial", '"x"'), True),
    "ten values": (Workload(values=10), (), True),
    "strings": (Workload(values=40, spell='"v{}"', operations=150), ("--failed-cas", "observe"), True),
    "distinct values": (Workload(values=0, spell="-{}", operations=300, crashes=0.005), (), True),
    "stalls and a nemesis": (
        Workload(operations=400, histories=40, stalls=0.01, nemesis=0.02, crashes=0.01),
        (),
        True,
    ),
    "mutex": (Workload(mutex=True), ("--model", "mutex"), True),
    "tuples": (replace(KEYED, nil_reads=0.02, nemesis=0.02), (), True),
    "fields": (replace(KEYED, form="field", values=30), (), True),
    "named keys": (KEYED, ("--keys", "tuple"), True),
    "keys ignored": (replace(KEYED, form="field", keys=1, clients=4, crashes=0.01), ("--keys", "none"), True),
    "keys of their own": (Workload(keys=3, own_keys=True), (), True),
    "keyed mutex": (replace(KEYED, mutex=True), ("--model", "mutex"), True),
    "mixed forms": (Workload(keys=3, form="any"), (), False),
    "oddities": (Workload(oddities=0.5), (), False),
    "odd tuples": (Workload(keys=2, oddities=0.5, operations=4), (), False),
    "wrong model": (PLAIN, ("--model", "register"), False),
}


class Columns(ProgramTest):
    def compare(self, device, environment=None, tunes=("",)):
        for name, (workload, options, fits) in CASES.items():
            Path("h.edn").write_text(
                "".join(Simulation(workload, i).text() for i in range(workload.histories))
            )
            self.linsweep("pack", "-o", "h.lsw", "h.edn", status=None)
            general = self.check("--json", *options, "--tune", "no-dense", "h.edn", status=None)
            if fits:
                self.assertEqual(
                    {result["verdict"] for result in parse_lines(general.stdout)}, {"valid", "invalid"}
                )
            for tune in tunes:
                with self.subTest(name, tune=tune):
                    how = ("check", "--json", "--stats", "--device", device, "--tune", tune, *options)
                    packed = self.linsweep(*how, "h.lsw", env=environment, status=general.returncode)
                    self.assertEqual(outcomes(packed.stdout), outcomes(general.stdout))
                    stats = json.loads(packed.stderr.splitlines()[-1])
                    if fits and not tune:
                        self.assertGreater(stats["settled"]["dense"], 0.9 * stats["objects"])

    def test_on_the_host(self):
        self.compare("host", tunes=("", "no-bitmap", "no-list"))

    def test_with_a_gpus_sizes(self):
        self.compare("gpu", disguised())

    def test_failures_are_placed_and_worded_as_from_text(self):
        workload = replace(KEYED, nemesis=0.02, crashes=0)
        Path("h.edn").write_text("".join(Simulation(workload, i).text() for i in range(workload.histories)))
        self.linsweep("pack", "-o", "h.lsw", "h.edn")
        for output in ("--json", "--verbose"):
            from_text, packed = (self.check(output, path, status=1).stdout for path in ("h.edn", "h.lsw"))
            self.assertEqual(without_hints(packed), without_hints(from_text))


if __name__ == "__main__":
    unittest.main()
