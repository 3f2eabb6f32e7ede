#!/usr/bin/env python3
"""Rewrites the generated part of docs/findings.md from results folders of the full suite, one for each driver."""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parent.parent / "docs" / "findings.md"
START, END = "<!-- scripts/findings.py writes from here -->\n", "<!-- to here -->\n"
COMPILERS = ["glslang", "shaderc", "dxc", "slangc"]

Result = dict[str, Any]


def construct(result: Result) -> str:
    """The case file, which holds the construct in each language."""
    return "/".join(result["name"].split("/")[:2])


def word(result: Result) -> str:
    picture = result.get("fault") or ("lucky" if "max_error" in result else "rule")
    if result["status"] == "warn":
        return f"*{picture}*"
    what = result.get("fault") or ("rule" if result.get("rules") else result["status"])
    return f"**{what}**"


def cell(results: list[Result]) -> str:
    ran = [result for result in results if result["status"] != "skip"]
    words = Counter(word(result) for result in ran if result["status"] != "pass")
    if not words:
        return "ok" if ran else "skip" if results else ""
    commonest, count = max(words.items(), key=lambda item: (item[0].startswith("**"), item[1]))
    return commonest if count == len(ran) else f"{commonest} {count}/{len(ran)}"


def row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def totals(runs: dict[str, Any]) -> str:
    statuses = ["pass", "warn", "fail", "crash", "timeout", "error", "skip"]
    text = row(["Driver", "Device and version", *statuses]) + row(["---"] * (len(statuses) + 2))
    for name, run in runs.items():
        device = run["environment"]["devices"][0]
        counts = Counter(result["status"] for result in run["results"])
        text += row([name, f"{device['name']}, {device['driver_version']}", *(f"{counts[it]:,}" for it in statuses)])
    compilers = {f"{it['name']} {it['version']}" for run in runs.values() for it in run["environment"]["compilers"]}
    return f"{text}\nCompilers: {', '.join(sorted(compilers))}.\n"


def names(cases: list[str]) -> str:
    folders: dict[str, list[str]] = defaultdict(list)
    for case in cases:
        folder, name = case.split("/")
        folders[folder].append(name)
    return "".join(f"- `{folder}`: {', '.join(files)}\n" for folder, files in folders.items())


def table(runs: dict[str, Any]) -> str:
    groups: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
    for name, run in runs.items():
        for result in run["results"]:
            groups[construct(result), name, result["compiler"]].append(result)
    columns = [(name, compiler) for name in runs for compiler in COMPILERS]
    rows = {case: [cell(groups[case, *column]) for column in columns] for case in sorted({key[0] for key in groups})}
    quiet = [case for case, cells in rows.items() if not any("*" in it for it in cells)]
    text = row(["Construct", *(f"{name}<br>{compiler}" for name, compiler in columns)])
    text += row(["---"] * (len(columns) + 1))
    text += "".join(row([case, *cells]) for case, cells in rows.items() if case not in quiet)
    never_ran = [case for case in quiet if "ok" not in rows[case]]
    passed = [case for case in quiet if case not in never_ran]
    text += f"\nEvery test that ran passed, on every driver, in:\n\n{names(passed)}"
    return f"{text}\nSkipped everywhere:\n\n{names(never_ran)}" if never_ran else text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="DRIVER=FOLDER")
    named = (argument.split("=", 1) for argument in parser.parse_args().runs)
    runs = {name: json.loads((Path(folder) / "results.json").read_bytes()) for name, folder in named}
    before, rest = PAGE.read_text().split(START)
    PAGE.write_text(f"{before}{START}\n{totals(runs)}\n{table(runs)}\n{END}{rest.split(END)[1]}")


if __name__ == "__main__":
    main()
