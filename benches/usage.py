"""What a command costs. Linux only."""

import math
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Usage:
    """What one command cost."""

    wall: float
    own_cpu: float
    children_cpu: float
    own_megabytes: float
    # Of the largest process, workers included.
    peak_megabytes: float
    # The resident size of the largest render worker, now and then.
    worker_megabytes: list[float]


def megabytes(pid: str, field: str) -> float:
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def render_workers(pid: int) -> list[str]:
    try:
        children = [
            child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
        ]
        return [child for child in children if b"render" in Path(f"/proc/{child}/cmdline").read_bytes()]
    except OSError:
        return []


class Failed(Exception):
    """The command could not do its work."""


class TooSlow(Exception):
    """The command was stopped."""


def measure(command: list[str], environment: dict[str, str], cwd: Path | None = None, limit: float = math.inf) -> Usage:
    started = time.monotonic()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, env=os.environ | environment, cwd=cwd, stdout=log, stderr=log)
        own = 0.0
        workers: list[float] = []
        ticks = 0
        # The process is left unreaped, so that its own time can be told from its children's.
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
            own = max(own, megabytes(str(process.pid), "VmHWM"))
            if ticks % 50 == 0:
                workers += sorted(megabytes(worker, "VmRSS") for worker in render_workers(process.pid))[-1:]
            if time.monotonic() - started > limit:
                process.kill()
                process.wait()
                raise TooSlow
            ticks += 1
            time.sleep(0.01)
        wall = time.monotonic() - started
        fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        user, system, children_user, children_system = (int(it) / os.sysconf("SC_CLK_TCK") for it in fields[11:15])
        _, status, resources = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            log.seek(0)
            raise Failed(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return Usage(wall, user + system, children_user + children_system, own, resources.ru_maxrss / 1024, workers)
