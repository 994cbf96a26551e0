# SPDX-License-Identifier: GPL-2.0-only
"""The manual's generated blocks, by the names that scripts/publish finds in its pages."""

from collections import Counter
from collections.abc import Iterable, Sequence

from . import rst
from .contenders import DIAL, KERNELS, REFERENCE, is_turned, slowdown_of, soekris_at
from .dial import comparisons, dial_runs, has_dial
from .figures import losses, mean, shown
from .rows import Run
from .targets import AGREEMENT_POINTS, STRAYS_ONE_IN, Judgement, Outcome, Verdict

# Their lines share few contenders, so each contender gets a row and not a column.
LISTED_SETS = ("cases", "cost")
OWN_CPU_LOADS = ("busy", "all-busy", "all-steps")
WAKEUP_LOADS = ("idle", "idle-tasks", "boost")


def cell(run: Run, contender: str) -> str:
    def show(name: str, template: str) -> str:
        return shown(run, contender, name, template)

    energy = show("energy", "{:.0f}") + show("energy_flat", "/{:.0f}")
    lost = show("drops", "({:.0f} lost)") if mean(run, contender, "drops") else ""
    if run.load in OWN_CPU_LOADS:
        parts = [show("own_cpu", "{:.2f}% CPU")]
    elif run.load == "routed":
        parts = [show("hook_instructions", "{:+.0f} insns"), show("hook_of_stack", "({:.1f}%)")]
    elif run.load in WAKEUP_LOADS:
        parts = [show("wakeups_per_s", "{:.1f}/s"), show("clock_mhz", "{:.0f}MHz"), energy]
    else:
        parts = [show("speed", "{:.0f}%"), show("p99_ms", "{:.1f}ms"), energy, lost]
    return " ".join(filter(None, parts))


def reference_cell(run: Run) -> str:
    """Return what performance has beside its speed and energy, which are 100 by definition."""
    return " ".join(w for w in cell(run, REFERENCE).split() if w not in ("100%", "100/100"))


def set_table(runs: Sequence[Run]) -> str:
    """A row with every setting leaves all but the default to the dial's table."""
    seen = dict.fromkeys(name for run in runs for name in run.samples
                         if name != REFERENCE and not (is_turned(name) and has_dial(run)))
    peers = [name for name in KERNELS if name in seen]
    names = [*peers, *sorted((name for name in seen if name not in peers), key=slowdown_of)]
    return rst.table(["Load", "Board", "perf.", *names, "Loses on"], [
        [run.load, run.board, reference_cell(run), *(cell(run, name) for name in names),
         ", ".join(losses(run))]
        for run in runs
    ])


def listed_table(runs: Sequence[Run]) -> str:
    rows = []
    for run, following in zip(runs, [*runs[1:], None]):
        rows += [[run.load, run.board, name, cell(run, name)]
                 for name in run.samples if name != REFERENCE]
        if run.remark and (not following or following.remark != run.remark):
            rows.append([run.load, run.board, "published", run.remark.removeprefix("Published: ")])
    return rst.table(["Load", "Board", "Governor", "Result"], rows)


def dial_table(runs: Sequence[Run]) -> str:
    return rst.table(["Load", "Board", "mW", *map(str, DIAL)], [
        [run.load, run.board, shown(run, REFERENCE, "mw", "{:.0f}"),
         *(cell(run, soekris_at(setting)) for setting in DIAL)]
        for run in dial_runs(runs)
    ])


def dial_count(runs: Sequence[Run]) -> str:
    rows = comparisons(runs)
    unmatched = [row for row in rows if row.unmatched]
    sentence = rst.paragraph(
        f"On {len(rows) - len(unmatched)} of the {len(rows)} rows that were timed at every value, "
        "soekris can match all of the kernel's governors. That is, for each of them there is a "
        "value at which soekris is at least as fast and uses no more energy. The comparison is "
        "strict, so the smallest difference counts against soekris."
        + (" No value matches the governors below. Each is given with its speed and its energy:"
           if unmatched else ""))
    bullets = [
        rst.bullet(f"{row.run.load} on {row.run.board}: " + ", ".join(
            f"{rival.contender} ({rival.speed:.1f}, {rival.energy:.1f})" for rival in row.unmatched
        ))
        for row in unmatched
    ]
    return "\n".join([sentence, "", *bullets]).rstrip()


def target_row(outcome: Outcome) -> list[str]:
    target = outcome.target
    return [
        target.load,
        target.setup if target.cpus == 1 else f"{target.setup}/{target.cpus}",
        target.figure + (f" at {target.max_slowdown}" if is_turned(target.contender) else ""),
        "" if outcome.value is None else f"{outcome.value:.2f}",
        *("" if bound is None else target.show(bound) for bound in (target.must, target.goal)),
        outcome.verdict,
    ]


def targets(judgement: Judgement) -> str:
    counts = Counter(outcome.verdict for outcome in judgement.outcomes)
    rows = [target_row(o) for o in judgement.outcomes if o.verdict is not Verdict.MET]
    tally = ", ".join(f"{counts[v]} {v.lower()}" for v in Verdict if counts[v])
    sentence = rst.paragraph(f"There are {len(judgement.outcomes)} targets: {tally}.")
    table = rst.table(["Load", "Board", "Figure", "Measured", "Must", "Goal", "Verdict"], rows)
    return f"{sentence}\n\n{table}".rstrip()


def agreement(judgement: Judgement) -> str:
    if not judgement.gaps:
        return "The simulator was not compared with the emulator."
    strays = "; ".join(str(gap) for gap in judgement.strays) or "none"
    return rst.paragraph(
        "The benchmark also checks the simulator, on the jobs and on the one-CPU rows that it can "
        f"run. Its speed and energy must be within {AGREEMENT_POINTS} percentage points of the "
        f"emulator's. One figure in {STRAYS_ONE_IN} may be further off, because chance decides "
        "the result of a load that is on the edge between two clocks. Of the "
        f"{len(judgement.gaps)} figures, these are further off: {strays}.")


def describe_loads(lines: Iterable[str]) -> dict[str, str]:
    """Return the comment that stands right before each load of a list."""
    described = {}
    comment: list[str] = []
    for line in lines:
        if line[:1].isalpha():
            described[line.split()[0]] = " ".join(comment)
        comment = [*comment, line[2:].strip()] if line.startswith("# ") else []
    return described


def blocks(runs: Sequence[Run], judgement: Judgement, described: dict[str, str]) -> dict[str, str]:
    loads = dict.fromkeys(run.load for run in runs)
    texts = {
        "dial-count": dial_count(runs),
        "dial-table": dial_table(runs),
        "targets": targets(judgement),
        "agreement": agreement(judgement),
        "loads": rst.table(["Load", "What it is; times of work are those at the top clock"],
                           [[load, described.get(load, "")] for load in loads]),
    }
    for name in dict.fromkeys(run.set_name for run in runs):
        layout = listed_table if name in LISTED_SETS else set_table
        texts[name] = layout([run for run in runs if run.set_name == name])
    return texts
