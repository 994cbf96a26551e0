# SPDX-License-Identifier: GPL-2.0-only
"""Whether some max_slowdown is at least as fast and as cool as each of the kernel's governors."""

from collections.abc import Iterable
from dataclasses import dataclass

from .contenders import DIAL, KERNELS, soekris_at
from .figures import mean
from .rows import Run


@dataclass(frozen=True)
class Point:
    contender: str
    speed: float
    energy: float

    def matches(self, other: "Point") -> bool:
        return self.speed >= other.speed and self.energy <= other.energy


@dataclass(frozen=True)
class Comparison:
    run: Run
    settings: list[Point]
    rivals: list[Point]

    @property
    def unmatched(self) -> list[Point]:
        return [rival for rival in self.rivals if not any(s.matches(rival) for s in self.settings)]


def points(run: Run, contenders: Iterable[str]) -> list[Point]:
    return [
        Point(contender, speed, energy)
        for contender in contenders
        if (speed := mean(run, contender, "speed")) is not None
        and (energy := mean(run, contender, "energy")) is not None
    ]


def compare(run: Run) -> Comparison:
    return Comparison(run, points(run, map(soekris_at, DIAL)), points(run, KERNELS))


def has_dial(run: Run) -> bool:
    return all(soekris_at(setting) in run.samples for setting in DIAL)


def dial_runs(runs: Iterable[Run]) -> list[Run]:
    """Return those with every setting. Of repeats, the one with the most contenders stands."""
    repeats: dict[tuple[str, int, str, int], list[Run]] = {}
    for run in runs:
        if has_dial(run):
            repeats.setdefault((*run.place, run.hz), []).append(run)
    return [max(same, key=lambda run: len(run.samples)) for same in repeats.values()]


def comparisons(runs: Iterable[Run]) -> list[Comparison]:
    """Return one for each row that has a speed at every setting, and a governor to match."""
    return [c for c in map(compare, dial_runs(runs)) if len(c.settings) == len(DIAL) and c.rivals]
