"""Sentences, the terminal's tables, JSON, and choosing a history and a key."""

import json
import tarfile
import unittest
from pathlib import Path

from histories import STALE_READ, ExplainTest, does, gets, record
from support import CASES, MALFORMED

EITHER = does(0, "write", 2) + record(0, "invoke", "write", 0) + does(1, "write", 4) + gets(3, "read", 2)
SENTENCES = [
    ("", EITHER, "read by process 3, lines 6-7, returned 2, but only 0 or 4 was possible"),
    (
        "",
        does(0, "cas", "[1 2]"),
        "cas [1 2] by process 0, lines 1-2, succeeded, but the value could only have been nil",
    ),
    (
        "-m mutex",
        does(0, "acquire") + does(1, "acquire"),
        "the lock had been held since acquire (process 0, lines 1-2)",
    ),
    (
        "-m stack",
        does(0, "push", 1) + does(0, "push", 2) + gets(0, "pop", 1),
        "returned 1, but only 2 was possible",
    ),
    ("-m counter", does(0, "add", 3) + gets(0, "read", 2), "but the additions so far come to 3"),
    ("-m set", does(0, "add", 3) + gets(0, "read", "#{}"), "but 3 had been in the set since add 3"),
    ("-m kv", does(0, "append", '"a"') + gets(0, "get", '""'), 'but that lacks "a", from append "a"'),
    ("-m multi-register", does(0, "txn", "[[:r :x 1]]"), "but nothing had written :x = 1"),
    ("-m exchanger", gets(0, "exchange", 2, 1), "returned 2, but no operation that overlaps it gave 2"),
    (
        "--condition sequential",
        does(0, "write", 1) + does(0, "write", 2) + gets(1, "read", 2) + gets(1, "read", 1),
        "but no sequentially consistent order explains that together with 3 other operations",
    ),
]


def keyed(key, result):
    return does(0, "write", f"[{key} 1]") + gets(0, "read", f"[{key} {result}]", f"[{key} nil]")


class Output(ExplainTest):
    def test_explain_and_check_give_the_same_sentence(self):
        for options, history, sentence in SENTENCES:
            with self.subTest(sentence):
                self.assertIn(sentence, self.explain(history, *options.split()))
                self.assertIn(sentence, self.check(*options.split(), "h.edn", status=1).stdout)

    def test_the_timeline(self):
        self.assertIn(
            "  lines  process  operation  time ->\n"
            "  1-2    0        write 1    [--]\n"
            "  3-4    1        write 2          [--]\n"
            "  5-6    2        read -> 1              [==]  <- cannot be explained\n"
            "\n"
            "why: 1, from write 1 (process 0, lines 1-2), "
            "had been overwritten by write 2 (process 1, lines 3-4)\n",
            self.explain(STALE_READ),
        )

    def test_json_is_checks_line_and_more(self):
        for history, verdict, status in ((STALE_READ, "invalid", 1), (does(0, "write", 1), "valid", 0)):
            explained = self.explain_json(history, verdict=verdict)
            checked = json.loads(self.check("--json", "h.edn", status=status).stdout)
            self.assertEqual({name: explained[name] for name in checked}, checked)
            self.assertEqual("witness" in explained, verdict == "valid")

    def test_a_witness_has_the_crashed_operations_that_took_effect(self):
        history = does(0, "write", 1, "info") + does(1, "write", 2) + gets(2, "read", 2) + gets(2, "read", 1)
        self.assertEqual(
            self.explain_json(history, verdict="valid")["witness"], [{"key": None, "order": [2, 4, 0, 6]}]
        )
        self.assertRegex(self.explain(history, verdict="valid"), r"write 1 +1 +crashed, and took effect")

    def test_a_witness_has_a_step_for_each_substep(self):
        history = record(0, "invoke", "wr", 1) + gets(1, "wr", 1, 2) + record(0, "ok", "wr", 1)
        order = self.explain_json(history, "-m", "wr", verdict="valid")["witness"][0]["order"]
        self.assertEqual((order[:2], sorted(order)), ([1, 0], [0, 0, 1, 1]))

    def test_every_key_has_a_witness(self):
        self.assertEqual(
            self.explain_json(keyed(":a", 1) + keyed('"b"', 1), verdict="valid")["witness"],
            [{"key": ":a", "order": [0, 2]}, {"key": '"b"', "order": [4, 6]}],
        )

    def test_choosing_a_key(self):
        history = keyed(":a", 1) + keyed(":b", 2) + keyed(":c", 3)
        self.assertIn("key :b: read by process 0, lines 7-8", self.explain(history))
        self.assertIn("key :c: read by process 0, lines 11-12", self.explain(history, "--key", ":c"))
        self.assertIn("key :a: it is linearizable", self.explain(history, "--key", ":a"))
        self.refused("no key :d; its first key is :a", "explain", "--key", ":d", "h.edn")
        self.refused("--key must be one EDN value", "explain", "--key", "[", "h.edn")
        self.refused(
            "takes them all together", "explain", "--key", ":a", "--condition", "sequential", "h.edn"
        )

    def test_choosing_a_history(self):
        named = [
            text.replace("{", f'{{:history "{name}", ')
            for name, text in (("good", does(0, "write", 1)), ("bad", STALE_READ))
        ]
        Path("s.edn").write_text("".join(named))
        Path("h.edn").write_text(STALE_READ)
        with tarfile.open("a.tar", "w") as archive:
            archive.add("h.edn")
            archive.add("s.edn")
        self.linsweep("pack", "-o", "p.lsw", "h.edn", "s.edn")
        for path in ("s.edn#bad", "a.tar/h.edn", "a.tar/s.edn#bad", "p.lsw#h.edn", "p.lsw#s.edn#bad"):
            self.assertIn("but only 2 was possible", self.explain_file(path))
        self.assertIn("only 2", self.linsweep("explain", "-", input=STALE_READ, status=1).stdout)
        self.refused("name one, such as s.edn#good", "explain", "s.edn")
        self.refused("name one, such as p.lsw#h.edn", "explain", "p.lsw")
        self.refused("holds no history named other", "explain", "s.edn#other")

    def test_histories_with_nothing_to_explain(self):
        self.assertIn(
            "nothing to put in order",
            self.explain_file(CASES / "empty.edn", "--html", "p.html", verdict="valid"),
        )
        self.assertIn("never invoked", self.explain_file(MALFORMED, verdict="error"))
        self.assertIn("absent.edn", self.explain_file("absent.edn", verdict="error"))

    def test_an_unknown_verdict_says_where_the_search_stopped(self):
        *options, path = self.hopeless()
        text = self.explain_file(path, *options, "--timeout", "0.2", "--html", "p.html", verdict="unknown")
        self.assertRegex(text, r"the search ran out of time at line \d+")
        self.assertRegex(Path("p.html").read_text(), r"<h1>.*the search ran out of time at line \d+")

    def test_no_time_to_explain_still_gives_the_verdict(self):
        self.assertIn(
            "shrinking ran out of time",
            self.explain(STALE_READ * 50, "--timeout", "0.000001", "--minimal", "m.edn"),
        )
        self.check("m.edn", status=1)

    def test_control_characters_never_reach_the_terminal(self):
        nasty = '"\x1b[2J\u202e\x9b\\n"'
        Path("\x1b[1m\n.edn").write_text(
            does(nasty, "write", f"[{nasty} 1]") + gets(0, "read", f"[{nasty} {nasty}]", f"[{nasty} nil]")
        )
        text = self.explain_file("\x1b[1m\n.edn", "--minimal", "m.edn")
        self.assertFalse(set(text) & set("\x1b\u202e\x9b"))
        self.check("m.edn", status=1)
        self.assertIn(
            "\u202e", json.loads(self.explain_file("\x1b[1m\n.edn", "--json"))["counterexample"]["key"]
        )


if __name__ == "__main__":
    unittest.main()
