"""list-append as users record it. tests/oracle has its verdicts, and tests/explain its anomalies."""

import json
import unittest
from pathlib import Path

from support import ProgramTest, parse_lines

LISTS = ("--model", "list-append")
APPEND, READ = [["append", "x", 1]], [["r", "x", [1]]]


def events(*values, outcome="ok", f=":f :txn, "):
    return "".join(
        f"{{:process {process}, :type :{kind}, {f}:value {value}}}\n"
        for process, value in enumerate(values)
        for kind in ("invoke", outcome)
    )


def as_json(f, *values):
    return "".join(
        json.dumps({"process": 0, "f": f, "value": value, "call": 2 * i, "return": 2 * i + 1}) + "\n"
        for i, value in enumerate(values)
    )


def as_csv(f, *values):
    cells = (json.dumps(value).replace('"', '""') for value in values)
    rows = (f'0,{f},"{cell}",{2 * i},{2 * i + 1}\n' for i, cell in enumerate(cells))
    return "process,f,value,call,return\n" + "".join(rows)


class ListAppend(ProgramTest):
    def result(self, text, *options, name="h.edn"):
        Path(name).write_text(text)
        (result,) = parse_lines(self.check("--json", "--verify", *options, name, status=None).stdout)
        return result

    def verdict(self, text, *options, **how):
        return self.result(text, *(options or LISTS), **how)["verdict"]

    def test_json_and_csv_name_steps_by_strings(self):
        for write, name in ((as_json, "h.jsonl"), (as_csv, "h.csv")):
            for f in ("txn", "transaction"):
                with self.subTest(name, f=f):
                    self.assertEqual(self.verdict(write(f, APPEND, READ), name=name), "valid")
                    self.assertEqual(self.verdict(write(f, READ, APPEND), name=name), "invalid")
                    shouted = [["APPEND", "x", 1], ["Read", "x", [1]]]
                    self.assertEqual(self.verdict(write(f, shouted), name=name), "valid")

    def test_a_read_of_nil_is_the_empty_list_and_matches_nothing_else(self):
        self.assertEqual(self.verdict(events("[[:r 1 nil] [:r 1 []] [:append 1 5] [:r 1 (5)]]")), "valid")
        stale = events("[[:append 1 5]]", "[[:r 1 nil]]")
        self.assertEqual(self.verdict(stale, *LISTS, "--nil-reads", "any"), "invalid")

    def test_auto_chooses_it_and_other_models_point_to_it(self):
        for f in (":f :txn, ", ""):
            history = events("[[:append 1 5] [:append 2 5]]", "[[:r 1 [5]] [:r 2 [5]]]", f=f)
            result = self.result(history, "--model", "auto")
            self.assertEqual((result["model"], result["verdict"]), ("list-append", "valid"))
            for model in ("cas-register", "multi-register"):
                message = self.result(history, "--model", model)["error"]["message"]
                self.assertIn("the history fits --model list-append", message)

    def test_a_malformed_transaction_is_an_error_even_after_a_violation(self):
        for value in ("[[:w 1 5]]", "[[:r 1 5]]", "[[:append 1]]", "[:append 1 5]", "nil", "[[nil 1 5]]"):
            for tune in ("tiny", "no-monitors"):
                with self.subTest(value, tune=tune):
                    history = events("[[:r 1 [7]]]", value)
                    error = self.result(history, *LISTS, "--tune", tune)["error"]
                    self.assertEqual(error["line"], 4)
                    self.assertIn("[:append key element]", error["message"])

    def test_what_did_not_succeed_need_not_have_read_a_list(self):
        self.assertEqual(self.verdict(events("[[:r 1 :unknown] [:append 1 5]]", outcome="info")), "valid")
        self.assertEqual(self.verdict(events(":refused", outcome="fail")), "valid")

    def test_a_retry_may_append_what_a_failed_transaction_did(self):
        history = events("[[:append 1 5]]", outcome="fail") + events("[[:append 1 5]]", "[[:r 1 [5]]]")
        Path("h.edn").write_text(history)
        self.assertRegex(self.check(*LISTS, "--stats", "h.edn").stderr, r"monitor +1\n")

    def test_a_long_history_in_which_a_client_tried_again_needs_no_search(self):
        history = events(*(f"[[:append {key} 1] [:r {key} [1]]]" for key in range(2000)))
        for key, result in ((3000, "[5]"), (3001, "[5 5]")):
            history += events(f"[[:append {key} 5]]", outcome="info").replace(":process 0", f":process {key}")
            history += events(f"[[:append {key} 5]]", f"[[:r {key} {result}]]")
        Path("h.edn").write_text(history)
        self.assertRegex(self.check(*LISTS, "--verify", "--stats", "h.edn").stderr, r"monitor +1\n")

    def test_independent_keys_are_checked_apart(self):
        history = events("[0 [[:append :x 1]]]", "[1 [[:r :x nil]]]", "[0 [[:r :x nil]]]")
        self.assertEqual([finding["key"] for finding in self.result(history, *LISTS)["invalid"]], ["0"])

    def test_lists_may_start_with_elements(self):
        history = events("[[:append :x 1] [:r :y nil]]", "[[:r :x [1 2 1]]]")
        for initial, verdict in (
            ("{:x [1 2], :y nil}", "valid"),
            ("{:x [1]}", "invalid"),
            ("nil", "invalid"),
        ):
            self.assertEqual(self.verdict(history, *LISTS, "--initial", initial), verdict)
        self.refused("a map of keys to vectors", "check", *LISTS, "--initial", "{:x 1}", "h.edn")

    def test_a_completion_that_changes_an_append_gets_a_warning(self):
        history = events("[[:append 1 5]]").replace("5", "6", 1)
        warnings = [
            self.result(history, *LISTS, "--tune", tune)["warnings"] for tune in ("tiny", "no-monitors")
        ]
        self.assertTrue(warnings[0])
        self.assertEqual(*warnings)

    def test_a_long_history_with_many_clients_needs_no_search_under_any_condition(self):
        shape = ("--histories", 1, "--operations", 30_000, "--clients", 500, "--crash-rate", 0.05)
        for name in ("h.edn", "h.lsw"):
            self.linsweep("generate", *LISTS, *shape, "--output", name)
            for condition in ("linearizable", "quiescent", "sequential", "serializable"):
                run = self.check(*LISTS, "--condition", condition, "--verify", "--stats", name)
                self.assertRegex(run.stderr, r"monitor +1\n")

    def test_a_graph_that_outgrows_its_budget_is_unknown(self):
        self.linsweep("generate", *LISTS, "--histories", 1, "--operations", 100_000, "--output", "h.lsw")
        for budget, reason in ((("--timeout", "0.000001"), "timeout"), (("--memory", "24M"), "memory")):
            (result,) = parse_lines(self.check(*LISTS, "--json", *budget, "h.lsw", status=2).stdout)
            self.assertEqual(result["unknown"][0]["reason"], reason)


if __name__ == "__main__":
    unittest.main()
