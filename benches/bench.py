"""Measures chromacheck against the naive way and against the time inside drivers and compilers. Linux only."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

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
class Usage:
    """What one command cost."""

    wall: float
    own_cpu: float
    children_cpu: float
    own_megabytes: float
    # The resident size of the largest render worker, now and then.
    worker_megabytes: list[float]


@dataclass
class Run:
    usage: Usage
    executed: int
    mean_passing_seconds: float
    inside: float
    around_drivers: float
    comparing: float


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


def measure(command: list[str], environment: dict[str, str]) -> Usage:
    started = time.monotonic()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, env=os.environ | environment, stdout=log, stderr=log)
        own = 0.0
        workers: list[float] = []
        ticks = 0
        # The process is left unreaped, so that its own time can be told from its children's.
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
            own = max(own, megabytes(str(process.pid), "VmHWM"))
            if ticks % 50 == 0:
                workers += sorted(megabytes(worker, "VmRSS") for worker in render_workers(process.pid))[-1:]
            ticks += 1
            time.sleep(0.01)
        wall = time.monotonic() - started
        fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        user, system, children_user, children_system = (int(it) / os.sysconf("SC_CLK_TCK") for it in fields[11:15])
        if process.wait() not in (0, 1):
            log.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return Usage(wall, user + system, children_user + children_system, own, workers)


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

    def screenshots(self) -> None:
        """FFmpeg draws each: a video in a window, on a wallpaper that is as hard to decode as a photograph."""

        def ffmpeg(*arguments: str) -> None:
            subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], cwd=self.scratch, check=True)

        chart, movie, good = (str(self.scratch / name) for name in ("chart.y4m", "movie.y4m", "good.png"))
        subprocess.run([self.binary, "clip", "--out", chart, "--seconds", "1"], check=True, capture_output=True)
        once, converted = ["-frames:v", "1"], "scale=in_color_matrix=bt709,format=rgb24"
        ffmpeg("-f", "lavfi", "-i", "mandelbrot=size=3840x2160:maxiter=200", *once, "-pix_fmt", "yuv420p", movie)
        wallpaper = "gradients=size=3840x2160:seed=1:c0=silver:c1=steelblue,noise=alls=6"
        ffmpeg("-f", "lavfi", "-i", wallpaper, *once, "wallpaper.png")
        ffmpeg("-i", movie, "-vf", converted, good)
        red = "extractplanes=y,format=rgb24,lutrgb=g=0:b=0"
        own, wrong = ["--frame", movie, "--model", "bt709"], "scale=in_color_matrix=bt601,format=rgb24"
        rows = [
            ("the chart, PNG", chart, wrong, 2560, "png", []),
            ("the chart, small, JPEG", chart, wrong, 480, "jpg", []),
            ("a 4K `--frame`, full screen", movie, wrong, 3840, "png", own),
            ("a 4K `--frame`, small", movie, wrong, 480, "png", own),
            ("a 4K `--good`", movie, wrong, 2560, "png", ["--good", good]),
            ("alone, with no chart", movie, red, 2560, "png", []),
        ]
        print("\n| A 3840x2160 screenshot | Seconds | CPU seconds | MB | Named |\n|---|---|---|---|---|")
        for title, video, filters, width, kind, options in rows:
            shot, out = self.scratch / f"shot.{kind}", self.scratch / "out"
            graph = f"[1]{filters},scale={width}:-1[video];[0][video]overlay=(W-w)/3:(H-h)/3:format=rgb"
            ffmpeg("-i", "wallpaper.png", "-i", video, "-filter_complex", graph, *once, "-q:v", "3", str(shot))
            usage = measure([self.binary, "diagnose", str(shot), *options, "--out", str(out)], self.environment)
            result = json.loads((out / "results.json").read_text())["results"][0]
            named = result.get("fault") or f"assumed {result['screenshot']['assumed']['model']}"
            print(f"| {title} | {usage.wall:.1f} | {usage.own_cpu:.1f} | {usage.own_megabytes:.0f} | {named} |")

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
    parser.add_argument("--screenshots", action="store_true", help="measure only `diagnose`, which needs ffmpeg here")
    parser.add_argument("--scale", type=int, nargs="*", default=[10_000, 100_000], help="sizes of a synthetic suite")
    parser.add_argument("device", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        if options.mesa:
            bench.mesa()
            return
        if options.screenshots:
            bench.screenshots()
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
