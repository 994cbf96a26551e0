# SPDX-License-Identifier: GPL-2.0-only
"""What the names of governors.list stand for."""

import re

REFERENCE = "performance"
KERNELS = ("ondemand", "tuned", "schedutil", "conservative")
DEFAULT_SLOWDOWN = 5
DIAL = (1, DEFAULT_SLOWDOWN, 15, 30, 50)


def soekris_at(max_slowdown: int) -> str:
    return "soekris" if max_slowdown == DEFAULT_SLOWDOWN else f"soekris-{max_slowdown}"


def slowdown_of(contender: str) -> int:
    """Return its max_slowdown. Other governors are measured against the default's floor."""
    found = re.fullmatch(r"soekris-(\d+)", contender)
    return int(found[1]) if found else DEFAULT_SLOWDOWN


def is_turned(contender: str) -> bool:
    """Return whether this is soekris away from its default max_slowdown."""
    return slowdown_of(contender) != DEFAULT_SLOWDOWN
