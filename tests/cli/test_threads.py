"""However many threads share the work, and whatever they share it with, the results are those of one.

These are also the runs that ThreadSanitizer watches.
"""

import unittest

from faults import disguised
from support import ProgramTest, outcomes, without_hints


class Threads(ProgramTest):
    def compare(self, *arguments, devices=("host", "cpu", "gpu", "auto"), status=1):
        expected = outcomes(self.check("--json", "--jobs", 1, *arguments, status=status).stdout)
        for device in devices:
            with self.subTest(device):
                environment = disguised() if device in ("gpu", "auto") else None
                how = ("check", "--json", "--jobs", 5, "--device", device)
                run = self.linsweep(*how, *arguments, env=environment, status=status)
                self.assertEqual(outcomes(run.stdout), expected)

    def test_a_pack_and_a_text_in_many_batches(self):
        text = self.generate("h.edn", "histories", 1500, 100, 6, 0.03, 0.3, 1)
        self.linsweep("pack", "-o", "h.lsw", text)
        self.compare("--tune", "tiny", "h.lsw", text, "h.lsw", "h.lsw")

    def test_many_small_sweeps(self):
        self.linsweep("generate", "--histories", 1000, "--operations", 30, "--bug-rate", 0.3, "-o", "h.lsw")
        self.compare("--tune", "no-dense,no-monitors,only-sweeps", "h.lsw", devices=("gpu",))

    def test_the_rungs_and_rounds_of_hard_objects(self):
        keys = self.generate("keys.edn", "keys", 3, 150, 12, 0.05, 0.7, 1)
        self.compare("--tune", "no-dense,tiny,only-sweeps", keys, devices=("host", "gpu"))

    def test_sentences_and_counts_in_text(self):
        self.linsweep("generate", "--histories", 6000, "--bug-rate", 0.01, "-o", "h.lsw")
        one, many = (self.check("--jobs", jobs, "h.lsw", status=1) for jobs in (1, 5))
        self.assertEqual(without_hints(many.stdout), without_hints(one.stdout))
        invalid = self.check("--json", "h.lsw", status=1).stdout.count('"verdict":"invalid"')
        self.assertIn(
            f"6,000 histories, 600,000 operations: {6000 - invalid:,} valid, {invalid} invalid", many.stderr
        )


if __name__ == "__main__":
    unittest.main()
