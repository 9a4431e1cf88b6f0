"""Histories that other harnesses record: their field names, --field, and the fields that they lack."""

import json
import unittest
from pathlib import Path

from support import ProgramTest, parse_lines

GO_FIELDS = [
    *("--field", "f=Input.Op", "--field", "key=Input.Key"),
    *("--field", "input=Input.Value", "--field", "value=Output.Value"),
]


def timed(*records, call="call", done="return"):
    """The records as intervals that follow one another."""
    return [record | {call: 10 * i, done: 10 * i + 5} for i, record in enumerate(records)]


def go_operation(name, value, result):
    return {"ClientId": 0, "Input": {"Op": name, "Key": "k", "Value": value}, "Output": {"Value": result}}


class Fields(ProgramTest):
    def result(self, records, *flags, reading=()):
        """The result, which must be the same from a pack."""
        path = Path("h.edn" if isinstance(records, str) else "h.jsonl")
        path.write_text(
            records if isinstance(records, str) else "".join(json.dumps(r) + "\n" for r in records)
        )
        (result,) = parse_lines(self.check("--json", *flags, *reading, path, status=None).stdout)
        self.linsweep("pack", *reading, "-o", "h.lsw", path, status=None)
        self.assertEqual(parse_lines(self.check("--json", *flags, "h.lsw", status=None).stdout), [result])
        return result

    def verdict(self, records, *flags, **how):
        result = self.result(records, *flags, **how)
        self.assertNotIn("warnings", result)
        return result["verdict"]

    def refusal(self, records, *flags, **how):
        return self.result(records, *flags, **how)["error"]["message"]

    def test_porcupines_operations(self):
        for output in (None, 0, True, False, "", "ok", {}):
            for read, verdict in ((2, "valid"), (1, "invalid"), (0, "invalid")):
                operations = [("write", 1, output), ("write", 2, output), ("read", 0, read)]
                records = [{"ClientId": 0, "F": f, "Input": i, "Output": o} for f, i, o in operations]
                with self.subTest(output=output, read=read):
                    self.assertEqual(self.verdict(timed(*records, call="Call", done="Return")), verdict)

    def test_a_value_beside_an_output(self):
        write = {"f": "write", "value": 1, "output": "ok"}
        for read, verdict in (
            ({"value": None, "output": 2}, "invalid"),
            ({"value": 0, "output": 1}, "valid"),
            ({"value": 1, "output": "log text"}, "valid"),
        ):
            self.assertEqual(self.verdict(timed(write, {"f": "read", **read})), verdict, read)

    def test_a_cas_reports_whether_it_took_effect(self):
        def history(output, read):
            cas = {"f": "cas", "input": [1, 2], "output": output}
            return timed({"f": "write", "input": 1}, cas, {"f": "read", "output": read})

        for output, read, verdict in ((True, 2, "valid"), (False, 1, "valid"), (False, 2, "invalid")):
            self.assertEqual(self.verdict(history(output, read)), verdict)
            self.assertEqual(self.verdict(history(output, read), "--model", "auto"), verdict)
        self.assertEqual(self.verdict(history(False, 1), "--failed-cas", "observe"), "invalid")
        self.assertIn("--field output=", self.refusal(history({"ok": False}, 2)))
        self.assertIn("not clear", self.refusal(timed({"f": "acquire", "output": False}), "-m", "mutex"))

    def test_a_result_of_nil_is_not_replaced_by_the_input(self):
        self.assertEqual(self.verdict(timed({"f": "wr", "input": 1, "output": None}), "-m", "wr"), "invalid")

    def test_a_question_has_its_answer_for_output(self):
        for answer, verdict in ((True, "valid"), (False, "invalid")):
            records = timed({"f": "add", "input": 1}, {"f": "contains", "input": 1, "output": answer})
            self.assertEqual(self.verdict(records, "-m", "set"), verdict)

    def test_a_mapped_value_leaves_the_output_to_be_found(self):
        records = timed({"f": "write", "in": {"v": 1}, "Output": None}, {"f": "read", "Output": 2})
        self.assertEqual(self.verdict(records, reading=("--field", "value=in.v")), "invalid")

    def test_events_with_inputs_and_outputs(self):
        for read, verdict in ((1, "valid"), (2, "invalid")):
            events = [("invoke", "write", {"input": 1}), ("ok", "write", {})]
            events += [("invoke", "read", {}), ("ok", "read", {"output": read})]
            records = [{"process": 0, "type": kind, "f": f, **rest} for kind, f, rest in events]
            self.assertEqual(self.verdict(records), verdict)

    def test_paths_into_nested_objects(self):
        for read, verdict in (("b", "valid"), ("a", "invalid")):
            records = timed(
                go_operation("put", "a", ""), go_operation("put", "b", ""), go_operation("get", "", read)
            )
            self.assertEqual(self.verdict(records, "-m", "kv", reading=GO_FIELDS), verdict)
        self.assertRegex(self.refusal(records, "-m", "kv"), r'"Input.Op", .*--field f=Input.Op')

    def test_a_mistyped_path_passes_nothing(self):
        records = timed(go_operation("write", 1, None), go_operation("read", None, 2))
        for field, unread in (("value=Output.Valeu", '"Output.Value"'), ("key=Key", '"Input.Key"')):
            self.assertIn(unread, self.refusal(records, reading=[*GO_FIELDS, "--field", field]))
        self.refused("NAME is one of", "check", "--field", "vaule=x", "h.jsonl")

    def test_a_needed_field_under_another_name(self):
        for records, message in (
            (timed({"f": "write", "val": 1}, {"f": "read", "val": 2}), 'no write has a "value".*"val"'),
            (
                timed({"f": "write", "value": 1}, {"f": "read", "result": 2}),
                'no read has a "value".*"result"',
            ),
            (timed({"f": "write", "arg": 1, "output": 0}), 'no operation has an "input".*"arg"'),
            ([{"history": timed({"f": "read"})}], 'jq -c \'."history"'),
            (
                "{:pid 0 :type :invoke :f :read}",
                "no :process. Its fields are :pid, :type, :f; write {:process",
            ),
            ("{:process 0 :type :invoke :op :read}", "no :f. Its fields are :process, :type, :op"),
            (timed({"f": "write", "value": 1}, done="end"), 'no operation has a "return".*"end"'),
            (
                "{:process 0 :type :invoke :f :read :time 1}\n"
                "{:process 0 :type :ok :f :read :val 2 :time 2}\n",
                "no read has a :value; the fields that were not read: :val\\.",
            ),
            (
                "{:process 0 :type :invoke :f :write :value 1}\n{:process 0 :type :ok :f :write :value 1}\n"
                "{:process 0 :type :invoke :f :read}\n{:process 0 :type :ok :f :read :result 2}\n",
                "no read has a :value; the fields that were not read: :result\\.",
            ),
        ):
            with self.subTest(message):
                self.assertRegex(self.refusal(records), message)

    def test_no_unread_name_passes_for_another(self):
        names = ["result", "region", "reason", *(f"x{a}{b}" for a in "abcd" for b in "efgh")]
        pairs = [(a, b) for a in names for b in names if a != b]
        for template in (
            '{{"history":{},"process":0,"type":"{}","f":"{}",{}"{}":2}}\n',
            "{{:history {} :process 0 :type :{} :f :{} {}:{} 2}}\n",
        ):
            value = '"value":1,' if '"' in template else ":value 1 "
            lines = [
                template.format(i, kind, *fields)
                for i, (beside, instead) in enumerate(pairs)
                for fields in (("write", value, beside), ("read", "", instead))
                for kind in ("invoke", "ok")
            ]
            results = parse_lines(self.check("--json", "-", input="".join(lines), status=3).stdout)
            self.assertEqual([result["verdict"] for result in results], ["error"] * len(pairs))

    def test_each_history_of_a_stream_is_judged_alone(self):
        for template, good, bad in (
            ('{"history":%d,"process":0,"type":"%s","f":"write",%s}\n', '"value":1', '"val":1'),
            ("{:history %d :process 0 :type :%s :f :write %s}\n", ":value 1", ":val 1"),
        ):
            lines = [template % (i, t, bad if i % 2 else good) for i in range(6) for t in ("invoke", "ok")]
            run = self.check("--json", "-", input="".join(lines), status=3)
            self.assertEqual([r["verdict"] for r in parse_lines(run.stdout)], ["valid", "error"] * 3)

    def test_shards_divide_a_stream_by_the_mapped_name(self):
        records = [
            {
                "run": i // 2,
                "history": i,
                "f": "read" if i % 2 else "write",
                "value": i,
                "call": i,
                "return": i,
            }
            for i in range(400)
        ]
        Path("h.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        runs = [
            self.check("--json", "--field", "history=run", "--shard", f"{i}/2", "h.jsonl", status=1)
            for i in (0, 1)
        ]
        self.assertEqual([r["operations"] for run in runs for r in parse_lines(run.stdout)], [2] * 200)

    def test_fields_that_are_not_needed_may_be_missing(self):
        node = {"node": "n1"}
        self.assertEqual(
            self.verdict(timed({"f": "acquire", **node}, {"f": "release", **node}), "-m", "mutex"), "valid"
        )
        self.assertEqual(
            self.verdict(timed({"f": "read", **node}, {"f": "write", "value": 1, **node})), "valid"
        )
        events = [("invoke", "read"), ("ok", "read"), ("invoke", "write :value 1"), ("ok", "write :value 1")]
        edn = "".join(
            f"{{:history {i} :process 0 :node 1 :type :{t} :f :{f}}}\n" for i in range(3) for t, f in events
        )
        self.check("--strict", "-", input=edn)
        crashed = {"f": "write", "value": 1, "call": 1, "return": None, **node}
        self.assertEqual(self.result([crashed])["verdict"], "valid")

    def test_sequential_needs_processes(self):
        records = timed({"f": "write", "value": 1}, {"f": "write", "value": 2}, {"f": "read", "value": 1})
        flags = "--condition", "sequential"
        self.assertIn("no program order", self.result(records, *flags)["warnings"][0])
        records = [record | {"thread": 1} for record in records]
        self.assertRegex(self.refusal(records, *flags), '"thread".*--field process=')
        self.assertEqual(self.verdict(records, *flags, reading=("--field", "process=thread")), "invalid")

    def test_a_record_has_a_limit_of_fields(self):
        wide = {"f": "read", "call": 1} | {f"x{i}": 1 for i in range(70_000)}
        self.assertIn("limit of 65,536", self.refusal([wide]))
        self.assertIn(
            "limit of 65,536", self.check("-", input="f,call\nread,1" + "," * 70_000, status=3).stdout
        )

    def test_a_quote_that_never_closes_has_a_limit(self):
        table = 'f,value,call\nwrite,"a,1\n' + "write,1,3\n" * 200_000
        self.assertRegex(self.check("-", input=table, status=3).stdout, "line 2: .*limit of 1 MiB")

    def test_a_key_field_that_is_not_the_key(self):
        Path("h.edn").write_text(
            "{:process 0 :type :invoke :f :write :value 1 :key 1}\n"
            "{:process 0 :type :ok :f :write :value 1 :key 2}\n"
        )
        self.assertIn("--keys none", self.check("h.edn", status=3).stdout)
        self.check("--keys", "none", "h.edn")

    def test_a_failure_on_a_last_line_with_no_end(self):
        rows = "f,call,return,value\nwrite,1,2,12\nread,3,4,1"
        columns = "0\t:invoke\t:write\t12\n0\t:ok\t:write\t12\n0\t:invoke\t:read\tnil\n0\t:ok\t:read\t1"
        for name, text, later in (
            ("h.csv", rows, "\nread,5,6,12"),
            ("h.txt", columns, "\n0\t:invoke\t:read\tnil"),
        ):
            for ending, warns in (("", True), ("\n", False), (later, False)):
                Path(name).write_text(text + ending)
                self.assertEqual("last line" in self.check(name, status=1).stderr, warns, (name, ending))

    def test_a_folder_may_hold_other_tables(self):
        Path("run").mkdir()
        Path("run/history.csv").write_text("f,value,call,return\nwrite,1,1,2\nread,2,3,4\n")
        Path("run/metrics.csv").write_text("time,value\n1,2\n")
        Path("run/ops.csv").write_text("op,val,start_ns,end_ns\nwrite,1,1,2\n")
        results = parse_lines(self.check("--json", "run", status=1).stdout)
        self.assertEqual([result["history"] for result in results], ["run/history.csv", "run/ops.csv"])
        self.assertIn("--field", results[1]["error"]["message"])


if __name__ == "__main__":
    unittest.main()
