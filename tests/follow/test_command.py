"""check --follow as a user meets it. No test here depends on how long anything takes: where the program must
not yet have ended, it shows that by its notice, or by what it makes of the lines that come next."""

import contextlib
import gzip
import json
import os
import shlex
import signal
import unittest
from pathlib import Path

from histories import MARK, events, operation
from support import CASES, PATIENCE, ProgramTest, parse_lines, wait_until, without_hints
from test_datasets import manifest_rows

WRITES = events("0 invoke write 1", "0 ok write 1", "0 invoke write 2", "0 ok write 2")
STALE = WRITES + events("1 invoke read nil", "1 ok read 1")
SENTENCE = "read by process 1, lines {}-{}, returned 1, but only 2 was possible"


def offset_in(child, path):
    """How much of a file the child has read."""
    for link in Path(f"/proc/{child.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):  # it has just been closed
            if link.samefile(path):
                return int(Path(f"/proc/{child.pid}/fdinfo/{link.name}").read_text().split()[1])
    return -1


class FollowTest(ProgramTest):
    def follow(self, text, *arguments, path="h.edn"):
        Path(path).write_text(text)
        self.path = path
        return self.start("--follow", *arguments, path)

    def append(self, child, text):
        """Once the child has read all that was there."""
        wait_until(
            lambda: child.poll() is not None or offset_in(child, self.path) == os.path.getsize(self.path)
        )
        with open(self.path, "a") as file:
            file.write(text)

    def finish(self, child, status):
        output, errors = child.communicate(timeout=PATIENCE)
        self.assertEqual(child.returncode, status, output + errors)
        return output

    def piped(self, text, *arguments, status):
        return self.check("--follow", *arguments, "-", input=text, status=status)


class Violations(FollowTest):
    def test_each_format_is_followed_to_its_violation(self):
        rows = [("invoke", "write", 2), ("ok", "write", 2)]
        rows = [(0, *row) for row in rows] + [(1, "invoke", "read", None), (1, "ok", "read", 1)]
        names = "process", "type", "f", "value"
        columns = [f"{p}\t:{kind}\t:{f}\t{value or 'nil'}\n" for p, kind, f, value in rows]
        texts = {
            "h.edn": ("[" + STALE, 5),
            "h.jsonl": ("".join(json.dumps(dict(zip(names, row, strict=True))) + "\n" for row in rows), 3),
            "history": (
                "A title\nprocess,type,f,value\n"
                + "".join(f"{p},{k},{f},{v or ''}\n" for p, k, f, v in rows),
                5,
            ),
            "history.txt": ("".join(columns), 3),
            "jepsen.log": (
                "".join(f"INFO  jepsen.core - hello\nINFO  jepsen.util - {line}" for line in columns),
                6,
            ),
        }
        for path, (text, line) in texts.items():
            with self.subTest(path):
                child = self.follow("", path=path)
                for start in range(0, len(text), 37):
                    self.append(child, text[start : start + 37])
                self.assertIn(SENTENCE.format(line, line + 1 + (path == "jepsen.log")), self.finish(child, 1))

    def test_a_half_written_line_waits(self):
        child = self.follow(
            "0\t:invoke\t:write\t12\n0\t:ok\t:write\t12\n1\t:invoke\t:read\tnil\n1\t:ok\t:read\t1", path="h"
        )
        self.append(child, "2\n1\t:invoke\t:read\tnil\n1\t:ok\t:read\t1")
        self.append(child, "")
        child.send_signal(signal.SIGTERM)
        self.assertEqual(self.finish(child, 0), "valid    h: 3 operations\n")

    def test_an_open_write_explains_a_read_until_it_fails(self):
        child = self.follow(events("0 invoke write 7", "1 invoke read nil", "1 ok read 7"), "--json")
        self.append(child, events("0 fail write 7"))
        self.assertEqual(json.loads(self.finish(child, 1))["operations"], 2)

    def test_a_write_that_hangs_counts_as_crashed(self):
        start = WRITES + events("2 invoke write 3", "1 invoke read nil", "1 ok read 1")
        result = json.loads(self.finish(self.follow(start, "--json"), 1))
        self.assertIn("still open as crashed", result["warnings"][0])
        start = events("0 invoke add 1", "0 ok add 1", "2 invoke add 3", "1 invoke read nil", "1 ok read 0")
        self.finish(self.follow(start, "-m", "counter"), 1)

    def test_where_values_have_changed_before_an_open_write_is_waited_for(self):
        changed = events("0 invoke write 8", "0 ok write 9")
        child = self.follow(changed + WRITES + events("2 invoke write 3", "1 invoke read nil", "1 ok read 1"))
        self.assertIn("waiting for that", child.stderr.readline())
        self.append(child, events("2 ok write 1") + MARK)
        self.finish(child, 0)

    def test_an_open_write_of_nil_may_complete_with_another_value(self):
        start = WRITES + events("2 invoke write nil", "1 invoke read nil", "1 ok read 1")
        endings = {events("2 ok write 1") + MARK: 0, events("2 info write nil"): 1, MARK: 1, "": 2}
        children = {ending: self.follow(start, path=f"{i}.edn") for i, ending in enumerate(endings)}
        for i, (ending, status) in enumerate(endings.items()):
            with self.subTest(ending):
                child, self.path = children[ending], f"{i}.edn"
                self.assertIn(
                    "fails unless an open operation completes with another value", child.stderr.readline()
                )
                self.append(child, ending) if ending else child.send_signal(signal.SIGINT)
                self.finish(child, status)

    def test_one_open_write_cannot_explain_two_reads(self):
        reads = events(
            "2 invoke write 3", "1 invoke read nil", "1 ok read 1", "1 invoke read nil", "1 ok read 2"
        )
        self.assertIn("lines 6-7, returned 1", self.finish(self.follow(WRITES + reads), 1))

    def test_an_open_addition_cannot_explain_a_lost_element(self):
        added = "".join(operation(0, "add", element) for element in range(500))
        read = operation(0, "read", list(range(1, 500)), "nil")
        hung = events(*(f"{process} invoke add -{process}" for process in range(1, 6)))
        self.assertIn("fails at line 1007", self.finish(self.follow(added + hung + read, "-m", "set"), 1))

    def test_an_operation_whose_key_is_yet_to_come_may_be_on_any_key(self):
        keyed = STALE.replace("}", ", :key 5}").splitlines(keepends=True)
        child = self.follow(
            "".join(keyed[:4]) + events("2 invoke write 1") + "".join(keyed[4:]), "--keys", "field"
        )
        self.assertIn("key 5 fails unless", child.stderr.readline())
        self.append(child, "{:process 2, :type :ok, :f :write, :value 1, :key 5}\n" + MARK)
        self.finish(child, 0)

    def test_a_violation_counts_though_a_bad_line_follows(self):
        for bad in "oops\n", events("3 ok read 1"), events("3 invoke read nil", "3 ok write 1"), "{:process":
            self.assertIn(SENTENCE.format(5, 6), self.piped(STALE + bad, status=1).stdout)

    def test_a_short_history_gets_the_words_and_hints_of_check(self):
        for path in CASES / "starts-at-zero.edn", CASES / "two-keys.edn":
            text = path.read_text()
            self.assertEqual(
                without_hints(self.piped(text, status=1).stdout),
                without_hints(self.check("-", input=text, status=1).stdout),
            )
        self.assertIn("--initial 0", self.piped((CASES / "starts-at-zero.edn").read_text(), status=1).stdout)


class Guesses(FollowTest):
    def test_pairs_are_not_taken_for_keys_or_values_too_soon(self):
        start = events(
            "0 invoke enqueue [1 5]", "0 ok enqueue [1 5]", "0 invoke enqueue [2 6]", "0 ok enqueue [2 6]"
        )
        for argument, status in ("[2 nil]", 0), ("nil", 1):
            child = self.follow(start, "--model", "fifo-queue")
            self.append(child, events(f"0 invoke dequeue {argument}", "0 ok dequeue [2 6]") + MARK)
            self.finish(child, status)

    def test_keys_that_stay_ambiguous_must_be_given(self):
        child = self.follow(events("0 invoke write [1 5]", "0 ok write [1 5]") * 1000)
        self.assertIn("give --keys", self.finish(child, 3))

    def test_the_model_that_is_chosen_can_gain_an_operation(self):
        child = self.follow(WRITES, "--model", "auto", "--json")
        self.append(child, "\n")
        self.append(child, events("0 invoke cas [1 3]", "0 ok cas [1 3]"))
        self.assertEqual(json.loads(self.finish(child, 1))["model"], "cas-register")

    def test_the_model_is_not_chosen_while_several_fit(self):
        child = self.follow(events("0 invoke add 1", "0 ok add 1") * 2, "--model", "auto")
        self.append(child, events("0 invoke read nil", "0 ok read #{1}") + MARK)
        self.assertIn("(--model set)", self.finish(child, 0))


class Endings(FollowTest):
    def test_it_ends_at_a_mark_a_closing_bracket_or_the_end_of_a_pipe(self):
        for text in WRITES + MARK, f"[{WRITES}]":
            self.assertEqual(self.finish(self.follow(text), 0), "valid    h.edn: 2 operations\n")
        os.mkfifo("fifo")
        child = self.start("--follow", "fifo")
        Path("fifo").write_text(WRITES)
        self.assertEqual(self.finish(child, 0), "valid    fifo: 2 operations\n")

    def test_what_follows_the_mark_gets_a_warning(self):
        self.assertIn(
            "after the end mark were not checked", self.piped(WRITES + MARK + STALE, status=0).stderr
        )
        self.piped(WRITES + MARK + STALE, "--strict", status=3)

    def test_a_signal_has_all_that_was_written_checked(self):
        for number, text, status in (
            (signal.SIGINT, WRITES * 5000, 0),
            (signal.SIGTERM, WRITES * 5000 + STALE, 1),
        ):
            child = self.follow("[" + WRITES, "-o", f"{status}.jsonl", "--junit", "report.xml")
            self.append(child, "")
            child.send_signal(signal.SIGSTOP)
            self.append(child, text)
            child.send_signal(number)
            child.send_signal(signal.SIGCONT)
            self.finish(child, status)
            self.assertEqual(
                json.loads(Path(f"{status}.jsonl").read_text())["operations"], 10_002 + 3 * status
            )
            self.assertIn(f'failures="{status}"', Path("report.xml").read_text())

    def test_what_a_signal_leaves_unchecked_is_unknown(self):
        *tuning, path = self.hopeless()
        child = self.follow(Path(path).read_text(), "--json", "--timeout", "0", *tuning)
        self.append(child, "")
        while child.poll() is None:
            child.send_signal(signal.SIGINT)
            wait_until(
                lambda: (
                    child.poll() is not None
                    or "ShdPnd:\t0000000000000000" in Path(f"/proc/{child.pid}/status").read_text()
                )
            )
        self.assertEqual(json.loads(self.finish(child, 2))["unknown"][0]["reason"], "timeout")

    def test_timeout_makes_an_object_unknown(self):
        *tuning, path = self.hopeless()
        run = self.piped(Path(path).read_text(), "--json", "--timeout", "0.05", *tuning, status=2)
        self.assertEqual(json.loads(run.stdout)["unknown"][0]["reason"], "timeout")

    def test_it_waits_for_the_file(self):
        early, never = self.start("--follow", "late.edn"), self.start("--follow", "never.edn")
        self.assertIn("waiting for late.edn", early.stderr.readline())
        Path("late.edn").write_text(STALE)
        self.finish(early, 1)
        self.assertIn("waiting for never.edn", never.stderr.readline())
        never.send_signal(signal.SIGTERM)
        self.assertIn("cannot open", self.finish(never, 3))

    def test_a_file_that_is_truncated_or_replaced_is_an_error(self):
        changes = {
            "truncated": lambda: os.truncate("h.edn", 10),
            "written over": lambda: Path("h.edn").write_text("\n" + WRITES * 2),
            "another file took its name": lambda: Path("other").replace("h.edn"),
        }
        Path("other").write_text(WRITES)
        for words, change in changes.items():
            child = self.follow(WRITES)
            self.append(child, "")
            change()
            self.assertIn(words, self.finish(child, 3))


class Refusals(FollowTest):
    def test_options_that_need_a_whole_history(self):
        Path("h.edn").write_text(WRITES)
        for condition in "quiescent", "sequential", "serializable":
            self.refused(
                f"cannot check --condition {condition}", "--follow", "--condition", condition, "h.edn"
            )
        for option in ["--merge"], ["--shard", "0/2"], ["--resume", "-o", "out.jsonl"], ["--trace"]:
            self.refused(f"cannot be used with {option[0]}", "--follow", *option, "h.edn")
        self.refused("takes one file", "--follow", "h.edn", "h.edn")

    def test_inputs_that_are_not_lines_of_events(self):
        Path("h.edn").write_text(WRITES)
        self.linsweep("pack", "-o", "h.lsw", "h.edn")
        Path("packed").write_bytes(Path("h.lsw").read_bytes())
        Path("zipped").write_bytes(gzip.compress(WRITES.encode()))
        for path in "h.lsw", "packed", "zipped", "absent.edn.gz", "absent.tar", "test.jepsen":
            self.refused("it is not plain text", "--follow", path)
        self.refused("it is a folder", "--follow", ".")
        self.refused("its records are intervals", "--follow", CASES / "intervals-touch.jsonl")

    def test_bad_lines_get_the_errors_of_check(self):
        keyed = events("0 invoke read [1 nil]", "0 ok read [1 nil]")
        texts = [
            WRITES + "oops\n",
            WRITES + events("0 invoke write 3", "0 invoke write 4"),
            WRITES + events("0 invoke cas 3", "0 ok cas 3"),
            WRITES + events("0 invoke frob 3"),
            keyed + events("0 invoke write 3", "0 ok write 3"),
            keyed + events("0 invoke read [1 nil]", "0 ok read [2 nil]"),
            WRITES + events("0 invoke read nil", "0 ok read 2").replace(":value", ":result"),
            "no history at all\n",
        ]
        for text in texts:
            with self.subTest(text):
                expected = self.check("--json", "-", input=text, status=3).stdout
                self.assertEqual(self.piped(text, "--json", status=3).stdout, expected)

    def test_a_pipe_that_ends_within_its_vector_is_cut_off(self):
        self.assertIn("the history's bracket never closes", self.piped("[" + WRITES, status=3).stdout)

    def test_an_error_cites_lines_from_earlier_rounds(self):
        child = self.follow(WRITES + events("5 invoke write 2") + WRITES * 20_000)
        self.append(child, events("5 invoke write 3"))
        self.assertIn(
            "line 80006: process 5 invokes an operation while its last one is still open (line 5)",
            self.finish(child, 3),
        )

    def test_a_second_history_is_an_error(self):
        text = WRITES.replace("{", "{:history 1, ") + WRITES.replace("{", "{:history 2, ")
        self.assertIn("-#1: line 5: the record names another history", self.piped(text, status=3).stdout)


class Datasets(FollowTest):
    def test_each_gets_the_verdict_and_warnings_of_check(self):
        followed = 0
        for row in manifest_rows():
            text = Path(row["path"]).read_text()
            arguments = "--json", *shlex.split(row["flags"])
            run = self.piped(text, *arguments, status=None)
            if "cannot check --condition" in run.stderr or "records are intervals" in run.stderr:
                continue
            with self.subTest(row=row):
                (expected,), (result,) = (
                    parse_lines(self.check(*arguments, "-", input=text, status=None).stdout),
                    parse_lines(run.stdout),
                )
                fields = ["verdict"] if expected["verdict"] == "invalid" else expected.keys() | result.keys()
                self.assertEqual({f: result.get(f) for f in fields}, {f: expected.get(f) for f in fields})
                followed += 1
        self.assertGreater(followed, 50)

    def test_fields_can_be_named_and_results_given_apart(self):
        rows = [("invoke", {"in": 5}), ("ok", {"out": "done"})], [("invoke", {}), ("ok", {"out": 5})]
        text = "".join(
            json.dumps({"who": 0, "type": kind, "op": {"name": f}, **value}) + "\n"
            for f, records in zip(("write", "read"), rows, strict=True)
            for kind, value in records
        )
        fields = [f"--field={field}" for field in ("process=who", "f=op.name", "input=in", "output=out")]
        self.piped(text, *fields, status=0)
        run = self.piped(text.replace('"out": 5', '"out": 6'), *fields, "--verify", status=1)
        self.assertIn("--verify confirmed 1 invalid object", run.stderr)


if __name__ == "__main__":
    unittest.main()
