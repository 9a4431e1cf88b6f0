"""What worked with the release still works, and gives the results that the release gave. See README.md."""

import contextlib
import json
import tempfile
import unittest

from observe import HERE, copy_fixtures, observe
from support import BUILD, LINSWEEP, ProgramTest

# These fields depend on the machine, the search or the wording, so only their types are pinned. The same goes
# for every float.
UNPINNED = {"device", "configurations", "settled", "slowest", "time", "sentence", "hints", "order"}
UNPINNED_IF_UNKNOWN = {"event", "line", "open", "crashed"}


def differences(released, current, unpinned, place="", pinned=True):
    """Yields each place where `current` lacks or changes something of `released`. It may have more fields."""
    if type(released) is not type(current):
        yield f"{place}: was {released!r}, is {current!r}"
    elif isinstance(released, dict):
        if "reason" in released:
            unpinned = unpinned | UNPINNED_IF_UNKNOWN
        for field, value in released.items():
            if field in current:
                is_pinned = pinned and field not in unpinned
                yield from differences(value, current[field], unpinned, f"{place}/{field}", is_pinned)
            else:
                yield f"{place}/{field}: is missing"
    elif isinstance(released, list) and (len(released) == len(current) or not pinned):
        for index, (old, new) in enumerate(zip(released, current, strict=False)):
            yield from differences(old, new, unpinned, f"{place}/{index}", pinned)
    elif pinned and place.endswith("/error/message"):
        if not current.startswith(released):  # It may go on to say what would work.
            yield f"{place}: was {released!r}, is {current!r}"
    elif pinned and not isinstance(released, float) and released != current:
        yield f"{place}: was {released!r}, is {current!r}"


class Release(ProgramTest):
    def replay(self, step):
        released, current = step["observed"], observe(LINSWEEP, step["command"])
        if field := step.get("matched_by"):
            by_name = {line[field]: line for line in current["stdout"]}
            current["stdout"] = [by_name.get(line[field]) for line in released["stdout"]]
        unpinned = UNPINNED | set(step.get("unpinned", []))
        self.assertEqual(list(differences(released, current, unpinned)), [], step["command"])

    def test_commands(self):
        for line in (HERE / "expected.jsonl").read_text().splitlines():
            steps = json.loads(line)
            with (
                self.subTest(steps[0]["command"]),
                tempfile.TemporaryDirectory() as folder,
                contextlib.chdir(folder),
            ):
                copy_fixtures(folder)
                for step in steps:
                    self.replay(step)

    def test_client(self):
        copy_fixtures(".")
        for header in ("released", "current"):
            with self.subTest(header):
                run = self.execute(BUILD / "tests/release" / f"client_{header}")
                self.assertMultiLineEqual(run.stdout, (HERE / "client.expected").read_text())

    def test_the_library_keeps_its_soname(self):
        self.assertIn(
            "[liblinsweep.so.0]", self.execute("readelf", "--dynamic", BUILD / "liblinsweep.so").stdout
        )


if __name__ == "__main__":
    unittest.main()
