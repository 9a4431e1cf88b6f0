"""The names that failures get where the model is the user's."""

import unittest
from pathlib import Path

from scripts import TriageTest, renumber

MODEL = "log"
START = "append 11 -> 0; append 12 -> 1; "
CASES = [
    ("append:repeated", START + "append 13 -> 1"),
    ("append:wrong-result", START + "append 13 -> 7"),
    ("tail:stale", START + "tail -> 1"),
    ("read:stale", START + "read 1 -> []"),
    ("read:wrong-result", START + "read 0 -> [12 11]"),
]


class Signatures(TriageTest):
    def test_a_shape_has_one_name_whatever_its_values(self):
        def revalue(script, offset):
            for value in ("11", "12", "13"):
                script = script.replace(value, renumber(value, offset))
            return script

        cases = [(kind, revalue(script, offset)) for offset in (0, 50, 70) for kind, script in CASES]
        found = self.findings("-m", MODEL, self.write(script for _, script in cases))
        self.assertEqual([finding["kind"] for finding in found.values()], [kind for kind, _ in cases])
        text = self.linsweep("triage", "-m", MODEL, "h.edn", status=1).stdout
        self.assertIn("read:stale: 3 failures; its result was right earlier", text)

    def test_a_model_that_has_been_edited_gives_no_kinds(self):
        model = Path("mine.cl")
        model.write_text((Path(__file__).parents[2] / "models/log.cl").read_text())
        self.linsweep("check", "-m", model, "-o", "r.jsonl", self.write([CASES[0][1]]), status=1)
        self.assertEqual(
            self.triage("r.jsonl")["append:repeated"]["command"].split()[2:4], ["--model", "mine.cl"]
        )
        model.write_text(model.read_text() + "\n")
        self.assertIn("mine.cl has changed", self.linsweep("triage", "r.jsonl", status=1).stderr)
        self.assertEqual(self.counts("r.jsonl"), {"unclassified": 1})


if __name__ == "__main__":
    unittest.main()
