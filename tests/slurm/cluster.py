"""A real Slurm of one node, on 127.0.0.1, with its own key, ports and files. It needs no privileges."""

import contextlib
import getpass
import os
import socket
import subprocess

from support import wait_until

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=node Default=YES
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


@contextlib.contextmanager
def daemon(command, environment):
    """Runs a daemon until the block ends. Its log goes to standard error, which CTest shows on a failure."""
    with subprocess.Popen(command, env=environment) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def cluster(folder):
    """Yields the environment in which Slurm's commands reach the cluster."""
    folder.mkdir()
    controller_port, node_port = free_ports()
    host, user = socket.gethostname().split(".")[0], getpass.getuser()
    settings = {"controller_port": controller_port, "node_port": node_port, "host": host, "user": user}
    (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, **settings))
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))

    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH"))
    }
    environment |= {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": os.environ["PATH"] + ":/usr/sbin"}
    munge_files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
    munged = [
        "munged",
        "--foreground",
        *(f"--{name}={folder}/munge.{end}" for name, end in munge_files.items()),
    ]

    def ask(*command):
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout.strip()

    with contextlib.ExitStack() as stack:
        daemons = []

        def start(command, is_ready):
            daemons.append(stack.enter_context(daemon(command, environment)))
            wait_until(lambda: any(process.poll() is not None for process in daemons) or is_ready())
            for process in daemons:
                if process.poll() is not None:
                    raise RuntimeError(f"{process.args[0]} has exited")

        start(munged, (folder / "munge.socket").exists)
        start(["slurmctld", "-D"], lambda: "UP" in ask("scontrol", "ping"))
        start(["slurmd", "-D", "-N", "node"], lambda: ask("sinfo", "-h", "-o", "%t") == "idle")
        try:
            yield environment
        finally:
            ask("scancel", "--partition", "all")
            wait_until(lambda: not ask("squeue", "-h"))
