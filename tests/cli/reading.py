"""Short histories, and how the program reads them: as text and from a pack."""

import json
from pathlib import Path

from support import ProgramTest, outcomes


def calls(*operations, more=""):
    """One process's operations, each (f, the invocation's value, the completion's if it differs)."""
    return "".join(
        f"{{:process 0, :type :{kind}, :f :{f}, :value {value}{more}}}\n"
        for f, *values in operations
        for kind, value in (("invoke", values[0]), ("ok", values[-1]))
    )


def intervals(*operations):
    return "".join(
        json.dumps({"process": 0, "f": f, "value": value, "call": 2 * i, "return": 2 * i + 1}) + "\n"
        for i, (f, value) in enumerate(operations)
    )


class ReadingTest(ProgramTest):
    def result(self, text, *options):
        """The result of a history, which must be the same from a pack."""
        name = "h.jsonl" if text.startswith('{"') else "h.edn"
        Path(name).write_text(text)
        self.linsweep("pack", "-o", "h.lsw", name)
        direct, packed = (
            self.check("--json", *options, path, status=None).stdout for path in (name, "h.lsw")
        )
        self.assertEqual(outcomes(packed), outcomes(direct))
        return json.loads(direct)

    def assert_read(self, text, verdict, keys, *options):
        """`keys` lists the failing ones, or for a valid history counts the objects."""
        result = self.result(text, *options)
        self.assertEqual(result["verdict"], verdict, result)
        failing = [finding["key"] for finding in result.get("invalid", [])]
        self.assertEqual(failing or result["objects"], keys)
        self.assertNotIn("warnings", result)

    def assert_error(self, text, pattern, *options):
        self.assertRegex(self.result(text, *options).get("error", {}).get("message", ""), pattern)
