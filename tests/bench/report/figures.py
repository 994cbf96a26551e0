# SPDX-License-Identifier: GPL-2.0-only
"""The figures. Beside those that the loads note, and those of meter.py, they are:

    speed, energy       percentages of performance's
    energy_flat         energy, had idling cost the same little at every clock
    p50_ms, p99_ms      latency
    clock_mhz           the clock at the end
    of_tuned            energy, as a ratio to tuned ondemand's
    of_bound            energy, as a ratio to the simulator's bound
    p99_behind_ms       p99, less performance's
    speed_over_tuned    speed, less tuned ondemand's
    p99_over_tuned      p99, less tuned ondemand's
    extra_wakeups       interrupts a second, less ondemand's
    irqs_a_wakeup       the same, for each that ondemand adds to performance's
    irqs_a_packet       interrupts for each packet, less performance's
    hook_instructions   the kernel's instructions for each packet, less performance's
    hook_share          the same, as a percentage of all that a packet takes
    hook_of_stack       and of the kernel's part of that alone
    own_cpu             the percentage of a CPU that the governor takes
    sim_speed           the simulator's speed, less the emulator's
    sim_energy          the simulator's energy, less the emulator's

A figure that a run lacks is None, and so is any that derives from it.
"""

from dataclasses import dataclass
from statistics import fmean

from .contenders import REFERENCE
from .meter import INSTRUCTION_S
from .rows import Run

INSTRUCTION_NS = INSTRUCTION_S * 1e9


def minus(a: float | None, b: float | None) -> float | None:
    return None if a is None or b is None else a - b


def ratio(a: float | None, b: float | None, scale: float | None = 1) -> float | None:
    return None if a is None or not b or scale is None else scale * a / b


@dataclass(frozen=True)
class Figures:
    """One contender's figures with one seed."""

    run: Run
    contender: str
    seed: int

    def __getitem__(self, name: str) -> float | None:
        measured = self.measured(name)
        return self.derived(name) if measured is None else measured

    def measured(self, name: str) -> float | None:
        sample = self.run.samples.get(self.contender, {}).get(self.seed)
        return sample.measured.get(name) if sample else None

    def simulated(self, name: str) -> float | None:
        sample = self.run.samples.get(self.contender, {}).get(self.seed)
        return sample.simulated.get(name) if sample else None

    def of(self, contender: str) -> "Figures":
        return Figures(self.run, contender, self.seed)

    def less(self, contender: str, name: str) -> float | None:
        return minus(self[name], self.of(contender)[name])

    def derived(self, name: str) -> float | None:
        reference = self.of(REFERENCE)
        match name:
            case "speed":
                return ratio(reference["time_us"], self["time_us"], 100)
            # A load that notes its own speed has spent part of its time under performance.
            case "energy" | "energy_flat" if self.measured("speed") is None:
                used = name.replace("energy", "used")
                return ratio(self[used], reference[used], 100)
            case "p50_ms" | "p99_ms":
                return ratio(self[name.replace("_ms", "_us")], 1000)
            case "clock_mhz":
                return ratio(self["clock_khz"], 1000)
            case "of_tuned":
                return ratio(self["energy"], self.of("tuned")["energy"])
            case "of_bound":
                return ratio(self["energy"], self.simulated("energy"), self.simulated("of_bound"))
            case "p99_behind_ms":
                return self.less(REFERENCE, "p99_ms")
            case "speed_over_tuned":
                return self.less("tuned", "speed")
            case "p99_over_tuned":
                return self.less("tuned", "p99_ms")
            case "extra_wakeups":
                return self.less("ondemand", "wakeups_per_s")
            case "irqs_a_wakeup":
                added = self.of("ondemand").less(REFERENCE, "wakeups_per_s")
                return ratio(self["extra_wakeups"], added)
            case "irqs_a_packet":
                added = self.less(REFERENCE, "wakeups_per_s")
                return ratio(added, self["packets"], self["seconds"])
            case "hook_instructions":
                return ratio(self.less(REFERENCE, "stack_ns"), INSTRUCTION_NS)
            case "hook_of_stack":
                return ratio(self.less(REFERENCE, "stack_ns"), reference["stack_ns"], 100)
            case "hook_share":
                packet_ns = ratio(reference["work_s"], self["packets"], 1e9)
                return ratio(self.less(REFERENCE, "stack_ns"), packet_ns, 100)
            case "own_cpu":
                return self.own_cpu()
            # Elsewhere, CPUs that are busy at once share a clock in the emulator.
            case "sim_speed" | "sim_energy" if self.run.cpus == 1 or self.run.set_name == "jobs":
                figure = name.removeprefix("sim_")
                return minus(self.simulated(figure), self[figure])
            case "timer_share":
                return ratio(self["timer_ns"], self["seconds"], 1e-9)
        return None

    def own_cpu(self) -> float | None:
        if self["timer_ns"] is not None:
            return ratio(self.less(REFERENCE, "timer_share"), self.run.cpus, 100)
        # Instructions beyond performance's count only where both did the same work.
        if self.run.cpus > 1 and self.run.set_name != "cost":
            return None
        if self.measured("speed") is not None or self["drops"]:
            return None
        return ratio(self.less(REFERENCE, "work_s"), self["seconds"], 100 / self.run.cpus)


@dataclass(frozen=True)
class Summary:
    """A figure over the seeds."""

    mean: float
    min: float
    max: float


def summarise(run: Run, contender: str, name: str) -> Summary | None:
    by_seed = (Figures(run, contender, seed)[name] for seed in run.samples.get(contender, {}))
    values = [value for value in by_seed if value is not None]
    return Summary(fmean(values), min(values), max(values)) if values else None


def mean(run: Run, contender: str, name: str) -> float | None:
    summary = summarise(run, contender, name)
    return summary.mean if summary else None


def shown(run: Run, contender: str, name: str, template: str) -> str:
    """Return the mean in that template, or nothing if the run lacks the figure."""
    value = mean(run, contender, name)
    return "" if value is None else template.format(value)


def losses(run: Run) -> list[str]:
    """Return in what tuned ondemand beats soekris by more than a few percent."""
    lost = {
        "speed": (mean(run, "soekris", "speed_over_tuned") or 0) < -2,
        "latency": (mean(run, "soekris", "p99_over_tuned") or 0) > 0.1,
        "energy": (mean(run, "soekris", "of_tuned") or 0) > 1.03,
    }
    return [name for name in lost if lost[name]]
