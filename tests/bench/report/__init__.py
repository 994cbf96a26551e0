# SPDX-License-Identifier: GPL-2.0-only
"""Turn what the benchmark's guests printed into figures, verdicts, tables and plots.

Data flows one way: rows reads the input, with board and meter. figures derives the rest, and
targets and dial judge it. terminal, results, plots, manual and readme only present it.
"""
