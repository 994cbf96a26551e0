# SPDX-License-Identifier: GPL-2.0-only
"""Read rows.txt, where tests/bench/run has gathered what the guests and the simulator printed.

A row is KIND SET SETUP CPUS HZ CONTENDER LOAD, and then, by its kind:

    policy      SKIPS, and a line of "scripts/board table"; these come first
    remark      text
    figure      SEED NAME VALUE
    simulated   SEED NAME VALUE
    meter       SEED, and a line of the board's meter
    log         SEED MICROSECONDS CPU KHZ
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from .board import Policy
from .contenders import slowdown_of
from .meter import Meter, Switch


@dataclass
class Sample:
    """One contender with one seed."""

    meter: Meter
    measured: dict[str, float] = field(default_factory=dict)
    simulated: dict[str, float] = field(default_factory=dict)


@dataclass
class Run:
    """One load on one board, with each contender's samples by seed."""

    set_name: str
    setup: str
    cpus: int
    hz: int
    load: str
    remark: str = ""
    policies: list[Policy] = field(default_factory=list)
    samples: dict[str, dict[int, Sample]] = field(default_factory=dict)

    @property
    def place(self) -> tuple[str, int, str]:
        return self.setup, self.cpus, self.load

    @property
    def board(self) -> str:
        return self.setup if self.cpus == 1 else f"{self.setup}/{self.cpus}"

    def sample(self, contender: str, seed: str) -> Sample:
        seeds = self.samples.setdefault(contender, {})
        if int(seed) not in seeds:
            seeds[int(seed)] = Sample(Meter(self.policies))
        return seeds[int(seed)]

    def read(self, kind: str, contender: str, words: list[str]) -> None:
        match kind, words:
            case "policy", [skips, *table]:
                khz = [int(skip) for skip in skips.split(",") if skip != "-"]
                policy = Policy.parse(" ".join(table), khz)
                # Two lines of a set may share a load.
                if policy not in self.policies:
                    self.policies.append(policy)
            case "remark", _:
                self.remark = " ".join(words) or self.remark
            case "figure", [seed, name, value]:
                self.sample(contender, seed).measured[name] = float(value)
            case "simulated", [seed, name, value]:
                self.sample(contender, seed).simulated[name] = float(value)
            case "meter", [seed, name, *numbers]:
                self.sample(contender, seed).meter.read(name, [*map(int, numbers)])
            case "log", [seed, us, cpu, clock]:
                # A sample begins with its log. If a set has it twice, the later one stands.
                if self.sample(contender, seed).meter.seconds:
                    del self.samples[contender][int(seed)]
                self.sample(contender, seed).meter.log.append(Switch(int(us), int(cpu), int(clock)))
            case _:
                raise ValueError("no row has that form")


def read_runs(lines: Iterable[str]) -> list[Run]:
    runs: dict[tuple[str, ...], Run] = {}
    for line in lines:
        try:
            kind, set_name, setup, cpus, hz, contender, load, *words = line.split()
            key = set_name, setup, cpus, hz, load
            if key not in runs:
                runs[key] = Run(set_name, setup, int(cpus), int(hz), load)
            runs[key].read(kind, contender, words)
        except ValueError as error:
            raise ValueError(f"{error}, in the row: {line.strip()}") from error

    for run in runs.values():
        for contender, seeds in run.samples.items():
            for sample in seeds.values():
                if sample.meter.seconds:
                    sample.measured |= sample.meter.figures(slowdown_of(contender))
    return list(runs.values())


def first_run(runs: Iterable[Run], place: tuple[str, int, str], contender: str) -> Run | None:
    """Return the run whose figures stand for that setup, number of CPUs and load."""
    return next((r for r in runs if r.place == place and r.hz == 100 and contender in r.samples),
                None)
