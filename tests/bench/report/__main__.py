# SPDX-License-Identifier: GPL-2.0-only
"""Print the table and the verdicts, and write the files. Exit with 3 if a must is missed."""

import argparse
import sys
from pathlib import Path

from . import manual, plots, readme, results, terminal
from .rows import read_runs
from .targets import judge, read_targets

EXIT_MISSED = 3


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="report", description=__doc__)
    parser.add_argument("out", type=Path, help="has rows.txt, and gets table.txt and results.json")
    parser.add_argument("--targets", type=Path, required=True)
    parser.add_argument("--whole", action="store_true", help="a must that no run measured fails")
    parser.add_argument("--plots", type=Path, help="a directory for gnuplot's data")
    parser.add_argument("--blocks", type=Path, help="a directory for scripts/publish")
    parser.add_argument("--loads", type=Path, nargs="*", default=[], help="the lists of loads")
    return parser.parse_args()


def lines_of(*paths: Path) -> list[str]:
    return [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def write(directory: Path, files: dict[str, str]) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (directory / name).write_text(text, encoding="utf-8")


def report(arguments: argparse.Namespace) -> int:
    runs = read_runs(lines_of(arguments.out / "rows.txt"))
    judgement = judge(runs, read_targets(lines_of(arguments.targets)), arguments.whole)
    table = terminal.text(runs, judgement)
    sys.stdout.write(table)
    write(arguments.out, {"table.txt": table, "results.json": results.text(runs)})
    if arguments.plots:
        write(arguments.plots, plots.files(runs))
    if arguments.blocks:
        blocks = manual.blocks(runs, judgement, manual.describe_loads(lines_of(*arguments.loads)))
        blocks["headline"] = readme.table(runs)
        write(arguments.blocks, {name: f"{text}\n" for name, text in blocks.items()})
    return EXIT_MISSED if judgement.missed else 0


def main() -> int:
    try:
        return report(parse_arguments())
    except (OSError, ValueError) as error:
        print(f"report: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
