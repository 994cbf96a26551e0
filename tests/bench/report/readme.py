# SPDX-License-Identifier: GPL-2.0-only
"""The README's table."""

from collections.abc import Sequence

from .contenders import REFERENCE, soekris_at
from .figures import losses, shown
from .rows import Run, first_run

COLUMNS = {
    REFERENCE: "performance",
    "tuned": "tuned ondemand",
    "schedutil": "schedutil",
    "soekris": "soekris",
    soekris_at(30): "`max_slowdown=30`",
}
BOARDS = {
    "rk3568": "RK3568",
    "rk3588": "RK3588",
    "pi5": "Pi 5",
    "mt7988": "MT7988",
    "hikey": "HiKey",
    "r7800": "R7800",
}
SERVERS = ("rk3568", "rk3588", "pi5", "mt7988", "hikey")
# A load, its label, and the setups to show it on.
ROWS = (
    ("redis", "redis, one client", SERVERS),
    ("samba", "Samba, small files", SERVERS),
    ("script", "A shell script", SERVERS),
    ("web", "nginx", ("hikey",)),
    ("wireguard", "WireGuard", ("hikey",)),
    ("cold", "Packets, from silence to 70%", ("r7800",)),
    ("bursts-40ms", "40 ms bursts", ("hikey",)),
    ("daemons", "An idle box's daemons", ("hikey",)),
    ("mp3", "Playing an MP3", ("hikey",)),
)


def chosen(runs: Sequence[Run]) -> list[tuple[str, Run]]:
    """Return the rows that were measured, with labels. If soekris loses any, one is among them."""
    ours = [run for run in runs if run.hz == 100 and "soekris" in run.samples]
    rows = []
    for load, label, setups in ROWS:
        for setup in setups:
            if found := [run for run in ours if (run.setup, run.load) == (setup, load)]:
                rows.append((label, max(found, key=lambda run: run.cpus)))
    if not any(losses(run) for _, run in rows):
        rows += [(run.load, run) for run in ours if losses(run)][:1]
    return rows


def cell(run: Run | None, contender: str) -> str:
    if not run:
        return ""
    pace = shown(run, contender, "speed", "{:.0f}%") or shown(run, contender, "p99_ms", "{:.1f} ms")
    power = shown(run, contender, "mw", " ({:.0f} mW)") if contender == REFERENCE else ""
    return pace + shown(run, contender, "energy", ", {:.0f}%") + power


def table(runs: Sequence[Run]) -> str:
    rows = [["Load", "Board", *COLUMNS.values(), "soekris loses on"]]
    for label, run in chosen(runs):
        board = BOARDS.get(run.setup, run.setup) + (f", {run.cpus} CPUs" if run.cpus > 1 else "")
        cells = [cell(first_run([run, *runs], run.place, name), name) for name in COLUMNS]
        rows.append([label, board, *cells, ", ".join(losses(run))])
    header, *body = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body])
