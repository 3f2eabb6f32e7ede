#!/usr/bin/env python3
"""Holds what statistics say against what pixels show, from two runs on one GPU: drawn, and under --shim.

It fails if `not-converted` is said of a right picture.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Result = dict[str, Any]


def read(folder: str) -> dict[str, Result]:
    return {it["name"]: it for it in json.loads((Path(folder) / "results.json").read_bytes())["results"]}


def picture(result: Result) -> str:
    return str(result.get("fault") or ("right" if "max_error" in result else "none"))


def signal(result: Result) -> str:
    return str(result.get("fault") or result.get("ending") or result["status"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drawn", help="a results folder")
    parser.add_argument("built", help="a results folder")
    options = parser.parse_args()
    drawn, built = read(options.drawn), read(options.built)
    pairs = {name: (picture(drawn[name]), signal(it)) for name, it in built.items() if name in drawn}
    print("| Picture | Statistics | Tests |\n|---|---|---|")
    for (seen, said), count in sorted(Counter(pairs.values()).items()):
        print(f"| {seen} | {said} | {count} |")
    if accused := [name for name, pair in pairs.items() if pair == ("right", "not-converted")]:
        sys.exit("\n".join(["Falsely accused:", *accused]))


if __name__ == "__main__":
    main()
