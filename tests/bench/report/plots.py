# SPDX-License-Identifier: GPL-2.0-only
"""The data for the gnuplot scripts in tests/bench."""

import math
from collections.abc import Iterator, Sequence

from .contenders import is_turned, slowdown_of
from .dial import Point, compare
from .rows import Run

PANELS = (
    ("hikey", 1, "every-17ms"),
    ("hikey", 1, "random-2ms"),
    ("hikey", 1, "mp3"),
    ("hikey", 1, "bursts-40ms"),
    ("hikey", 4, "redis"),
    ("hikey", 4, "samba"),
)
# Settings that are closer than this, in points of speed and energy, share a label.
LABEL_POINTS = 7
BEFORE_BURST_US = 20_000
AFTER_BURST_US = 200_000


def labels(settings: Sequence[Point]) -> list[tuple[Point, str]]:
    groups: list[list[Point]] = []
    for point in settings:
        head = groups[-1][0] if groups else None
        if head and math.hypot(point.speed - head.speed, point.energy - head.energy) < LABEL_POINTS:
            groups[-1].append(point)
        else:
            groups.append([point])
    return [(group[0], ",".join(str(slowdown_of(p.contender)) for p in group)) for group in groups]


def speed_energy(runs: Sequence[Run]) -> Iterator[str]:
    """Yield lines of LOAD SERIES ENERGY SPEED, and for the series "label" its text."""
    for place in PANELS:
        candidates = [compare(run) for run in runs if run.place == place]
        best = max(candidates, key=lambda c: (len(c.settings), len(c.rivals)), default=None)
        if not best or not best.settings:
            continue
        load = best.run.load
        for point in best.rivals:
            yield f"{load} {point.contender} {point.energy:.2f} {point.speed:.2f}"
        for point in best.settings:
            yield f"{load} soekris {point.energy:.2f} {point.speed:.2f}"
        for point, label in labels(best.settings):
            yield f"{load} label {point.energy:.2f} {point.speed:.2f} {label}"


def clock_steps(run: Run, contender: str) -> Iterator[str]:
    sample = run.samples[contender][1]
    due_us = sample.measured["middle_us"]
    log = [(switch.us - due_us, switch.khz) for switch in sample.meter.log if switch.cpu == 0]
    before = [(-BEFORE_BURST_US, khz) for us, khz in log if us < -BEFORE_BURST_US]
    steps = [*before[-1:], *(step for step in log if -BEFORE_BURST_US <= step[0] < AFTER_BURST_US)]
    for us, khz in [*steps, (AFTER_BURST_US, steps[-1][1])]:
        yield f"{us / 1000:g} {khz / 1000:g}"


def burst(runs: Sequence[Run]) -> Iterator[str]:
    """Yield a block of MS MHZ for each contender, under its name. soekris's is the last."""
    run = next((r for r in runs if (r.set_name, r.load) == ("main", "bursts-40ms")), None)
    if not run:
        return
    contenders = [name for name in run.samples if not is_turned(name)]
    for index, contender in enumerate(sorted(contenders, key=lambda name: name == "soekris")):
        yield f"\n\n{contender}" if index else contender
        yield from clock_steps(run, contender)


def files(runs: Sequence[Run]) -> dict[str, str]:
    data = {"speed-energy.dat": speed_energy(runs), "burst.dat": burst(runs)}
    return {name: "".join(f"{line}\n" for line in lines) for name, lines in data.items()}
