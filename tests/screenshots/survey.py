"""Has FFmpeg and real players draw seeded screenshots, has `chromacheck diagnose` name each, and scores it.

Fails if it names too few of the visible faults, passes too many, names one wrongly with confidence, accuses a right
picture, or leaves too many right ones undecided."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import drawing
import score
import sources
from ffmpeg import FFmpeg
from standard import NotStandard


def truth_of(seed, folder, studio):
    """Draws the seed, unless the folder has it."""
    stored = folder / "truth.json"
    if not stored.exists():
        folder.mkdir(parents=True, exist_ok=True)
        stored.write_text(json.dumps(drawing.draw(seed, folder, studio)) + "\n")
    return json.loads(stored.read_text())


def traits(truth):
    """The words by which --only finds a screenshot."""
    words = [fault["name"] for fault in truth["faults"]] or ["none"]
    words += [truth["way"], truth["scene"], truth["framing"].replace(" ", "-"), truth["drawer"].split()[0]]
    return {*words, *truth["stream"].split()}


def describe(truth):
    faults = [f"{it['name']} ({it['about']}){'' if it['is_visible'] else ' invisible'}" for it in truth["faults"]]
    rects = " and ".join("{2}x{3}{0:+}{1:+}".format(*rect) for rect in truth["rects"])
    layout = [f"{key} {value}" for key, value in truth["layout"].items() if value and value != [0, 0, 1, 1]]
    return (
        f"{' + '.join(faults).replace(' ()', '') or 'none'}; {truth['scene']} {truth['stream']}; {truth['drawer']}\n"
        f"  {' '.join(truth['arguments'])}; {truth['framing']} at {rects}, {', '.join(layout)}"
    )


def diagnose(binary, truth, folder, out):
    """The exit code, the results, and what was said."""
    command = [binary, "diagnose", *truth["arguments"], "--out", out]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    stored = out / "results.json"
    results = json.loads(stored.read_text())["results"] if stored.exists() else []
    return ran.returncode, results, ran.stdout + ran.stderr


def try_seed(seed, options, studio):
    """The truth and the outcome, or None for a seed that --only leaves out."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)) / str(seed)
        try:
            truth = truth_of(seed, folder, studio)
        except (NotStandard, sources.Unavailable, RuntimeError) as error:
            print(f"{seed} not-drawn: {error}\n", flush=True)
            return None, "not-drawn"
        if options.only and not options.only & traits(truth):
            return None
        if options.draw_only:
            return truth, "drawn"
        code, results, said = diagnose(options.binary, truth, folder, Path(scratch) / "results")
    outcome = score.outcome(truth, code, results)
    if outcome in options.show if options.show else outcome not in score.GOOD:
        lines = "".join(f"  > {line.strip()}\n" for line in [line for line in said.splitlines() if line.strip()][:3])
        print(f"{seed} {outcome}: {describe(truth)}\n{lines}", flush=True)
    return truth, outcome


def parse_arguments():
    def words(text):
        return set(text.split(","))

    def seeds(text):
        spans = [[int(end) for end in span.split("-")] for span in text.split(",")]
        return [seed for span in spans for seed in range(span[0], span[-1] + 1)]

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", required=True, type=lambda path: Path(path).resolve())
    parser.add_argument("--seeds", default="0-499", type=seeds, help="as 0-499, or 3,7,20-29")
    parser.add_argument("--photos", type=Path, help="a folder of photographs, for scenes and wallpapers")
    parser.add_argument("--ffmpeg", action="append", help="an FFmpeg to draw with; several take turns")
    parser.add_argument("--no-players", action="store_true", help="draw only with filters, whatever is installed")
    parser.add_argument("--keep", type=Path, help="keep the screenshots here, and use again those that are there")
    parser.add_argument("--draw-only", action="store_true", help="with --keep: do not run `diagnose`")
    parser.add_argument("--only", type=words, help="judge only these, as blended,none,chart,pq,mpv,zoomed,two-copies")
    parser.add_argument("--show", type=words, help="print these outcomes, as passed,accused [default: the bad ones]")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if options.draw_only and not options.keep:
        parser.error("--draw-only needs --keep")
    if unknown := (options.show or set()) - {*score.OF_FAULTS, *score.OF_RIGHT, *score.OTHERS}:
        parser.error(f"--show: no outcome is called {', '.join(unknown)}")
    return options


def main():
    options = parse_arguments()
    photos = sorted(map(str, options.photos.iterdir())) if options.photos else []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        ffmpegs = [FFmpeg(path) for path in options.ffmpeg or ["ffmpeg"]]
        studio = drawing.Studio(ffmpegs, sources.Charts(options.binary, Path(scratch)), photos, not options.no_players)
        is_drawing = not options.keep or not all((options.keep / f"{it}/truth.json").exists() for it in options.seeds)
        tried = [it for it in pool.map(lambda seed: try_seed(seed, options, studio), options.seeds) if it]
    if not tried:
        sys.exit("no screenshot matches --only")
    drawn = [(truth, outcome) for truth, outcome in tried if truth]
    drawers = Counter(truth["drawer"].split()[0] for truth, _ in drawn)
    print(f"Drawn by: {', '.join(f'{name} {count}' for name, count in drawers.most_common())}.")
    if rejected := sum(bool(truth["rejected"]) for truth, _ in drawn):
        print(f"For {rejected} seeds a drawer's picture was not the standard's, and another drew it: see truth.json.")
    if is_drawing and studio.lacks():
        print(f"LACKING here, so other drawers and scenes stood in: {', '.join(studio.lacks())}.")
    if options.draw_only:
        return int(len(drawn) < len(tried))
    for title, row in [("Way in", lambda it: it["way"]), ("Framing", lambda it: it["framing"]), ("Fault", score.kind)]:
        print(f"\n{score.table(title, [(row(truth), outcome) for truth, outcome in drawn])}")
    figures = score.figures(outcome for _, outcome in tried)
    print("".join(f"\n{'ok  ' if is_met else 'FAIL'} {line}" for line, is_met in figures))
    return int(not all(is_met for _, is_met in figures))


if __name__ == "__main__":
    sys.exit(main())
