"""The benchmarks' workloads: their verdicts are known from how they are made."""

import hashlib
import json
import unittest
from pathlib import Path

from support import ProgramTest

FAILING_KEYS = {
    "20 1000 10 0.05 0.5 1": {7, 8, 10, 11, 13, 18},  # crashes
    "20 1000 10 0.2 0.5 1": {2, 4, 9, 14, 15, 17},  # storm
    "1 9000 10 0.5 0 1": set(),  # pileup
    "2 400 128 0 0 1": set(),  # doorway
}


class Workloads(ProgramTest):
    def assert_failing(self, expected, *shape):
        path = self.generate("workload.edn", *shape)
        for device in ("host", "cpu"):
            with self.subTest(shape=shape, device=device):
                run = self.linsweep("check", "--json", "--device", device, path, status=int(bool(expected)))
                result = json.loads(run.stdout)
                self.assertNotIn("unknown", result)
                self.assertEqual({int(finding["key"]) for finding in result.get("invalid", [])}, expected)

    def test_the_generator_has_not_changed(self):
        text = Path(self.generate("workload.edn", "histories", 50, 100, 5, 0.05, 0.5, 1)).read_bytes()
        self.assertEqual(hashlib.sha256(text).hexdigest()[:16], "75d836e82afd33e9")

    def test_hard_classes(self):
        for shape, keys in FAILING_KEYS.items():
            self.assert_failing(keys, "keys", *shape.split())

    def test_a_crashed_write_lands_only_once_among_hundreds(self):
        shape = ("keys", 2, 3000, 10, 0.2, 1, 1)
        self.assert_failing({0, 1}, "-p", "twice", *shape)
        self.assert_failing(set(), "-p", "twins", *shape)

    def test_many_values(self):
        for values in (10, 1000, "distinct"):
            for bug_rate, keys in ((0, set()), (1, {0, 1})):
                self.assert_failing(keys, "-v", values, "-p", "stale", "keys", 2, 1000, 10, 0.05, bug_rate, 1)

    def test_readers_that_disagree_are_found_among_hundreds_of_operations(self):
        """Each process alone makes sense, and the whole search is out of reach."""
        shape = ("--histories", 1, "--operations", 200, "--clients", 5, "--bug-rate", 0, "--crash-rate", 0)
        background = self.linsweep("generate", *shape).stdout
        for seen, status in (((98, 99), 0), ((99, 98), 1)):
            plot = [(0, "write", 98), (1, "write", 99), (2, "read", 98), (2, "read", 99)]
            plot += [(3, "read", value) for value in seen]
            events = (
                f"{{:history 0, :type :{kind}, :process {process}, :f :{f}, :value {value}}}\n"
                for process, f, value in plot
                for kind in ("invoke", "ok")
            )
            Path("h.edn").write_text(background + "".join(events))
            for device in ("host", "cpu"):
                with self.subTest(seen=seen, device=device):
                    options = ("--condition", "sequential", "--device", device)
                    self.linsweep("check", *options, "h.edn", status=status)


if __name__ == "__main__":
    unittest.main()
