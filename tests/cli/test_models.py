"""What the built-in models take, what they refuse, and which of them fit a history."""

import json
import unittest
from pathlib import Path

from reading import ReadingTest, calls, intervals
from support import parse_lines

ADDERS = {"fifo-queue": "enqueue", "unordered-queue": "enqueue", "priority-queue": "enqueue"}
ADDERS |= {"concurrent-queue": "enqueue", "stack": "push"}
REMOVERS = {"enqueue": "dequeue", "push": "pop"}


class Containers(ReadingTest):
    def test_nil_is_no_item(self):
        for model, add in ADDERS.items():
            with self.subTest(model):
                nil = calls((add, "nil"))
                for text in (nil, nil.replace(":ok", ":info"), intervals((add, None))):
                    self.assert_error(text, f":{add} adds nil.*empty", "-m", model)
                self.assert_read(calls((add, 1)) + nil.replace(":ok", ":fail"), "valid", 1, "-m", model)
        self.assert_error(calls(("enqueue-bulk", "[1 nil]")), "adds nil", "-m", "concurrent-queue")
        self.refused("no nil in it", "check", "-m", "stack", "--initial", "[1 nil]", "h.edn")

    def test_a_completion_need_not_repeat_the_item(self):
        for model, add in ADDERS.items():
            with self.subTest(model):
                added = calls((add, 5, "nil"))
                self.assert_read(
                    added + calls((REMOVERS[add], "nil", 5)), "valid", 1, "-m", model, "--verify"
                )
                self.assert_read(added + calls((REMOVERS[add], "nil")), "invalid", [None], "-m", model)
                self.assertIn(f"{add} 5", self.linsweep("explain", "-m", model, "h.edn", status=1).stdout)

    def test_duplicates_in_a_read_of_a_set_are_counted(self):
        reads = [("read", "nil", result) for result in ("[3 4 3]", "[4 3]", "[3 4 3]", "[4 4 3]")]
        result = self.result(calls(("add", 3), ("add", 4), *reads), "-m", "set")
        self.assertEqual(result["verdict"], "valid")
        self.assertRegex(" ".join(result["warnings"]), "^3 reads .* more than once")


class Transactions(ReadingTest):
    def history(self, write, read, seen, wrap="{}"):
        steps = ("[[:w 0 4] [:w 2 1]]", "[[:r 0 nil] [:r 2 nil]]", f"[[:r 0 4] [:r 2 {seen}]]")
        written, asked, result = (wrap.format(value) for value in steps)
        return calls((write, written), (read, asked, result))

    def test_they_may_have_any_name(self):
        for model in ("multi-register", "snapshot-isolation"):
            for names in (("write", "read"), ("w", "r"), ("txn", "read-init")):
                for wrap, key in (("{}", None), ("[7 {}]", "7")):
                    self.assert_read(self.history(*names, 1, wrap), "valid", 1, "-m", model)
                    self.assert_read(self.history(*names, 2, wrap), "invalid", [key], "-m", model)

    def test_a_crashed_read_needs_no_steps(self):
        history = self.history("write", "read", 1)
        self.assert_read(
            history + calls(("read", "nil")).replace(":ok", ":info"), "valid", 1, "-m", "multi-register"
        )
        crashed_write = calls(("write", "nil")).replace(":ok", ":info")
        self.assert_error(history + crashed_write, "must be a vector", "-m", "multi-register")

    def test_steps_may_be_named_by_strings_in_any_case(self):
        written = [("write", [["W", "x", value]]) for value in (1, 2)]
        self.assert_read(
            intervals(*written, ("read", [["Read", "x", 2]])), "valid", 1, "-m", "multi-register"
        )
        Path("stale.jsonl").write_text(intervals(*written, ("read", [["R", "x", 1]])))
        self.assertIn("overwritten", self.check("-m", "multi-register", "stale.jsonl", status=1).stdout)

    def test_a_register_says_that_its_values_look_like_them(self):
        by_accident = calls(("write", "[[:w 0 4]]"), ("read", "nil", "[[:w 0 4]]"))
        two_steps = calls(("read", "[[:r 0 nil] [:r 2 nil]]", "[[:r 0 nil] [:r 2 1]]"))
        for text in (
            by_accident,
            two_steps,
            self.history("write", "read", 1),
            self.history("write", "read", 1, "[7 {}]"),
        ):
            for options in ((), ("--keys", "none"), ("--condition", "sequential")):
                self.assertIn("--model multi-register", " ".join(self.result(text, *options)["warnings"]))
        self.assert_read(calls(("write", "[[:x 0 4]]"), ("read", "nil", "[[:x 0 4]]")), "valid", 1)


class Fit(ReadingTest):
    ONE = {
        "register": [("write", 1), ("read", "nil", 1)],
        "cas-register": [("write", 1), ("cas", "[1 2]")],
        "mutex": [("acquire", "nil"), ("release", "nil")],
        "counter": [("add", 2), ("read", "nil", 2)],
        "set": [("add", 2), ("read", "nil", "#{2}")],
        "kv": [("put", '"a"'), ("get", "nil", '"a"')],
        "stack": [("push", 2), ("pop", "nil", 2)],
        "concurrent-queue": [("enqueue", 2), ("size", "nil", 1)],
        "wr": [("wr", 1)],
    }

    def test_the_one_that_fits_is_taken_or_named(self):
        for model, operations in self.ONE.items():
            keyed = [(f, *(f"[7 {value}]" for value in values)) for f, *values in operations]
            for text in (calls(*operations), calls(*keyed)):
                with self.subTest(text):
                    result = self.result(text, "-m", "auto")
                    self.assertEqual((result["verdict"], result["model"]), ("valid", model))
                    self.assert_error(text, f"; the history fits --model {model}$", "-m", "exchanger")

    def test_the_verdict_plays_no_part(self):
        last_first = calls(("enqueue", 2), ("enqueue", 1), ("dequeue", "nil", 1))
        queues = (
            "--model fifo-queue, --model unordered-queue, --model priority-queue or --model concurrent-queue$"
        )
        self.assert_error(
            last_first, "several models fit .*:enqueue, :dequeue; choose " + queues, "-m", "auto"
        )
        self.assert_error(last_first, "has no operation :enqueue.* fits " + queues)
        self.assert_read(calls(("add", 2), ("read", "nil", 3)), "invalid", [None], "-m", "auto")

    def test_models_that_differ_are_listed(self):
        self.assert_error(calls(("add", 2)), "choose --model counter or --model set$", "-m", "auto")
        strings = calls(("enqueue", '"a"'), ("dequeue", "nil"))
        self.assertNotIn("priority", self.result(strings, "-m", "auto")["error"]["message"])
        steps = calls(("write", "[7 [[:w 0 4]]]"), ("read", "[7 [[:r 0 nil]]]", "[7 [[:r 0 4]]]"))
        self.assert_error(steps, "choose --model multi-register or --model snapshot-isolation$", "-m", "auto")

    def test_a_failed_cas_needs_the_model_that_can_observe_it(self):
        failed = calls(("write", 1)) + calls(("cas", "[1 2]")).replace(":ok", ":fail")
        self.assert_read(failed, "invalid", [None], "-m", "auto", "--failed-cas", "observe")

    def test_none_fits(self):
        self.assert_error(calls(("inc", 1), ("get", 1)), "no built-in model has .*:inc, :get;", "-m", "auto")
        mixed = calls(("add", 2), ("read", "nil", 2), ("read", "nil", '"2"'))
        self.assert_error(mixed, '--model counter, the closest, .* integer.*, not "2"', "-m", "auto")

    def test_no_model_is_named_for_a_fault_of_another_kind(self):
        ambiguous = intervals(("write", [1, 5]), ("write", [2, 6]), ("read", [1, 5]))
        self.assertNotIn("--model", self.result(ambiguous)["error"]["message"])

    def test_each_history_of_a_stream_gets_its_own(self):
        text = "".join(
            calls(*operations, more=f", :history :{name}") for name, operations in self.ONE.items()
        )
        Path("h.edn").write_text(text)
        results = parse_lines(self.check("--json", "-m", "auto", "h.edn").stdout)
        self.assertEqual([result["model"] for result in results], list(self.ONE))

    def test_a_history_in_which_nothing_succeeded_fits(self):
        Path("h.edn").write_text(calls(("enqueue", 1), ("frob", 1)).replace(":ok", ":fail"))
        self.assertIn(
            "none succeeded", json.loads(self.check("--json", "-m", "auto", "h.edn").stdout)["warnings"][0]
        )


if __name__ == "__main__":
    unittest.main()
