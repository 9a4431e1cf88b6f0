"""linsweep-slurm on a real Slurm: a shard that is killed part of the way changes no result."""

import os
import signal
import unittest
from pathlib import Path

from cluster import cluster
from support import LINSWEEP, ROOT, ProgramTest, wait_until

HISTORIES, SHARDS = 12000, 3

# At first, shards 1 and 2 write to a pipe that nobody reads, so they stall with some results saved.
STALLING_LINSWEEP = f"""#!/bin/bash
if [[ ${{SLURM_ARRAY_TASK_ID:-0}} != 0 && ! -v SLURM_RESTART_COUNT ]]; then
    mkfifo "pipe-$SLURM_ARRAY_TASK_ID"
    echo "$$ ${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID" >"stalled-$SLURM_ARRAY_TASK_ID"
    exec "{LINSWEEP}" "$@" --json 1<>"pipe-$SLURM_ARRAY_TASK_ID"
fi
exec "{LINSWEEP}" "$@"
"""


class Slurm(ProgramTest):
    def stalled(self, shard):
        """The process id and the Slurm job id of a shard that has saved some of its results."""
        results = Path(f"results/share-{shard}.jsonl")
        wait_until(lambda: results.exists() and results.stat().st_size)
        return Path(f"stalled-{shard}").read_text().split()

    def test_killed_shards_are_requeued_and_resumed(self):
        streams = [self.stream(HISTORIES // SHARDS, name=f"{index}.edn") for index in range(SHARDS)]
        expected = self.check("--json", *streams, status=1).stdout.splitlines()
        Path("stalling").write_text(STALLING_LINSWEEP)
        Path("stalling").chmod(0o755)
        Path().chmod(0o755)  # munged insists that everyone can reach its socket
        slurm = self.enterContext(cluster(Path("cluster").absolute())) | {
            "LINSWEEP": Path("stalling").absolute()
        }

        script = ROOT / "packaging/linsweep-slurm"
        summary = self.execute(
            script, SHARDS, "results", "--device", "host", *streams, env=slurm
        ).stdout.strip()
        killed, _ = self.stalled(1)
        _, out_of_time = self.stalled(2)
        os.kill(int(killed), signal.SIGKILL)
        self.execute("scancel", "--batch", "--signal", "USR1", out_of_time, env=slurm)
        wait_until(lambda: not self.execute("squeue", "-h", env=slurm).stdout)

        self.assertIn("ExitCode=1:0", self.execute("scontrol", "show", "job", summary, env=slurm).stdout)
        self.assertRegex(Path("results/summary.out").read_text(), f"\n{HISTORIES:,} histories")
        self.assertNotIn("Incomplete", Path("results/summary.html").read_text())
        for shard in (1, 2):
            self.assertIn("from the earlier run", Path(f"results/share-{shard}.out").read_text())
        lines = [line for path in Path("results").glob("*.jsonl") for line in path.read_text().splitlines()]
        self.assertEqual(sorted(lines), sorted(expected))


if __name__ == "__main__":
    unittest.main()
