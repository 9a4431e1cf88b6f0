"""A mistake in a .cl model is an error that names the operation and the cause. Compiling is slow, so one
model makes them all."""

import re
import unittest
from pathlib import Path

from support import ProgramTest, operations, parse_lines

MODEL = """
#pragma linsweep operations poke peek note local table pointer field spin jump fall truth divide number
#pragma linsweep operations flat refuse full choose set sneak keep dither bump
#pragma linsweep read-only sneak keep dither
#pragma linsweep state 4
#pragma linsweep progress 2
#pragma linsweep loop-turns 100000
#define AT(array, i) array[i]
#define MODEL_CHOICES(step) (step.action.f == OP_CHOOSE ? input(step, 0) : 1)
typedef struct { Word count, items[2], last; } Layout;
constant Word table[] = {1, 2, 3};
static void put(global Word *words, Word i) { *(words + i) = 7; }
static Word sum(const Word *words, Word n) { Word total; while (n--) total += *words++; return total; }
static Word sign(int n) { if (n > 0) return 1; if (n < 0) return -1; }
static StepResult model_step(Step step) {
    global Word *s = step.state;
    Word n = step.action.f == OP_NUMBER ? 0 : input(step, 0), few[3] = {1, 1, 1};
    switch (step.action.f) {
    case OP_POKE: put(s, n); break;
    case OP_PEEK: return done_if(returned(step, 0, AT(s, (int)n)));
    case OP_NOTE: step.progress[n]++; break;
    case OP_LOCAL: few[n] = 0; break;
    case OP_TABLE: return done_if(returned(step, 0, table[n]));
    case OP_POINTER: return done_if(returned(step, 0, sum(few, n)));
    case OP_FIELD: ((global Layout *)s)->items[n] = 1; break;
    case OP_SPIN: for (Word i = 0; i != n; i += 2) s[0]++; break;
    case OP_JUMP: again: if (n) goto again; break;
    case OP_FALL: s[0] = sign(n); break;
    case OP_TRUTH: return n;
    case OP_DIVIDE: s[0] = 6 / n; break;
    case OP_NUMBER: s[0] = integer_of(input_value(step)); break;
    case OP_FLAT: return done_if(returned(step, 1, 0));
    case OP_REFUSE: return n ? model_error("no \\"such\\" " "thing") : STEP_DONE;
    case OP_FULL: return n ? model_limit("it is full") : STEP_DONE;
    case OP_SET: case OP_SNEAK: if (s[0] != n) s[0] = n; break;
    case OP_KEEP: s[0] += n; s[0] -= 1; break;
    case OP_DITHER: return n ? STEP_MORE : STEP_DONE;
    case OP_BUMP: atomic_inc(&s[n]); break;
    }
    return STEP_DONE;
}
"""

# The operation, an input and an output that are fine, an input that is not, the cause, and what is to blame.
MISTAKES = [
    ("poke", 3, 0, 4, "writes state[4], but the state has 4 words", "void put"),
    ("poke", 0, 0, ":a", "that index is the word for :a, which is not a number", "void put"),
    ("peek", 3, 0, -1, "reads state[-1]", "OP_PEEK"),
    ("peek", 0, 0, 2000000000, "reads state[2000000000]", "OP_PEEK"),
    ("note", 1, 0, 2, "writes progress[2], but the progress has 2 words", "OP_NOTE"),
    ("local", 2, 0, 3, "uses the index 3, which is outside its array", "OP_LOCAL"),
    ("table", 2, 3, "nil", "that index is the word for nil", "OP_TABLE"),
    ("pointer", 3, 3, 4, "follows a pointer beyond the variable", "Word sum"),
    ("field", 1, 0, 2, "uses the index 2", "OP_FIELD"),
    ("spin", 1000, 0, 1, "endless loop", "OP_SPIN"),
    ("jump", 0, 0, 1, "endless loop", "OP_JUMP"),
    ("fall", -1, 0, 0, "without a return", "Word sign"),
    ("truth", 2, 0, 7, "returns 7 from model_step", None),
    ("divide", 2, 0, 0, "divides by zero", "OP_DIVIDE"),
    ("number", 2**40, 0, '"7"', 'takes "7" for an integer', "case OP_NUMBER"),
    ("refuse", 0, 0, 1, 'cannot be checked: no "such" thing', "OP_REFUSE"),
    ("choose", 2, 0, -1, "has 4294967295 choices", None),
    ("sneak", 0, 0, 1, "changes the state, but is declared read-only", "OP_SNEAK"),
    ("keep", 1, 0, 2, "changes the state, but is declared read-only", "OP_KEEP"),
    ("dither", 0, 0, 1, "returns STEP_MORE, but is declared read-only", None),
    ("bump", 3, 0, 4, "writes state[4]", "OP_BUMP"),
]


def place_of(text):
    return f"(mine.cl:{MODEL[: MODEL.index(text)].count(chr(10)) + 1})" if text else "(mine.cl)"


class ModelMistakes(ProgramTest):
    def run_on(self, text, *flags, status=None):
        Path("mine.cl").write_text(MODEL)
        Path("h.edn").write_text(text)
        return self.linsweep(
            "check", "--device", "cpu", "-j", 1, "-m", "mine.cl", *flags, "h.edn", status=status
        )

    def results(self, text, *flags):
        return parse_lines(self.run_on(text, "--json", *flags).stdout)

    def test_each_is_an_error_of_its_own_history(self):
        text = "".join(
            operations(2 * i, (f, right, str(output)))
            + operations(2 * i + 1, (f, right, str(output)), (f, wrong, str(output)))
            for i, (f, right, output, wrong, *_) in enumerate(MISTAKES)
        )
        for flags in (
            (),
            ("--verify", "--tune", "no-eager"),
            ("--condition", "sequential"),
            ("--tune", "group"),
        ):
            results = self.results(text, *flags)
            for i, (f, _, _, _, cause, culprit) in enumerate(MISTAKES):
                with self.subTest(flags=flags, f=f, cause=cause):
                    self.assertEqual(results[2 * i]["verdict"], "valid")
                    error = results[2 * i + 1]["error"]
                    self.assertEqual(error["line"], 6 * i + 5)
                    for part in (f"the step of :{f} ", cause, place_of(culprit)):
                        self.assertIn(part, error["message"])

    def test_the_line_is_that_of_the_operation_which_was_running(self):
        same = ("sneak", 0, "0")
        text = operations(0, same, same, ("set", 1, "0"), same, same)
        self.assertEqual(self.results(text)[0]["error"]["line"], 7)

    def test_a_false_read_that_the_search_would_miss_is_no_verdict(self):
        crashed = operations(0, ("sneak", 1, None), ("peek", 0, "1"))
        # The search takes :sneak at once, where it changes nothing, but it has to come after :set.
        call, completion = (
            operations(1, ("sneak", 0, "0")).replace(":process 0", ":process 9").splitlines(True)
        )
        late = call + operations(1, ("set", 1, "0")) + completion + operations(1, ("peek", 0, "0"))
        for flags in ((), ("--condition", "linearizable"), ("--trace",)):
            for result in self.results(crashed + late, *flags):
                self.assertIn("declared read-only", result["error"]["message"])
        self.assertEqual(self.results(crashed, "--condition", "sequential")[0]["verdict"], "error")

    def test_a_limit_says_which_and_where(self):
        text = operations(0, ("set", 0, "0"), ("flat", 0, "[1 4294967296]")) + operations(1, ("full", 1, "0"))
        text += operations(2, ("flat", 0, "[4294967296 0]"))  # which the step never reads
        wide, full, unread = self.results(text)
        for result, line, words in ((wide, 4, "the integer 4294967296"), (full, 5, "it is full")):
            (finding,) = result["unknown"]
            self.assertEqual((finding["reason"], finding["line"]), ("limit", line))
            self.assertIn(words, finding["limit"])
        self.assertEqual(unread["verdict"], "valid")
        self.assertRegex(self.run_on(text, status=2).stdout, "passed a limit at line 5.*it is full")

    def test_a_trace_lists_the_steps_up_to_the_mistake(self):
        text = operations(0, ("set", '"\\u001b<b>"', "0"), ("poke", 9, "0"))
        run = self.run_on(text, "--trace", status=3)
        steps = re.findall(r"line (\d): :(\w+) .* in \[(.*?)\] (\w+)", run.stderr)
        self.assertEqual(
            [(line, f, end) for line, f, _, end in steps], [("1", "set", "leaves"), ("3", "poke", "FAILS")]
        )
        self.assertEqual(steps[0][2], "0 0 0 0")
        self.assertNotIn("\x1b", run.stderr)

    def test_a_trace_finds_a_false_read_in_a_valid_history(self):
        call, completion = (
            operations(0, ("sneak", 0, "0")).replace(":process 0", ":process 9").splitlines(True)
        )
        text = call + operations(0, ("set", 1, "0")) + completion
        self.run_on(text, status=0)
        self.assertIn("declared read-only", self.run_on(text, "--trace", status=3).stdout)

    def test_a_trace_that_cannot_try_every_order_is_no_pass(self):
        text = operations(0, *[("set", i, None) for i in range(40)], *[("poke", 1, "0")] * 40)
        self.assertEqual(self.results(text)[0]["verdict"], "valid")
        self.assertIn("--trace", self.results(text, "--trace", "--memory", "16M")[0]["unknown"][0]["limit"])


if __name__ == "__main__":
    unittest.main()
