"""Measures what the layer of `chromacheck watch` costs a player on lavapipe. Linux only."""

import argparse
import os
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

SHADERS = Path(__file__).resolve().parent.parent / "tests/programs/player/shaders"


def output(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


class Player:
    def __init__(self, binary: Path, scratch: Path) -> None:
        pinned = Path(output(binary, "setup", "--quiet", "--print-paths").splitlines()[0])
        self.command = [str(binary.parent / "examples/player"), f"loader={pinned}/lib/libvulkan.so.1", "measure"]
        for key, source in (("vertex", "cover.vert"), ("shader", "video.frag")):
            module = scratch / f"{key}.spv"
            output(pinned / "bin/glslang", "--quiet", "-V", "-DVALUES", SHADERS / source, "-o", module)
            self.command.append(f"{key}={module}")
        manifest = next(pinned.glob("share/vulkan/icd.d/lvp_icd*.json"))
        # With one rendering thread a frame's work is serial, so its CPU time is its time on an idle machine.
        self.alone = os.environ | {"VK_DRIVER_FILES": str(manifest), "LP_NUM_THREADS": "1"}
        variables = shlex.split(output(binary, "watch", "--out", scratch, "--print-env", "--keep-pictures"))
        self.watched = self.alone | dict(variable.split("=", 1) for variable in variables)
        self.recording = scratch / "recording"

    def play(self, options: str, environment: dict[str, str]) -> tuple[float, list[float]]:
        """The CPU seconds that a typical frame takes, and the resident megabytes after each tenth of the frames."""
        *sizes, seconds = output(*self.command, *options.split(), environment=environment).splitlines()
        return float(seconds.split()[-1]), [int(line.split()[1]) / 1024 for line in sizes]


def frame_times(player: Player, rounds: int) -> None:
    print("| Frame | Alone, ms | Watched, ms | Added |\n|---|---|---|---|")
    for width, height, frames in ((1920, 1080, 50), (640, 360, 200), (64, 64, 2000)):
        options = f"width={width} height={height} frames={frames}"
        # In pairs, so that a busy machine slows both alike.
        pairs = [[player.play(options, it)[0] for it in (player.alone, player.watched)] for _ in range(rounds)]
        alone, watched = (1000 * statistics.median(pair[at] for pair in pairs) for at in (0, 1))
        added = statistics.median(pair[1] / pair[0] - 1 for pair in pairs)
        print(f"| {width}x{height} | {alone:.3f} | {watched:.3f} | {added:.1%} |", flush=True)


def memory(player: Player, frames: int) -> None:
    print(f"\n| {frames} frames, each with a new view | MB after a tenth | MB at the end |\n|---|---|---|")
    for name, environment in (("alone", player.alone), ("watched", player.watched)):
        _, sizes = player.play(f"churn frames={frames}", environment)
        print(f"| {name} | {sizes[0]:.1f} | {sizes[-1]:.1f} |", flush=True)
    print(f"\nThe recording has {max(player.recording.glob('*.jsonl')).stat().st_size} bytes.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="chromacheck, with examples/player beside it")
    parser.add_argument("--rounds", type=int, default=9, help="of the frame times; 0 leaves them out")
    parser.add_argument("--frames", type=int, default=100_000, help="for the memory; 0 leaves it out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        player = Player(options.binary.resolve(), Path(scratch))
        if options.rounds:
            frame_times(player, options.rounds)
        if options.frames:
            memory(player, options.frames)


if __name__ == "__main__":
    main()
