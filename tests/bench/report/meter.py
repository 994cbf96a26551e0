# SPDX-License-Identifier: GPL-2.0-only
"""One measurement's time, switches and energy, from the board's meter and its log of switches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .board import Policy

# At the top clock.
INSTRUCTION_S = 2e-9


@dataclass(frozen=True)
class Switch:
    """A line of the log. The CPU is its policy's first."""

    us: int
    cpu: int
    khz: int


@dataclass(frozen=True)
class Stay:
    """Time that a policy's CPUs, added up, spent at one clock."""

    policy: Policy
    khz: int
    seconds: float


@dataclass
class Meter:
    """What tests/modules/board_meter.c and board_log.c print."""

    policies: Sequence[Policy]
    log: list[Switch] = field(default_factory=list)
    busy: list[Stay] = field(default_factory=list)
    since_us: int = 0
    seconds: float = 0
    work_s: float = 0
    interrupts: int = 0

    @property
    def until_us(self) -> float:
        return self.since_us + self.seconds * 1e6

    def read(self, name: str, numbers: Sequence[int]) -> None:
        """Take in a line of the meter."""
        match name, numbers:
            case "since", [us]:
                self.since_us = us
            case "interrupts", [_, count]:
                # The last CPU's, which is the idle one where a load leaves one idle.
                self.interrupts = count
            case "busy", [cpu, khz, ns]:
                policy = next(policy for policy in self.policies if cpu in policy.cpus)
                self.busy.append(Stay(policy, khz, ns / 1e9))
            case "level", [khz, ns, instructions]:
                self.seconds += ns / 1e9
                self.work_s += instructions * INSTRUCTION_S
                # With several CPUs the clock is 0, and the "busy" lines have the time.
                if khz:
                    policy = self.policies[0]
                    busy_s = instructions * INSTRUCTION_S * policy.top_khz / khz
                    self.busy.append(Stay(policy, khz, busy_s))
            case _:
                raise ValueError(f"the meter has no such line: {name} {numbers}")

    def stays(self) -> Iterator[Stay]:
        """Cut the metered time at each switch."""
        for policy in self.policies:
            log = [switch for switch in self.log if switch.cpu == policy.cpus[0]]
            for switch, end_us in zip(log, [*(later.us for later in log[1:]), self.until_us]):
                us = min(end_us, self.until_us) - max(switch.us, self.since_us)
                if us > 0:
                    yield Stay(policy, switch.khz, us / 1e6 * len(policy.cpus))

    def figures(self, max_slowdown: int) -> dict[str, float]:
        stays = list(self.stays())
        cpus = sum(len(policy.cpus) for policy in self.policies)
        switches = sum(self.since_us <= switch.us < self.until_us for switch in self.log)
        floor_s = sum(s.seconds for s in stays if s.khz <= s.policy.floor_khz(max_slowdown))
        figures = {
            "seconds": self.seconds,
            "work_s": self.work_s,
            "wakeups_per_s": self.interrupts / self.seconds,
            "switches_per_s": switches / self.seconds,
            "at_floor": 100 * floor_s / self.seconds / cpus,
        }
        if any(stay.seconds for stay in self.busy):
            figures |= self.energies(stays)
        return figures

    def energies(self, stays: Sequence[Stay]) -> dict[str, float]:
        busy = sum(stay.policy.busy_power(stay.khz) * stay.seconds for stay in self.busy)
        # Idle time is all of the time, less the busy part.
        idle = [*stays, *(Stay(stay.policy, stay.khz, -stay.seconds) for stay in self.busy)]
        energies = {
            "used": busy + sum(s.policy.idle_power(s.khz) * s.seconds for s in idle),
            "used_flat": busy + sum(s.policy.flat_idle_power() * s.seconds for s in idle),
        }
        if all(policy.has_mw for policy in self.policies):
            energies["mw"] = energies["used"] / self.seconds
        return energies
