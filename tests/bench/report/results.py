# SPDX-License-Identifier: GPL-2.0-only
"""results.json: the full table, with an object for each contender of each run."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from .figures import summarise
from .rows import Run
from .terminal import COLUMNS


def record(run: Run, contender: str) -> dict[str, object]:
    fields: dict[str, object] = {
        "set": run.set_name,
        "board": run.setup,
        "cpus": run.cpus,
        "hz": run.hz,
        "load": run.load,
        "governor": contender,
        "seeds": len(run.samples[contender]),
    }
    for column in COLUMNS:
        if summary := summarise(run, contender, column.figure):
            fields[column.figure] = {key: round(x, 3) for key, x in asdict(summary).items()}
    return fields


def text(runs: Iterable[Run]) -> str:
    records = [record(run, contender) for run in runs for contender in run.samples]
    return json.dumps(records, indent=1, allow_nan=False) + "\n"
