# SPDX-License-Identifier: GPL-2.0-only
"""The full table and the verdicts, as "make bench" prints them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .figures import summarise
from .rows import Run
from .targets import AGREEMENT_POINTS, Judgement, Verdict

LEGEND = """\
Emulated boards. Speed and energy are shares of performance's. Where there are no mW, energy is a
model with idle power at 25% of busy power. "flat" is the energy with one low idle power for all
clocks. ~ is half the range over the seeds. "sim" is the simulator's figure less this one."""


@dataclass(frozen=True)
class Column:
    figure: str
    title: str
    digits: int


COLUMNS = (
    Column("speed", "speed%", 1),
    Column("p50_ms", "p50 ms", 2),
    Column("p99_ms", "p99 ms", 2),
    Column("drops", "drops", 0),
    Column("energy", "energy%", 1),
    Column("mw", "mW", 1),
    Column("energy_flat", "flat%", 1),
    Column("at_floor", "floor%", 1),
    Column("switches_per_s", "switch/s", 1),
    Column("wakeups_per_s", "wakeup/s", 1),
    Column("own_cpu", "own CPU%", 2),
    Column("clock_mhz", "MHz", 0),
    Column("hook_instructions", "hook", 0),
    Column("hook_of_stack", "of stack%", 1),
    Column("of_bound", "of bound", 2),
    Column("sim_speed", "sim speed", 1),
    Column("sim_energy", "sim energy", 1),
)


def cell(run: Run, contender: str, column: Column) -> str:
    summary = summarise(run, contender, column.figure)
    if not summary:
        return "-"
    spread = f"{(summary.max - summary.min) / 2:.{column.digits}f}"
    return f"{summary.mean:.{column.digits}f}" + (f"~{spread}" if float(spread) else "")


def run_lines(run: Run) -> Iterator[str]:
    columns = [c for c in COLUMNS if any(summarise(run, name, c.figure) for name in run.samples)]
    yield f"\n{run.load}: {run.setup}, {run.cpus} CPU{'s' if run.cpus > 1 else ''}, HZ={run.hz}"
    if run.remark:
        yield run.remark
    yield f"  {'':14}" + "".join(f" {column.title:>10}" for column in columns)
    for name in run.samples:
        yield f"  {name:14}" + "".join(f" {cell(run, name, column):>10}" for column in columns)


def verdict_lines(judgement: Judgement) -> Iterator[str]:
    yield "\nTargets"
    for outcome in judgement.outcomes:
        target = outcome.target
        value = "-" if outcome.value is None else f"{outcome.value:.2f}"
        yield (f"  {outcome.verdict:13} {target.setup:12} {target.cpus:2} CPU  {target.load:16} "
               f"{target.figure:17} {value:>8}  must {target.show(target.must):8} "
               f"goal {target.show(target.goal):8} {target.contender}")
    if judgement.agreement:
        yield f"  {judgement.agreement:13} the simulator is within {AGREEMENT_POINTS} points"
    missed = judgement.agreement is Verdict.MISSED
    for gap in [gap for gap in judgement.gaps if gap.fails] if missed else judgement.gaps[:1]:
        yield (f"  {'':13} {gap.points:+.1f} in the {gap.figure} of {gap.contender}: "
               f"{gap.run.load} on {gap.run.board}, HZ={gap.run.hz}")
    yield f"{judgement.missed} missed"


def text(runs: Sequence[Run], judgement: Judgement) -> str:
    tables = (line for run in runs for line in run_lines(run))
    return "\n".join([LEGEND, *tables, *verdict_lines(judgement), ""])
