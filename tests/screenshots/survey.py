"""Draws seeded screenshots, has `chromacheck diagnose` name each, and counts how often it is right.

Fails if it names too few of the visible faults, names one wrongly with confidence, or accuses a right picture."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import desktop
import numpy as np
import video

LEAST_NAMED = 0.95
FINE = ["wrong-siting", "wrong-chroma-filter"]
# With how often each is drawn. The empty one is a right picture.
FAULTS = {
    "": 24,
    "wrong-matrix": 10,
    "wrong-range": 7,
    "luma-only": 5,
    "chroma-swapped": 4,
    "chroma-zero": 3,
    "no-conversion": 3,
    "bit-shift": 3,
    "channel-order": 3,
    "plane-pitch": 6,
    "flipped": 3,
    "srgb-twice": 4,
    "srgb-missing": 4,
    "black": 1,
    "wrong-siting": 3,
    "wrong-chroma-filter": 2,
    "wrong-matrix+wrong-range": 4,
    "chroma-swapped+wrong-matrix": 1,
    "chroma-swapped+wrong-range": 1,
    "wrong-range+srgb-twice": 1,
    "wrong-matrix+srgb-missing": 1,
    "luma-only+flipped": 1,
    "wrong-matrix+flipped": 1,
    "unexplained": 5,
}


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def particulars(rng, fault, frame, way):
    """What `video.play` takes for this fault, and the words that a right diagnosis has."""
    width, texel_bytes = frame.planes[0].shape[1], (frame.bits + 7) // 8
    if fault == "wrong-matrix":
        model = pick(rng, [it for it in ["bt601", "bt601", "bt709", "bt709", "bt2020"] if it != frame.model])
        return model, "" if way == "good" else f"BT.{model[2:]} was used"
    if fault == "wrong-range":
        return (other := "full" if frame.range == "narrow" else "narrow"), f"{other} range was used"
    if fault == "plane-pitch":
        padded = pick(
            rng, [it for step in (32, 64, 128, 256) if (it := -(-width // step) * step) != width] + [width + 16]
        )
        written, read = (padded, width) if rng.random() < 0.7 else (width, padded)
        is_chroma_alone = rng.random() < 0.2
        # A chroma row is as long as the luma's in two planes, and half as long in three. The picture is the same.
        words = f"rows {written * texel_bytes} bytes apart were read {read * texel_bytes} apart"
        if is_chroma_alone and way == "chart":
            words = f"chroma rows {written * texel_bytes // 2} bytes apart were read {read * texel_bytes // 2} apart"
        # A scrambled chart cannot say its depth.
        return (written, read, is_chroma_alone), words if way == "frame" or frame.bits == 8 else ""
    if fault == "bit-shift":
        shift = pick(rng, [-6, -2, -2, -1, 1, 2] if frame.bits > 8 else [-2, -1, 1, 2])
        return shift, f"{'down' if shift < 0 else 'up'} by {abs(shift)}"
    if fault == "wrong-siting":
        sitings = [(x, y) for x in video.SITINGS for y in video.SITINGS]
        return pick(rng, [it for it in sitings if it != frame.siting]), ""
    choices = {
        "luma-only": ["red", "red", "grey"],
        "no-conversion": ["(Cr, Y, Cb)", "(Y, Cb, Cr)"],
        "channel-order": ["bgr", "bgr", "gbr", "brg"],
        "flipped": ["upside down", "mirrored"],
    }
    if fault in choices:
        return (choice := pick(rng, choices[fault])), "" if fault == "flipped" else choice
    return pick(rng, list(video.FOREIGN)) if fault == "unexplained" else True, ""


def draw(seed, folder, options):
    """Writes a screenshot and its inputs, and returns the truth about it."""
    rng = np.random.default_rng(seed)
    names = [it for it in rng.choice(list(FAULTS), p=np.array([*FAULTS.values()]) / 100).split("+") if it]
    is_fine = any(name in FINE for name in names)
    way = pick(rng, ["chart", "chart", "frame", "frame", "frame", "good"])
    # A right picture in RGB has neither chroma samples nor codes.
    way = "frame" if way == "good" and (is_fine or {"plane-pitch", "bit-shift"} & {*names}) else way
    way = "frame" if "black" in names else "alone" if not names and rng.random() < 0.12 else way
    model, range_ = pick(rng, ["bt709", "bt709", "bt601", "bt601", "bt2020"]), pick(rng, ["narrow", "narrow", "full"])
    bits, kind, arguments = pick(rng, [8, 8, 8, 10]), "chart", []
    if way == "chart":
        size, raw = (1360, 768), folder / "chart.yuv"
        format_ = "yuv420p" if bits == 8 else "yuv420p10"
        clip = [options.binary, "clip", "--out", raw, "--model", model, "--range", range_, "--format", format_]
        subprocess.run(clip, check=True, capture_output=True)
        frame = video.Frame(video.read_planes(raw, size, bits), model, range_, bits, ("cosited", "midpoint"))
        raw.unlink()
    else:
        size = pick(rng, [(640, 360), (854, 480), (720, 540), (960, 400), (406, 720)])
        photos = sorted(map(str, options.photos.iterdir())) if options.photos else []
        # The number is drawn first, so that a seed with a drawn scene is the same with and without photographs.
        kind = pick(rng, photos if rng.random() < 0.5 and photos else video.SCENES)
        frame = video.encode(video.scene(rng, kind, size), model, range_, bits)
    if way == "frame":
        video.write_y4m(frame, folder / "movie.y4m")
        arguments += ["--frame", "movie.y4m"]
    if way in ("chart", "frame"):
        arguments += ["--model", model]
        if is_fine or (not names and rng.random() < 0.4):
            is_fine, arguments = True, [*arguments, "--siting", ",".join(frame.siting), "--chroma-filter", "linear"]

    details = {name: particulars(rng, name, frame, way) for name in names}
    faults = {name: detail for name, (detail, _) in details.items()}
    layout = desktop.lay_out(rng, size, is_fine and (bool(names) or rng.random() < 0.7))
    shown = desktop.shown(video.play(frame, faults), layout)
    shot = desktop.save(shown, layout, folder / "shot")
    if way == "good":
        picture, other = video.play(frame, {}), desktop.lay_out(rng, size)
        other.turns, other.management, other.overlays = 0, None, []
        other.rect = other.rect if (other.rect[2] > other.rect[3]) == (size[0] > size[1]) else None
        # The picture alone, another player's screenshot, or the same player's on a better day.
        other = pick(rng, [None, other if other.rect else None, layout if layout.turns == 0 else None])
        picture.save(good := folder / "good.png", compress_level=1)
        good = desktop.save(desktop.shown(picture, other), other, folder / "good") if other else good
        arguments += ["--good", good.name]

    def without(name):
        return desktop.shown(video.play(frame, {it: faults[it] for it in faults if it != name}), layout)

    return {
        "way": way,
        "scene": Path(kind).stem,
        "stream": [model, range_, bits],
        "faults": {name: words for name, (_, words) in details.items()},
        "details": str(faults),
        "visible": [name for name in names if desktop.differs(shown, without(name), name in FINE)],
        "arguments": [shot.name, *arguments],
        "rect": layout.rect,
        "layout": f"{layout.turns} turns, {layout.scaler}, quality {layout.quality}, {layout.overlays}",
        "is_managed": layout.management is not None,
    }


def judge(truth, result):
    named = {result[key] for key in ("fault", "second_fault") if key in result}
    is_confident = result.get("screenshot", {}).get("confident", False)
    faults, visible = truth["faults"], set(truth["visible"])
    if not faults:
        return "accused" if named else "passed" if result or truth["way"] == "alone" else "not found"
    if "unexplained" in faults:
        if named - {"unexplained"}:
            return "misnamed" if is_confident else "no model: doubtful"
        return "no model: unexplained" if named else "no model: missed" if visible else "invisible"
    is_true = named <= set(faults) and all(faults[name] in result["particulars"] for name in named)
    if is_confident and not is_true:
        return "misnamed"
    if not visible:
        return "invisible"
    return "missed" if not (is_true and visible <= named) else "named" if is_confident else "named as likely"


def try_seed(seed, options):
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep / str(seed) if options.keep else Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        stored = folder / "truth.json"
        if not stored.exists():
            stored.write_text(json.dumps(draw(seed, folder, options)))
        truth, out = json.loads(stored.read_text()), Path(scratch) / "results"
        command = [options.binary, "diagnose", *truth["arguments"], "--out", out]
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        result = {} if ran.returncode == 2 else json.loads((out / "results.json").read_text())["results"][0]
        assert ran.returncode in (2, int("fault" in result)), ran.stderr
    outcome = judge(truth, result)
    if outcome not in ("passed", "named", "named as likely", "invisible", "no model: unexplained"):
        said = "\n".join(result.get("message", ran.stderr).splitlines()[:3])
        about = ", ".join(
            str(truth[key]) for key in ("way", "scene", "stream", "details", "rect", "layout", "is_managed")
        )
        print(f"{seed} {outcome}: {about}\n{said}\n", flush=True)
    return truth["way"], outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", required=True, type=lambda path: Path(path).resolve())
    parser.add_argument("--seeds", default="0-499", help="as 0-499, or 3,7,20-29")
    parser.add_argument("--photos", type=Path, help="a folder of photographs, for half of the scenes")
    parser.add_argument("--keep", type=Path, help="keep the screenshots here, and use again those that are there")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    spans = [[int(end) for end in span.split("-")] for span in options.seeds.split(",")]
    seeds = [seed for span in spans for seed in range(span[0], span[-1] + 1)]
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = Counter(pool.map(lambda seed: try_seed(seed, options), seeds))
    ways, totals = sorted({way for way, _ in outcomes}), Counter(outcome for _, outcome in outcomes.elements())
    print(f"| Outcome | {' | '.join(ways)} | All |\n{'|---' * (len(ways) + 2)}|")
    for outcome, total in sorted(totals.items()):
        print(f"| {outcome} | {' | '.join(str(outcomes[way, outcome]) for way in ways)} | {total} |")
    named = totals["named"] + totals["named as likely"]
    visible = named + totals["missed"] + totals["misnamed"]
    print(f"\nNamed {named} of {visible} visible faults, in {len(seeds)} screenshots.")
    return int(named < LEAST_NAMED * visible or totals["misnamed"] + totals["accused"] > 0)


if __name__ == "__main__":
    sys.exit(main())
