"""--model FILE.cl, with the example and with a substep model."""

import json
import unittest
from pathlib import Path

from support import CASES, ON_HOST, ROOT, ProgramTest, parse_lines

MODEL = ROOT / "examples" / "versioned_register.cl"
HISTORY = MODEL.with_suffix(".edn")

OWN_WR = """
#pragma linsweep operations wr
#pragma linsweep progress 1
#pragma linsweep initial nil
static StepResult model_step(Step step) {
    if (step.progress[0]++)
        return done_if(returned(step, 0, step.state[0]));
    step.state[0] = input(step, 0);
    return STEP_MORE;
}
"""


class UserModel(ProgramTest):
    def check_with(self, model, *arguments, **how):
        return self.linsweep("check", "--device", "cpu", "--model", model, *arguments, **how)

    def test_the_example_accepts_its_history_and_no_falsified_one(self):
        self.check_with(MODEL, "--verify", HISTORY)
        for true, false, line in [
            (":value false", ":value true", 7),  # both win
            (":value true", ":value false", 6),  # both lose
            ('[1 "green"]', '[1 "red"]', 11),  # the loser's value
            ('[2 "blue"]', '[3 "blue"]', 13),  # a version is skipped
        ]:
            with self.subTest(false):
                text = HISTORY.read_text().replace(true, false)
                run = self.check_with(MODEL, "--json", "-", input=text, status=1)
                self.assertGreaterEqual(json.loads(run.stdout)["invalid"][0]["line"], line)
        self.check_with(MODEL, "--initial", "[1 nil]", HISTORY, status=1)

    def test_a_substep_model_agrees_with_the_built_in_one(self):
        Path("wr.cl").write_text(OWN_WR)
        for condition in ("substep", "linearizable"):
            arguments = ("--json", "--condition", condition, *sorted(CASES.glob("wr-*")))
            own, built_in = (self.check_with(model, *arguments, status=1).stdout for model in ("wr.cl", "wr"))
            self.assertEqual(parse_lines(own), parse_lines(built_in))

    def test_mistakes_are_named(self):
        self.refused("OpenCL", *ON_HOST, "--model", MODEL, HISTORY)
        self.refused("absent.cl: No such file", "check", "--model", "absent.cl", HISTORY)
        self.assertIn(":enqueue", self.check_with(MODEL, CASES / "queue-h1.edn", status=3).stdout)
        source = MODEL.read_text()
        for right, wrong in (("version:long", "version:short"), ("bool is_current", "boolean is_current")):
            Path("mine.cl").write_text(source.replace(right, wrong))
            line = source[: source.index(right)].count("\n") + 1
            self.refused(f"mine.cl:{line}:", "check", "--device", "cpu", "--model", "mine.cl", HISTORY)


if __name__ == "__main__":
    unittest.main()
