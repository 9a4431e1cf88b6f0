"""The folders of host/ include each other in one direction, and a model is named only in its own folder."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each may include itself and those before it.
LAYERS = (
    "base", "report", "history", "input", "monitors", "problem", "device",
    "models", "sweep", "solve", "explain", "pipeline", "follow", "api", "cli",
)  # fmt: skip
# The program is a client of linsweep.h, with its own copy of these.
SHARED_WITH_CLI = {"base", "report", "cli"}


def complaint(source, header):
    """Why a file may not include a header, or None. Both are paths as an #include spells them."""
    layer, *rest = source.split("/")
    folder, *inside = header.split("/")
    if layer not in LAYERS:
        return f"{layer} is not among the layers"
    if ".." in header.split("/"):
        return "an include starts at host/ or kernels/"
    if not inside:
        return None  # linsweep.h, or the kernels' layout.h
    if layer == "cli" and folder not in SHARED_WITH_CLI:
        return "the program uses the library through linsweep.h"
    if folder in LAYERS and LAYERS.index(folder) > LAYERS.index(layer):
        return f"{folder} comes after {layer}"
    may_name_model = layer == "models" and rest[0] in (inside[0], "registry.c")
    if folder == "models" and len(inside) > 1 and not may_name_model:
        return "a model is reached through models/model.h"
    return None


class Layers(unittest.TestCase):
    def test_every_include_points_the_right_way(self):
        includes = [
            (str(path.relative_to(ROOT / "host")), header)
            for path in sorted(ROOT.glob("host/**/*.[ch]"))
            for header in re.findall(r'^\s*#\s*include "(.+)"', path.read_text(), re.M)
        ]
        self.assertGreater(len(includes), 100)
        wrong = [
            f"host/{source} includes {header}: {why}"
            for source, header in includes
            if (why := complaint(source, header))
        ]
        self.assertFalse(wrong, "\n" + "\n".join(wrong))

    def test_an_include_that_points_the_wrong_way_is_refused(self):
        for source, header in [
            ("explain/hints.c", "pipeline/run.h"),
            ("device/pool.c", "models/model.h"),
            ("explain/hints.c", "models/kv/operands.h"),
            ("models/set/encode.c", "models/kv/operands.h"),
            ("cli/check.c", "solve/solver.h"),
            ("base/text.c", "../cli/check.h"),
            ("elsewhere/new.c", "base/text.h"),
        ]:
            with self.subTest(source=source, header=header):
                self.assertIsNotNone(complaint(source, header))


if __name__ == "__main__":
    unittest.main()
