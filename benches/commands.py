"""Times every command on a small and a large input, side by side with an earlier build. Linux only."""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from usage import Failed, TooSlow, measure

HERE = Path(__file__).resolve().parent
CHECK = "check --with glslang --no-mesa --driver lavapipe --out out"
RUN = "run --driver lavapipe"
PLANES = "planes.frag --planes y,cb,cr --format yuv420p --stream bt601,narrow"
SWEEP = "--suite full -t ^sweep/magnified/glsl/glslang/ -j 1"
CHANGING = "^constructs/sample-projective-bias/glsl/glslang/nv12-64x64-chart/"
WRONG_MATRIX = "scale=in_color_matrix=bt601,format=rgb24"


@dataclass
class Row:
    title: str
    words: str
    # Whether it first runs once untimed, to fill the caches of the compilers and the driver.
    is_warmed: bool = True
    # Commands that make its inputs. Each build makes its own, since it may not read a later one's.
    before: tuple[str, ...] = ()


class Inputs:
    """Makes the files that the commands read."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        shutil.copytree(HERE / "inputs", folder)

    def run(self, *command: str | Path) -> str:
        return subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    def ffmpeg(self, words: str) -> None:
        self.run("ffmpeg", "-v", "error", "-y", *words.split())

    def findings(self, count: int) -> str:
        """A shader that breaks a rule on each of its lines."""
        lines = "".join(f"    colour += texelFetch(video, ivec2({at}, 0), 0);\n" for at in range(count))
        source = (self.folder / "plain.frag").read_text().replace("uv); }", f"uv);\n{lines}}}")
        (self.folder / f"findings-{count}.frag").write_text(source)
        return f"findings-{count}.frag --ycbcr video"

    def skips(self, count: int) -> str:
        # In a child, since each command's peak memory starts at this process's.
        names = self.run("bash", "-c", '"$0" list --suite full | grep -v founding | awk "NR % 20 == 0"', self.binary)
        (self.folder / f"skips-{count}.txt").write_text("\n".join(random.Random(count).sample(names.split(), count)))
        return f"skips-{count}.txt"

    def cases(self, count: int) -> str:
        """So many small tests, each with a golden of its own."""
        (self.folder / f"cases-{count}").mkdir()
        case = (
            "---\nname: c{0}\nshader: {{file: ../plain.frag}}\ngolden: {0}.png\nframe: {{pattern: noise, seed: {0}}}\n"
        )
        (self.folder / f"cases-{count}/a.yaml").write_text("".join(map(case.format, range(count))))
        return f"cases-{count}"

    def player(self) -> str:
        pinned = Path(self.run(self.binary, "setup", "--quiet", "--print-paths").splitlines()[0])
        shaders = HERE.parent / "tests/programs/player/shaders"
        for name in ("cover.vert", "video.frag"):
            self.run(pinned / "bin/glslang", "--quiet", "-V", "-DVALUES", shaders / name, "-o", f"{name}.spv")
        manifest = next(pinned.glob("share/vulkan/icd.d/lvp_icd*.json"))
        words = ["env", f"VK_DRIVER_FILES={manifest}", str(self.binary.parent / "examples/player")]
        words += [f"loader={pinned}/lib/libvulkan.so.1", "vertex=cover.vert.spv", "shader=video.frag.spv"]
        return shlex.join(words)

    def screenshot(self, name: str, video: str, width: int, screen: str = "3840x2160") -> str:
        """A video with the wrong matrix in a window, on a wallpaper that is as hard to decode as a photograph."""
        wallpaper = f"gradients=size={screen}:seed=1:c0=silver:c1=steelblue,noise=alls=6"
        graph = f"[1]{WRONG_MATRIX},scale={width}:-1[video];[0][video]overlay=(W-w)/3:(H-h)/3:format=rgb"
        self.ffmpeg(f"-f lavfi -i {wallpaper} -i {video} -filter_complex {graph} -frames:v 1 -q:v 3 {name}")
        return f"diagnose {name} --out out"


def shader_rows(inputs: Inputs) -> Iterator[Row]:
    for title, shader in [("a graded shader", "grade.frag"), ("a conversion by hand", PLANES)]:
        yield Row(f"`check`, {title}, 64x64", f"{CHECK} {shader}")
        yield Row(f"`check`, {title}, 1080p", f"{CHECK} {shader} --size 1920x1080", False)
    yield Row("`check`, a plain sample, 1080p", f"{CHECK} plain.frag --size 1920x1080")
    yield Row("`check`, a plain sample, 4K", f"{CHECK} plain.frag --size 3840x2160", False)
    for count in (800, 8000):
        yield Row(f"`lint`, {count:,} findings", f"lint --with glslang {inputs.findings(count)}", False)
    player = inputs.player()
    for count in (5, 500):
        words = f"watch --driver lavapipe --out out -- {player} pipelines={count}"
        yield Row(f"`watch`, {count} graded pipelines, with the program", words, count < 100)


def suite_rows(inputs: Inputs) -> Iterator[Row]:
    yield Row("`run`, `smoke`", f"{RUN} --suite smoke --out out")
    yield Row("`run`, a fortieth of `full`", f"{RUN} --suite full --fraction 40 --out out")
    yield Row("`run`, a sweep on one job", f"{RUN} {SWEEP} --out out")
    for count in (1000, 10_000):
        words = f"{RUN} --suite smoke -t founding --skips {inputs.skips(count)} --out out"
        yield Row(f"`run`, {count:,} skips", words, False)
    for suite in ("smoke", "full"):
        yield Row(f"`list`, `{suite}`", f"list --suite {suite}", False)
    for suite in ("smoke", "core"):
        yield Row(f"`pack`, `{suite}`", f"pack --suite {suite} --out {suite}.pack")
    for count in (100, 1000):
        yield Row(f"`golden`, {count:,} tests", f"golden {inputs.cases(count)}", False)
    for size, tests in [("`smoke`", "--suite smoke"), ("a fortieth of `full`", "--suite full --fraction 40")]:
        whole = (f"{RUN} {tests} --out whole",)
        yield Row(f"`report`, {size}", "report whole", False, whole)
        yield Row(f"`compare`, {size}", "compare whole whole", False, whole)
    for suite in ("smoke", "core"):
        shards = tuple(f"{RUN} --suite {suite} --fraction 2 --fraction-start {at} --out {at}" for at in (1, 2))
        yield Row(f"`merge`, `{suite}`", "merge 1 2 --out out", False, shards)
    for size in ("64x64", "1920x1080"):
        made = (f"{CHECK} plain.frag --size {size} --save-case saved.yaml", f"{RUN} saved.yaml --out saved")
        yield Row(f"`repro`, {size}", "repro saved saved --out bug", False, made)
    yield Row("`bisect`, two drivers", f"bisect -t {CHANGING} --drivers swiftshader lavapipe")
    for words in ("doctor", "schema", "gallery --out out"):
        yield Row(f"`{words.split()[0]}`", words, False)


def picture_rows(inputs: Inputs) -> Iterator[Row]:
    for size in ("640x360", "3840x2160"):
        yield Row(f"`clip`, {size}", f"clip --size {size} --seconds 1 --out {size}.mp4", False)
    inputs.run(inputs.binary, "clip", "--out", "chart.y4m", "--seconds", "1")
    inputs.ffmpeg("-f lavfi -i mandelbrot=size=3840x2160:maxiter=200 -frames:v 1 -pix_fmt yuv420p movie.y4m")
    inputs.ffmpeg("-i movie.y4m -vf scale=in_color_matrix=bt709,format=rgb24 good.png")
    frame = "--frame movie.y4m --model bt709"
    yield Row("`diagnose`, the chart, 720p", inputs.screenshot("small.png", "chart.y4m", 640, "1280x720"), False)
    yield Row("`diagnose`, the chart, 4K", inputs.screenshot("chart.png", "chart.y4m", 2560), False)
    yield Row("`diagnose`, a 4K `--frame`", f"{inputs.screenshot('full.png', 'movie.y4m', 3840)} {frame}", False)
    yield Row("`diagnose`, the same in a corner", f"{inputs.screenshot('inset.png', 'movie.y4m', 480)} {frame}", False)
    yield Row("`diagnose`, a 4K `--good`", f"{inputs.screenshot('bad.png', 'movie.y4m', 2560)} --good good.png", False)
    for title, charts in [("one chart", "-t bt709-narrow-8bit$"), ("every chart", "")]:
        yield Row(f"`play`, {title}", f"play {charts} --out out -- ffmpeg -i {{clip}} -frames:v 1 {{shot}}")


def cells(binary: Path, row: Row, inputs: Path, folder: Path, limit: float) -> list[str]:
    """CPU seconds, seconds, peak megabytes, and the share of the CPU time that is the driver's and the compilers'."""
    shutil.rmtree(folder / "work", ignore_errors=True)
    work, timings = shutil.copytree(inputs, folder / "work", copy_function=os.link), folder / "timings"
    environment = {"CHROMACHECK_TIMINGS": str(timings), "MESA_SHADER_CACHE_DIR": str(folder / "driver-cache")}
    try:
        for words in [*row.before, *[row.words] * (1 + row.is_warmed)]:
            timings.unlink(missing_ok=True)
            usage = measure([str(binary), *shlex.split(words)], environment, work, limit)
    except TooSlow:
        return ["", f"over {limit:.0f}", "", ""]
    except Failed as failure:
        return [f"fails: {str(failure).strip().splitlines()[-1][:60]}", "", "", ""]
    cpu = usage.own_cpu + usage.children_cpu
    totals = timings.read_text().splitlines() if timings.exists() else []
    theirs = usage.children_cpu - sum(json.loads(line)["around_drivers"] for line in totals)
    return [f"{cpu:.2f}", f"{usage.wall:.2f}", f"{usage.peak_megabytes:.0f}", f"{max(theirs, 0) / max(cpu, 0.01):.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="chromacheck, with examples/player beside it")
    parser.add_argument("--earlier", type=Path, help="the build to compare it with")
    parser.add_argument("--only", type=re.compile, default="", help="the rows whose title matches")
    parser.add_argument("--limit", type=float, default=240, help="the seconds after which a command is stopped")
    options = parser.parse_args()
    binaries = [it.resolve() for it in (options.binary, options.earlier) if it]
    titles = ["CPU s", "s", "MB", "Drivers and compilers"]
    titles += [f"Earlier: {titles[0]}", *titles[1:]] * bool(options.earlier)
    print(f"| Command | {' | '.join(titles)} |\n{'|---' * (len(titles) + 1)}|")
    with tempfile.TemporaryDirectory() as scratch:
        for group in (shader_rows, suite_rows, picture_rows):
            inputs = Inputs(binaries[0], Path(scratch, group.__name__))
            for row in (it for it in group(inputs) if options.only.search(it.title)):
                folders = [Path(scratch, f"build-{at}") for at in range(len(binaries))]
                measured = [cells(it, row, inputs.folder, own, options.limit) for it, own in zip(binaries, folders)]
                print(f"| {row.title} | {' | '.join(cell for own in measured for cell in own)} |", flush=True)


if __name__ == "__main__":
    main()
