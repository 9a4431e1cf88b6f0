"""A failure of list-append gets its usual name, a shortest cycle, and a true reason for each edge."""

import itertools
import random
import unittest
from dataclasses import dataclass
from pathlib import Path

from histories import ExplainTest, does, record
from support import ROOT

LISTS = ("--model", "list-append")


def in_turn(*values, process=None):
    """Each transaction returns before the next is called. A value may end in how it completes."""
    history = ""
    for number, value in enumerate(values):
        steps, _, outcome = value.partition(" -> ")
        history += does(number if process is None else process, "txn", f"[{steps}]", outcome or "ok")
    return history


def at_once(*values):
    return "".join(
        record(process, kind, "txn", f"[{steps}]")
        for kind in ("invoke", "ok")
        for process, steps in enumerate(values)
    )


STALE = ("[:append :x 1]", "[:r :x nil]")
WRITE_SKEW = at_once("[:r :x nil] [:append :y 1]", "[:r :y nil] [:append :x 1]")

# The name, the condition, the history, the kinds of its edges, and the size of its counterexample.
ANOMALIES = [
    (
        "G0",
        "serializable",
        at_once(
            "[:append :x 1] [:append :y 1]", "[:append :x 2] [:append :y 2]", "[:r :x [1 2]] [:r :y [2 1]]"
        ),
        "ww ww",
        3,
    ),
    (
        "G0",
        "serializable",
        at_once("[:append :x 1] [:append :x 3]", "[:append :x 2]", "[:r :x [1 2]]"),
        "ww ww",
        3,
    ),
    ("G1a", "serializable", in_turn("[:append :x 1] -> fail", "[:r :x [1]]"), "", 2),
    ("G1b", "serializable", in_turn("[:append :x 1] [:append :x 2]", "[:r :x [1]]"), "", 2),
    ("G1b", "linearizable", in_turn("[:append :x 1] [:append :x 2] -> info", "[:r :x [1]]"), "", 2),
    ("G1c", "serializable", at_once("[:append :x 1] [:r :y [1]]", "[:append :y 1] [:r :x [1]]"), "wr wr", 2),
    (
        "G-single",
        "linearizable",
        in_turn("[:append :x 1] [:append :y 1]", "[:r :x [1]] [:r :y []]"),
        "wr rw",
        2,
    ),
    ("G-single", "serializable", at_once("[:r :x nil] [:r :x [1]]", "[:append :x 1]"), "rw wr", 2),
    (
        "G-single",
        "serializable",
        at_once("[:r :x nil] [:append :x 1]", "[:r :x nil] [:append :x 2]", "[:r :x [1 2]]"),
        "ww rw",
        3,
    ),
    ("G2", "serializable", WRITE_SKEW, "rw rw", 2),
    ("G2", "linearizable", at_once("[:r :x nil] [:append :x 1]", "[:r :x nil] [:append :x 2]"), "rw rw", 2),
    (
        "G2",
        "serializable",
        at_once("[:append :x 1]", "[:r :x [1]] [:r :y nil]", "[:append :y 1]", "[:r :y [1]] [:r :x nil]"),
        "wr rw wr rw",
        4,
    ),
    (
        "G0-realtime",
        "linearizable",
        in_turn("[:append :x 1]", "[:append :x 2]", "[:r :x [2 1]]"),
        "realtime ww",
        3,
    ),
    ("G1c-realtime", "linearizable", in_turn("[:r :x [1]]", "[:append :x 1]"), "realtime wr", 2),
    ("G-single-realtime", "linearizable", in_turn(*STALE), "realtime rw", 2),
    ("G-single-realtime", "quiescent", in_turn(*STALE), "realtime rw", 2),
    ("G-single-process", "sequential", in_turn(*STALE, process=0), "process rw", 2),
    (
        "G-single-realtime",  # the crashed transaction took effect, as the read of :x shows
        "linearizable",
        in_turn("[:append :x 1] [:append :y 1] -> info", "[:r :x [1]]", "[:r :y nil]"),
        "wr realtime rw",
        3,
    ),
    ("garbage-read", "serializable", in_turn("[:append :x 1]", "[:r :x [1 7]]"), "", 1),
    ("duplicate-elements", "serializable", in_turn("[:append :x 1]", "[:r :x [1 1]]"), "", 2),
    (
        "incompatible-order",
        "serializable",
        at_once("[:append :x 1]", "[:append :x 2]", "[:r :x [1 2]]", "[:r :x [2]]"),
        "",
        4,
    ),
    ("incompatible-order", "serializable", in_turn("[:append :x 1] [:append :x 2]", "[:r :x [2 1]]"), "", 2),
    ("internal", "serializable", in_turn("[:append :x 1] [:r :x nil]"), "", 1),
    ("future-read", "serializable", in_turn("[:r :x [1]] [:append :x 1]"), "", 1),
]


@dataclass
class Transaction:
    steps: list  # each a key and an element, or a key and the list that is read
    call: int = 0
    end: int = 0

    def appends(self, key):
        return [value for own, value in self.steps if own == key and not isinstance(value, list)]

    def reads(self, key):
        return [value for own, value in self.steps if own == key and isinstance(value, list)]

    def edn(self):
        return (
            "["
            + " ".join(f"[:{'r' if isinstance(v, list) else 'append'} {k} {v}]" for k, v in self.steps)
            + "]"
        )


def stale_run(rng, keys, count):
    """Transactions on distinct keys each, whose reads may lag. The last reads every list."""
    lists = [[] for _ in range(keys)]
    run = []
    for number in range(count):
        steps = []
        for key in rng.sample(range(keys), 2):
            if rng.random() < 0.5:
                lists[key].append(number)
                steps.append((key, number))
            else:
                steps.append((key, lists[key][: max(0, len(lists[key]) - rng.choice((0, 0, 1, 2)))]))
        run.append(Transaction(steps, 10 * number - rng.randrange(40), 10 * number + 1 + rng.randrange(40)))
    run.append(Transaction(list(enumerate(lists)), 10 * count + 50, 10 * count + 51))
    events = sorted((getattr(t, side), i, side) for i, t in enumerate(run) for side in ("call", "end"))
    for position, (_, i, side) in enumerate(events):
        setattr(run[i], side, position)
    text = "".join(
        record(i, "invoke" if side == "call" else "ok", "txn", run[i].edn()) for _, i, side in events
    )
    return run, lists, text


def depends(a, b, lists, real_time):
    """Adya's direct dependencies, from their definitions."""
    for key, final in enumerate(lists):
        for element in a.appends(key):
            after = final.index(element) + 1
            if final[after : after + 1] == (b.appends(key) or None) or final[:after] in b.reads(key):
                return True
        if any(final[len(read) : len(read) + 1] == (b.appends(key) or None) for read in a.reads(key)):
            return True
    return real_time and a.end < b.call


def girth(run, lists, real_time):
    """The length of the shortest cycle, or None."""
    edges = [{j for j, b in enumerate(run) if a is not b and depends(a, b, lists, real_time)} for a in run]
    reached = edges
    for length in range(2, len(run) + 1):
        reached = [set().union(*(edges[j] for j in ends)) for ends in reached]
        if any(i in ends for i, ends in enumerate(reached)):
            return length
    return None


def holds(edge, a, b, lists):
    if edge["kind"] == "realtime":
        return a.end < b.call
    key = int(edge["key"])
    earlier, later = (None if edge[name] is None else int(edge[name]) for name in ("earlier", "later"))
    if edge["kind"] == "wr":
        return earlier in a.appends(key) and any(earlier in read for read in b.reads(key))
    if edge["kind"] == "rw":
        return later in b.appends(key) and any(later not in read for read in a.reads(key))
    wrote = earlier in a.appends(key) and later in b.appends(key)
    return wrote and lists[key].index(earlier) < lists[key].index(later)


class Anomalies(ExplainTest):
    def found(self, history, *options):
        return self.explain_json(history, *LISTS, *options)["counterexample"]

    def test_each_has_its_name_everywhere_and_a_counterexample_that_shows_it(self):
        for name, condition, history, kinds, size in ANOMALIES:
            with self.subTest(name, history=history):
                options = (*LISTS, "--condition", condition)
                found = self.found(history, "--condition", condition)
                self.assertEqual(found["anomaly"], name)
                self.assertEqual(" ".join(edge["kind"] for edge in found["cycle"]), kinds)
                self.assertIn(found["sentence"], self.check(*options, "--verify", "h.edn", status=1).stdout)
                text = self.explain(history, *options, "--html", "p.html")
                for words in (name, *(edge["reason"] for edge in found["cycle"])):
                    self.assertIn(words, text)
                    self.assertIn(words, Path("p.html").read_text())
                self.assertEqual(len(self.minimal(history, *options)), size)
                self.assertIn(f"\n{name}", self.explain_file("minimal.edn", *options))

    def test_the_sentence_gives_each_edge(self):
        self.assertEqual(
            self.found(in_turn(*STALE))["sentence"],
            "G-single-realtime, a cycle of 2 transactions: T1 (process 0, lines 1-2) returned before T2 "
            "(process 1, lines 3-4) was called (realtime); T2 read key :x without 1, which T1 appended (rw)",
        )

    def test_a_cycle_is_a_shortest_and_its_edges_hold(self):
        rng = random.Random(1)
        lengths = set()
        for _, condition in itertools.product(range(60), ("serializable", "linearizable")):
            run, lists, history = stale_run(rng, rng.randint(3, 8), rng.randint(6, 16))
            shortest = girth(run, lists, condition == "linearizable")
            lengths.add(shortest)
            with self.subTest(condition, history=history):
                if shortest is None:
                    self.explain(history, *LISTS, "--condition", condition, verdict="valid")
                    continue
                cycle = self.found(history, "--condition", condition)["cycle"]
                self.assertLessEqual(len(cycle), shortest)
                by_call = {transaction.call: transaction for transaction in run}
                for edge, following in zip(cycle, cycle[1:] + cycle[:1], strict=True):
                    self.assertEqual(edge["to"], following["from"])
                    self.assertTrue(holds(edge, by_call[edge["from"]], by_call[edge["to"]], lists), edge)
        self.assertLessEqual({None, 2, 3, 4}, lengths)

    def test_a_cycle_skips_the_versions_between_two_of_its_transactions(self):
        elements = list(range(1, 300))
        appends = [f"[:append :x {element}]" for element in elements]
        appends[-1] += " [:append :y 1]"
        history = in_turn(*appends, "[:r :x nil] [:r :y [1]]", f"[:r :x {elements}]")
        found = self.found(history, "--condition", "serializable")
        self.assertEqual(
            [edge["reason"] for edge in found["cycle"]],
            ["T1 appended 1 to key :y, and T2 read it", "T2 read key :x without 299, which T1 appended"],
        )
        self.assertEqual(len(found["operations"]), 2)

    def test_a_read_that_misses_the_oldest_append_is_a_cycle_of_two(self):
        values = [f"[:append {i // 8} {i}] [:append {i // 8 + 1} {i}]" for i in range(20_000)]
        values += [f"[:r 0 {list(range(8))}]", "[:r 0 nil]"]
        for condition, name in (("linearizable", "G-single-realtime"), ("sequential", "G-single-process")):
            Path("h.edn").write_text(in_turn(*values, process=0))
            run = self.check(*LISTS, "--condition", condition, "--verify", "h.edn", status=1)
            self.assertIn(f"{name}, a cycle of 2 transactions: T1 (process 0, lines 1-2)", run.stdout)
            self.assertIn("confirmed 1 invalid", run.stderr)

    def test_a_long_cycle_is_whole_in_json_and_cut_short_elsewhere(self):
        count = 20_000
        history = in_turn(*(f"[:append {key} 1] [:r {(key + 1) % count} [1]]" for key in range(count)))
        options = (*LISTS, "--condition", "serializable")
        self.assertEqual(len(self.found(history, *options[2:])["cycle"]), count)
        self.assertIn(f"and {count - 24} more", self.explain_file("h.edn", *options))
        run = self.check(*options, "--timeout", "0", "h.edn", status=1)
        self.assertIn(f"G1c, a cycle of {count} transactions", run.stdout)

    def test_repeated_values_on_other_keys_do_not_hide_a_cycle(self):
        repeats = in_turn("[:append :z 1]", "[:append :z 1]", "[:r :z [1 1]]")
        self.assertEqual(self.found(repeats + WRITE_SKEW)["anomaly"], "G2")

    def test_a_failure_among_repeated_values_is_explained_like_any_other(self):
        history = in_turn("[:append :x 1]", "[:append :x 1]", "[:append :x 2]", "[:r :x [1 1]]")
        found = self.found(history)
        self.assertNotIn("anomaly", found)
        self.assertIn("but it did not read 2 in key :x, from txn [[:append :x 2]]", found["sentence"])

    def test_postgres_shows_what_its_isolation_levels_allow(self):
        for level, name in (("repeatable-read", "G2"), ("read-committed", "G-single")):
            history = (ROOT / "datasets" / "recorded" / f"postgres-list-append-{level}.edn").read_text()
            self.assertEqual(self.found(history)["anomaly"], name)

    def test_keys_and_elements_stay_text(self):
        history = in_turn('[:append "<b>{1}" "\\u001b[2J"]', '[:r "<b>{1}" nil]')
        self.assertNotIn("\x1b", self.explain(history, *LISTS, "--html", "p.html"))
        self.assertNotIn("<b>{1}", Path("p.html").read_text())
        self.assertEqual(self.found(history)["cycle"][1]["key"], '"<b>{1}"')


if __name__ == "__main__":
    unittest.main()
