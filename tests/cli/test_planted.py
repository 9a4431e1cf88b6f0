"""generate --plant: every history that is said to have a bug is invalid, and no other."""

import hashlib
import re
import unittest
from collections import Counter
from pathlib import Path

from support import ProgramTest, parse_lines

RELEASED_MODELS = [
    "register",
    "cas-register",
    "mutex",
    "counter",
    "kv",
    "set",
    "fifo-queue",
    "unordered-queue",
    "priority-queue",
    "stack",
    "multi-register",
    "wr",
    "wrr",
    "exchanger",
    "concurrent-queue",
    "snapshot-isolation",
]


class Planted(ProgramTest):
    def models(self):
        return [model["name"] for model in parse_lines(self.linsweep("models", "--json").stdout)]

    def kinds_of(self, model):
        message = self.linsweep("generate", "-m", model, "--plant", "?", status=3).stderr
        return re.search(r"--plant takes (.*), or any; not '\?'", message)[1].split(", ")

    def plant(self, model, kinds="any", output="h.lsw", **shape):
        """Returns the kind of each history that has a bug."""
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in ({"bug_rate": 1} | shape).items()]
        report = self.linsweep("generate", "-m", model, "--plant", kinds, "-v", *flags, "-o", output).stderr
        planted = {int(history): kind for history, kind in re.findall(r"history (\d+) has (\S+)", report)}
        counts = {kind: int(count) for count, kind in re.findall(r"[:,] (\d+) ([a-z-]+)", report)}
        self.assertEqual(counts, Counter(planted.values()))
        return planted

    def verdicts(self, model, *flags, path="h.lsw"):
        run = self.check("-m", model, "--json", *flags, path, status=None)
        return [result["verdict"] for result in parse_lines(run.stdout)]

    def test_a_plain_search_confirms_every_kind(self):
        for model in self.models():
            self.assertGreater(len(self.kinds_of(model)), 1)
            for kind in self.kinds_of(model):
                for operations, crash_rate in ((4, 0), (10, 0.3), (8, 1)):
                    with self.subTest(model=model, kind=kind, crash_rate=crash_rate):
                        planted = self.plant(
                            model, kind, histories=20, operations=operations, crash_rate=crash_rate
                        )
                        self.assertEqual(planted, dict.fromkeys(range(20), kind))
                        run = self.check("-m", model, "--verify", "--json", "--stats", "h.lsw", status=1)
                        self.assertEqual(parse_lines(run.stderr.splitlines()[-1])[0]["confirmed"], 20)

    def test_only_the_histories_that_are_named_are_invalid(self):
        for model in self.models():
            with self.subTest(model):
                planted = self.plant(
                    model, histories=120, operations=60, clients=3, crash_rate=0.03, bug_rate=0.5
                )
                self.assertEqual(set(planted.values()), set(self.kinds_of(model)))
                expected = ["invalid" if history in planted else "valid" for history in range(120)]
                self.assertEqual(self.verdicts(model), expected)

    def test_fifty_clients_excuse_none(self):
        for model in self.models():
            for crash_rate in (0, 0.2):
                with self.subTest(model=model, crash_rate=crash_rate):
                    self.plant(model, histories=12, clients=50, crash_rate=crash_rate)
                    self.assertEqual(self.verdicts(model), ["invalid"] * 12)

    def test_the_rest_of_a_history_is_correct(self):
        """With one client and one of its operations counted as crashed, the bug is gone."""
        for model in set(self.models()) - {"mutex"}:
            for kind in set(self.kinds_of(model)) - ({"duplicate"} if model == "counter" else set()):
                with self.subTest(model=model, kind=kind):
                    self.plant(model, kind, "h.edn", histories=1, operations=40, clients=1)
                    lines = Path("h.edn").read_text().splitlines(keepends=True)
                    variants = [
                        line.replace(":history 0", f":history {crashed}")
                        if index != crashed
                        else re.sub(r":history 0, :type :\w+", f":history {crashed}, :type :info", line)
                        for crashed in range(1, len(lines), 2)
                        for index, line in enumerate(lines)
                    ]
                    Path("h.edn").write_text("".join(variants))
                    self.assertIn("valid", self.verdicts(model, path="h.edn"))

    def test_several_kinds_by_name(self):
        planted = self.plant("stack", "reordered,duplicate", histories=30)
        self.assertEqual(set(planted.values()), {"reordered", "duplicate"})
        self.assertEqual(self.plant("stack", "duplicate,reordered,duplicate", histories=30), planted)

    def test_mistakes_are_refused(self):
        for kinds in ("stale-read", "", "two-holders,", "two"):
            self.refused(
                "takes two-holders, extra-release, or any", "generate", "-m", "mutex", "--plant", kinds
            )
        self.refused("at least 4", "generate", "--plant", "any", "--operations", 3)

    def test_without_it_the_histories_are_as_released(self):
        shape = ("--histories", 20, "--crash-rate", 0.1, "--bug-rate", 0.5)
        text = "".join(self.linsweep("generate", "-m", model, *shape).stdout for model in RELEASED_MODELS)
        self.assertEqual(hashlib.sha256(text.encode()).hexdigest()[:16], "ca2a08d8ef1c4641")


if __name__ == "__main__":
    unittest.main()
