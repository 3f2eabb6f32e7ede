"""Holds what `diagnose` said of a screenshot against the truth, and sums up a survey."""

import re
from collections import Counter

MIN_NAMED = 0.95
MAX_PASSED = 0.01
MAX_UNDECIDED = 0.03
# The outcomes of a visible fault, and of a right picture.
OF_FAULTS = ["named", "likely", "missed", "undecided", "passed", "misnamed"]
OF_RIGHT = ["right", "right-undecided", "accused"]
# `alone` is a right picture with nothing to hold it against, for which exit 2 is the only true answer.
OTHERS = ["invisible", "alone", "crashed", "not-drawn"]
GOOD = ["named", "likely", "right", "invisible", "alone"]


def copy_of(result, rects):
    """Which copy of the video a result is about: the one whose middle is nearest to its own."""
    found = re.fullmatch(r"(\d+)x(\d+)\+?(-?\d+)\+?(-?\d+)", result.get("screenshot", {}).get("rect", ""))
    if not found:
        return 0
    width, height, left, top = map(int, found.groups())
    distances = [abs(complex(x + w / 2 - left - width / 2, y + h / 2 - top - height / 2)) for x, y, w, h in rects]
    return distances.index(min(distances))


def of_result(faults, result):
    """The outcome of one result that has a fault, for a copy that has some."""
    said = {result[key] for key in ("fault", "second_fault") if key in result} - {"unexplained"}
    is_confident = bool(said) and result["screenshot"]["confident"]
    if faults[0]["name"] == "unexplained":
        return "misnamed" if is_confident else "likely" if said else "named"
    particulars = result.get("particulars", "")
    named = [it for it in faults if said & {it["name"], *it["synonyms"]} and it["words"] in particulars]
    true = {name for it in named for name in (it["name"], *it["synonyms"])}
    if not said <= true.union(*(it["implied"] for it in faults)):
        return "misnamed" if is_confident else "missed"
    if any(fault["is_visible"] and fault not in named for fault in faults):
        return "missed"
    return "named" if is_confident else "likely"


def outcome(truth, code, results):
    faults, rects = truth["faults"], truth["rects"]
    failed = [result for result in results if "fault" in result]
    if code not in (0, 1, 2) or (code == 1 and not failed) or (code == 0 and (failed or not results)):
        return "crashed"
    if any(not faults or copy_of(result, rects) != 0 for result in failed):
        return "accused"
    if not faults:
        if truth["way"] == "alone" and code == 2:
            return "alone"
        judged = {copy_of(result, rects) for result in results}
        return "right" if code == 0 and len(judged) == len(rects) else "right-undecided"
    # The worst of them counts, should one copy get several results.
    worst = max((of_result(faults, result) for result in failed), key=OF_FAULTS.index, default=None)
    if worst != "misnamed" and not any(fault["is_visible"] for fault in faults):
        return "invisible"
    return worst or ("passed" if code == 0 else "undecided")


def kind(truth):
    """The row of a screenshot in the table of faults."""
    if len(truth["faults"]) > 1:
        return "two at once"
    return truth["faults"][0]["name"] if truth["faults"] else "none" if "sdr" in truth["stream"] else "none, HDR"


def table(title, pairs):
    """`pairs` has a row's name and an outcome for each screenshot."""
    counts = Counter(pairs)
    columns = [it for it in OF_FAULTS + OF_RIGHT + OTHERS if any(it == found for _, found in counts)]
    rows = [[title, *columns], ["---"] * (len(columns) + 1)]
    rows += [[name, *(str(counts[name, it] or "") for it in columns)] for name in sorted({name for name, _ in counts})]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def figures(outcomes):
    """A line for each target, with whether it is met."""
    counts = Counter(outcomes)
    faulty, right = (sum(counts[it] for it in group) for group in (OF_FAULTS, OF_RIGHT))
    named, passed, undecided = counts["named"] + counts["likely"], counts["passed"], counts["right-undecided"]

    def share(count, total):
        return f"{count} of {total}, {count / max(total, 1):.1%}"

    return [
        (f"Visible faults named: {share(named, faulty)}; {counts['likely']} as likely", named >= MIN_NAMED * faulty),
        (f"Visible faults passed: {share(passed, faulty)}", not passed or passed < MAX_PASSED * faulty),
        (f"Right pictures accused: {counts['accused']} of {right}", not counts["accused"]),
        (f"Right pictures undecided: {share(undecided, right)}", not undecided or undecided < MAX_UNDECIDED * right),
        (f"Misnamed with confidence: {counts['misnamed']}", not counts["misnamed"]),
        (
            f"Crashed: {counts['crashed']}; not drawn: {counts['not-drawn']}",
            not counts["crashed"] + counts["not-drawn"],
        ),
    ]
