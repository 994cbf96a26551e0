# SPDX-License-Identifier: GPL-2.0-only
"""A policy of an emulated board: its table, its floor, and its power at each clock."""

from collections.abc import Collection
from dataclasses import dataclass

# From this max_slowdown up, the governor's floor ignores the voltages.
LOWEST_FLOOR_SLOWDOWN = 20
# Of busy power at the same clock, where the board's table gives no power.
IDLE_SHARE = 1 / 4
# Of busy power at the top clock: a Cortex-A53 in Rockchip's model of the RK3399.
FLAT_IDLE_SHARE = 4 / 162


@dataclass(frozen=True)
class Entry:
    khz: int
    boost: bool = False
    mv: float | None = None
    kernel_knows_mv: bool = False
    idle_mw: float | None = None
    busy_mw: float | None = None

    @classmethod
    def parse(cls, text: str) -> "Entry":
        """Read KHZ[:MV[?][:IDLE:BUSY]][+], as tests/boards.list has it."""
        khz, *rest = text.replace("+", "").replace("?", "").split(":")
        mv, idle_mw, busy_mw = [*map(float, rest), None, None, None][:3]
        return cls(int(khz), "+" in text, mv, mv is not None and "?" not in text, idle_mw, busy_mw)


@dataclass(frozen=True)
class Policy:
    """Power is for one CPU. It is in mW if the table gives it, and else has no unit."""

    cpus: tuple[int, ...]
    entries: dict[int, Entry]
    skips: Collection[int]

    @classmethod
    def parse(cls, line: str, skips: Collection[int] = ()) -> "Policy":
        """Read a line of "scripts/board table"."""
        cpus, _latency, *table = line.split()
        entries = {entry.khz: entry for entry in map(Entry.parse, table)}
        return cls(tuple(map(int, cpus.split(","))), entries, skips)

    @property
    def top_khz(self) -> int:
        return max(khz for khz, entry in self.entries.items() if not entry.boost)

    @property
    def has_mw(self) -> bool:
        return self.entries[self.top_khz].busy_mw is not None

    def floor_khz(self, max_slowdown: int) -> int:
        """Return the clock at which soekris leaves the policy when it is idle."""
        usable = [e for e in self.entries.values() if not e.boost and e.khz not in self.skips]
        if max_slowdown >= LOWEST_FLOOR_SLOWDOWN or not all(e.kernel_knows_mv for e in usable):
            return min(entry.khz for entry in usable)
        return min(usable, key=lambda entry: (entry.mv, -entry.khz)).khz

    def busy_power(self, khz: int) -> float:
        entry = self.entries.get(khz, Entry(khz))
        if entry.busy_mw is not None:
            return entry.busy_mw
        if entry.mv is not None:
            return khz * (entry.mv / 1000) ** 2
        # Unknown voltages lie on a line from 1 to 1.25 V.
        bottom_khz = min(self.entries)
        return khz * (1 + (khz - bottom_khz) / (self.top_khz - bottom_khz) / 4) ** 2

    def idle_power(self, khz: int) -> float:
        idle_mw = self.entries.get(khz, Entry(khz)).idle_mw
        return self.busy_power(khz) * IDLE_SHARE if idle_mw is None else idle_mw

    def flat_idle_power(self) -> float:
        """Return the idle power at every clock, had a high clock cost nothing at idle."""
        first, *others = {entry.idle_mw for entry in self.entries.values()}
        if first is not None and not others:
            return first
        return self.busy_power(self.top_khz) * FLAT_IDLE_SHARE
