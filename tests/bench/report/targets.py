# SPDX-License-Identifier: GPL-2.0-only
"""Judge the runs against targets.list, and the simulator against the emulator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from .contenders import DEFAULT_SLOWDOWN, soekris_at
from .figures import mean
from .rows import Run, first_run

AGREEMENT_POINTS = 3
# The governor samples at random times. On a load that is at the edge between two clocks, two runs
# differ by more than that, whether they are simulated or emulated.
STRAYS_ONE_IN = 50


class Verdict(StrEnum):
    MET = "met"
    SHORT = "short of goal"
    MISSED = "MISSED"
    UNMEASURED = "NOT MEASURED"


@dataclass(frozen=True)
class Target:
    setup: str
    cpus: int
    load: str
    figure: str
    operator: str
    must: float | None
    goal: float | None
    max_slowdown: int

    @classmethod
    def parse(cls, line: str) -> "Target":
        words = line.split()
        if len(words) not in (7, 8) or words[4] not in ("<=", ">="):
            raise ValueError(f"not a target: {line.strip()}")
        setup, cpus, load, figure, operator = words[:5]
        must, goal = (None if word == "-" else float(word) for word in words[5:7])
        max_slowdown = int(words[7]) if words[7:] else DEFAULT_SLOWDOWN
        return cls(setup, int(cpus), load, figure, operator, must, goal, max_slowdown)

    @property
    def contender(self) -> str:
        return soekris_at(self.max_slowdown)

    def within(self, value: float, bound: float | None) -> bool:
        return bound is None or (value <= bound if self.operator == "<=" else value >= bound)

    def show(self, bound: float | None) -> str:
        return "-" if bound is None else f"{self.operator} {bound:g}"


@dataclass(frozen=True)
class Outcome:
    target: Target
    value: float | None

    @property
    def verdict(self) -> Verdict:
        if self.value is None:
            return Verdict.UNMEASURED
        if not self.target.within(self.value, self.target.must):
            return Verdict.MISSED
        return Verdict.MET if self.target.within(self.value, self.target.goal) else Verdict.SHORT

    @property
    def fails(self) -> bool:
        return self.target.must is not None and self.verdict in (Verdict.MISSED, Verdict.UNMEASURED)


@dataclass(frozen=True)
class Gap:
    """The simulator's figure, less the emulator's."""

    run: Run
    contender: str
    figure: str
    points: float

    def __str__(self) -> str:
        return (f"the {self.figure} of {self.contender} for {self.run.load} on {self.run.board} "
                f"at HZ={self.run.hz}, by {self.points:+.1f}")


@dataclass(frozen=True)
class Judgement:
    outcomes: list[Outcome]
    # The widest is first.
    gaps: list[Gap]
    whole: bool

    @property
    def strays(self) -> list[Gap]:
        return [gap for gap in self.gaps if abs(gap.points) > AGREEMENT_POINTS]

    @property
    def agreement(self) -> Verdict | None:
        if not self.gaps:
            return Verdict.UNMEASURED if self.whole else None
        return Verdict.MISSED if len(self.strays) * STRAYS_ONE_IN > len(self.gaps) else Verdict.MET

    @property
    def missed(self) -> int:
        disagrees = self.agreement in (Verdict.MISSED, Verdict.UNMEASURED)
        return sum(outcome.fails for outcome in self.outcomes) + disagrees


def read_targets(lines: Iterable[str]) -> list[Target]:
    return [Target.parse(line) for line in lines if line.strip() and not line.startswith("#")]


def measure(runs: Sequence[Run], target: Target) -> Outcome:
    run = first_run(runs, (target.setup, target.cpus, target.load), target.contender)
    return Outcome(target, mean(run, target.contender, target.figure) if run else None)


def judge(runs: Sequence[Run], targets: Iterable[Target], whole: bool) -> Judgement:
    """A whole benchmark answers for every target, and a part of it for those that it measured."""
    outcomes = [measure(runs, target) for target in targets]
    gaps = [
        Gap(run, contender, figure, points)
        for run in runs
        for contender in run.samples
        for figure in ("speed", "energy")
        if (points := mean(run, contender, f"sim_{figure}")) is not None
    ]
    return Judgement([outcome for outcome in outcomes if whole or outcome.value is not None],
                     sorted(gaps, key=lambda gap: -abs(gap.points)), whole)
