"""Measures the suites against the naive way and against the time inside drivers and compilers. Linux only."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from usage import Usage, measure

SHADER = """shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, uv); }
compilers: glslang
"""


@dataclass
class Run:
    usage: Usage
    executed: int
    mean_passing_seconds: float
    inside: float
    around_drivers: float
    comparing: float


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.binary: str = options.binary
        self.device: list[str] = options.device or ["--driver", "lavapipe"]
        self.jobs: int = options.jobs
        self.source: list[str] = [str(Path(options.pack).resolve())] if options.pack else ["--suite", "full"]
        self.sample: list[str] = [*self.source, "--fraction", str(options.fraction)]
        self.scratch = scratch
        driver_cache = scratch / "driver-cache"
        self.environment = {
            "CHROMACHECK_CACHE": str(scratch / "cache"),
            "CHROMACHECK_TIMINGS": str(scratch / "timings"),
            "MESA_SHADER_CACHE_DIR": str(driver_cache),
            "__GL_SHADER_DISK_CACHE_PATH": str(driver_cache),
            "__GL_SHADER_DISK_CACHE_SKIP_CLEANUP": "1",
        }

    def run(self, tests: list[str], jobs: int) -> Run:
        out, timings = self.scratch / "out", Path(self.environment["CHROMACHECK_TIMINGS"])
        shutil.rmtree(out, ignore_errors=True)
        timings.unlink(missing_ok=True)
        usage = measure(
            [self.binary, "run", *tests, *self.device, "-j", str(jobs), "--out", str(out)], self.environment
        )
        with (out / "results.csv").open() as file:
            rows = [line.split(",")[1:] for line in file if ",Skip," not in line and not line.startswith("#")]
        passing = [float(seconds) for status, seconds in rows if status == "Pass"]
        spent = json.loads(timings.read_text())
        inside = spent["drivers"] + spent["compilers"]
        return Run(
            usage, len(rows), sum(passing) / max(len(passing), 1), inside, spent["around_drivers"], spent["comparing"]
        )

    def listed(self, tests: list[str]) -> str:
        return subprocess.run([self.binary, "list", *tests], check=True, capture_output=True, text=True).stdout

    def deqp_runner(self) -> float:
        caselist = self.scratch / "caselist.txt"
        caselist.write_text(self.listed(self.sample))
        options = ["--deqp", self.binary, "--caselist", str(caselist), "--output", str(self.scratch / "deqp")]
        command = ["deqp-runner", "run", *options, "-j", str(self.jobs), "--", *self.source, *self.device]
        return measure(command, self.environment).wall

    def forget(self) -> None:
        for folder in ("cache", "driver-cache"):
            shutil.rmtree(self.scratch / folder, ignore_errors=True)
            (self.scratch / folder).mkdir()

    def baseline(self) -> float:
        """Tests a second. Of passing tests, with the driver's cache warm, so that chromacheck is not flattered."""
        return self.jobs / self.run([*self.sample, "--isolate"], self.jobs).mean_passing_seconds

    def rates(self, tests: list[str], baseline: Callable[[], float | None]) -> None:
        self.forget()
        cold, warm = self.run(tests, self.jobs), self.run(tests, self.jobs)
        rows = [("cold", cold.usage.wall), ("cold floor", cold.inside / self.jobs)]
        rows += [("warm", warm.usage.wall), ("warm floor", warm.inside / self.jobs)]
        naive = baseline()
        if naive:
            rows.insert(0, ("baseline", warm.executed / naive))
            rows.append(("warm, one job", self.run(tests, 1).usage.wall))
        if naive and tests == self.sample and shutil.which("deqp-runner"):
            rows.append(("warm, under deqp-runner", self.deqp_runner()))
        print(f"\n{' '.join(tests)}: {warm.executed} tests executed, {self.jobs} jobs\n")
        print("| Run | Seconds | Tests a second | Times the baseline |\n|---|---|---|---|")
        for name, seconds in rows:
            rate = warm.executed / seconds
            print(f"| {name} | {seconds:.1f} | {rate:.0f} | {f'{rate / naive:.1f}' if naive else ''} |")
        usage = warm.usage
        share = (usage.own_cpu + warm.around_drivers) / (usage.own_cpu + usage.children_cpu)
        print(
            f"\nWarm, our own work is {share:.0%} of the CPU time, and the supervisor takes {usage.own_megabytes:.0f} MB."
        )
        sizes = cold.usage.worker_megabytes
        quarters = [sizes[len(sizes) * part // 4 : len(sizes) * (part + 1) // 4] for part in range(4)]
        print(
            "Cold, the largest worker by quarter of the run, in MB:", *(f"{max(it, default=0):.0f}" for it in quarters)
        )

    def scale(self, counts: list[int]) -> None:
        print(
            "\n| Tests, all executed | Seconds | Supervisor, MB | Worker at the start and end, MB |\n|---|---|---|---|"
        )
        for count in counts:
            seeds = list(range(1000))
            targets = ", ".join(f"{{size: 4x4, uv: [0, {1 + step / 1e4}]}}" for step in range(count // len(seeds)))
            case = self.scratch / "scale.yaml"
            case.write_text(f"{SHADER}frame: {{size: 4x4, pattern: noise, seed: {seeds}}}\ntarget: [{targets}]\n")
            usage = self.run([str(case)], self.jobs).usage
            sizes = [size for size in usage.worker_megabytes if size] or [0]
            worker = f"{sizes[len(sizes) // 10]:.0f}, {sizes[-1]:.0f}"
            print(f"| {count} | {usage.wall:.1f} | {usage.own_megabytes:.0f} | {worker} |")

    def mesa(self) -> None:
        self.device = ["--driver", "mesa"]
        self.forget()
        print(f"\n`core` on Mesa's six hardware drivers, {self.jobs} jobs\n")
        print("| Run | Tests executed | Seconds | CPU seconds |\n|---|---|---|---|")
        for name in ("cold", "warm"):
            run = self.run(["--suite", "core"], self.jobs)
            cpu = run.usage.own_cpu + run.usage.children_cpu
            print(f"| {name} | {run.executed} | {run.usage.wall:.1f} | {cpu:.1f} |")
        shader = Path(__file__).resolve().parent.parent / "tests/shaders/blit.hlsl"
        check = [self.binary, "check", str(shader), "--out", str(self.scratch / "check")]
        _, with_table, without = (measure([*check, *more], self.environment).wall for more in ([], [], ["--no-mesa"]))
        print(f"\nTheir table adds {with_table - without:.2f} s to a `check` of {without:.2f} s.")

    def singles(self) -> None:
        listing = measure([self.binary, "list", *self.source], self.environment).wall
        print(f"\nListing {self.listed(self.source).count(chr(10))} tests takes {listing:.2f} s.")
        case = self.scratch / "large.yaml"
        case.write_text(f"{SHADER}frame: {{size: 3840x2160}}\n")
        run = self.run([str(case)], self.jobs)
        ours = run.usage.wall - run.inside
        print(f"A 3840x2160 picture is judged in {run.comparing:.2f} s, of {ours:.2f} s outside driver and compiler.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="After --, the options that choose the device.")
    parser.add_argument("--binary", required=True, help="the chromacheck executable")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--fraction", type=int, default=40, help="the sample is one in so many tests of the full suite")
    parser.add_argument("--sample-only", action="store_true", help="leave out the whole suite, which takes minutes")
    parser.add_argument("--pack", help="measure this pack, cold and warm only: there may be no compilers for the rest")
    parser.add_argument("--mesa", action="store_true", help="measure only the drivers of `setup mesa`")
    parser.add_argument("--scale", type=int, nargs="*", default=[10_000, 100_000], help="sizes of a synthetic suite")
    parser.add_argument("device", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        if options.mesa:
            bench.mesa()
            return
        if options.pack:
            bench.rates(bench.source, lambda: None)
            return
        baseline = cache(bench.baseline)
        bench.rates(bench.sample, baseline)
        if not options.sample_only:
            bench.rates(bench.source, baseline)
        bench.scale(options.scale)
        bench.singles()


if __name__ == "__main__":
    main()
