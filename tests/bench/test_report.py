# SPDX-License-Identifier: GPL-2.0-only
"""The report, on rows that are simple enough to work out by hand."""

import json
import unittest

from report import dial, manual, readme, results, rst
from report.board import Policy
from report.figures import mean
from report.rows import Run, read_runs
from report.targets import Judgement, Verdict, judge, read_targets

# The busy power at the top is 162 mW, so the flat idle power is 4.
MEASURED = "0 0 500000:900:10:60 1000000:1000:30:162"


def rows(contender: str, *lines: str, run: str = "main box 1 100", load: str = "work") -> list[str]:
    """Put the columns that name a run and a contender after each line's kind."""
    return [line.replace(" ", f" {run} {contender} {load} ", 1) for line in lines]


def one_second(table: str) -> Run:
    """0.1 s of work at the top clock. performance stays there, and soekris at half of it."""
    return read_runs([
        *rows("-", f"policy - {table}"),
        *rows("performance", "log 1 0 0 1000000", "meter 1 since 1000",
              "meter 1 level 1000000 1000000000 50000000", "figure 1 time_us 100"),
        *rows("soekris", "log 1 0 0 1000000", "log 1 500 0 500000", "meter 1 since 1000",
              "meter 1 level 500000 1000000000 50000000", "figure 1 time_us 200"),
    ])[0]


def scored(scores: dict[str, tuple[float, float]], load: str = "work",
           run: str = "main box 1 100") -> list[str]:
    """Return rows that give each contender that speed and energy."""
    return [
        row
        for contender, (speed, energy) in ({"performance": (100, 100)} | scores).items()
        for row in rows(contender, f"figure 1 time_us {1e6 / speed}", f"figure 1 used {energy}",
                        run=run, load=load)
    ]


def curve() -> dict[str, tuple[float, float]]:
    return {"soekris-1": (100, 100), "soekris": (95, 90), "soekris-15": (80, 70),
            "soekris-30": (64, 60), "soekris-50": (50, 50)}


class Energy(unittest.TestCase):
    def check(self, run: Run, **expected: float) -> None:
        for name, value in expected.items():
            self.assertAlmostEqual(mean(run, "soekris", name) or 0, value, places=2, msg=name)

    def test_a_measured_table_gives_both_ends(self) -> None:
        # 0.2 * 60 + 0.8 * 10 = 20, of 0.1 * 162 + 0.9 * 30 = 43.2.
        # 0.2 * 60 + 0.8 * 4 = 15.2, of 0.1 * 162 + 0.9 * 4 = 19.8.
        self.check(one_second(MEASURED), speed=50, mw=20, energy=46.30, energy_flat=76.77)

    def test_a_table_with_one_idle_power_is_both_ends(self) -> None:
        # 0.2 * 60 + 0.8 * 24 = 31.2, of 0.1 * 162 + 0.9 * 24 = 37.8.
        self.check(one_second("0 0 500000:900:24:60 1000000:1000:24:162"),
                   energy=82.54, energy_flat=82.54)

    def test_voltages_model_the_power_even_if_the_kernel_is_not_told(self) -> None:
        # Busy power is 0.32 and 1. 0.32 * (0.2 + 0.8 / 4) = 0.128, of 0.1 + 0.9 / 4 = 0.325.
        # 0.064 + 0.8 * 4 / 162 = 0.083753, of 0.1 + 0.9 * 4 / 162 = 0.122222.
        run = one_second("0 0 500000:800? 1000000:1000?")
        self.check(run, energy=39.38, energy_flat=68.53)
        self.assertIsNone(mean(run, "soekris", "mw"))

    def test_each_policy_has_its_own_power_at_one_clock(self) -> None:
        lines = [
            *rows("-", "policy - 0,1 0 600000:800:4:40", "policy - 2 0 600000:800:24:200"),
            *rows("soekris", "log 1 0 0 600000", "log 1 0 2 600000", "meter 1 since 0",
                  "meter 1 level 0 1000000000 1", "meter 1 busy 0 600000 500000000",
                  "meter 1 busy 2 600000 250000000"),
        ]
        # 0.5 * 40 + 1.5 * 4 + 0.25 * 200 + 0.75 * 24
        self.check(read_runs(lines)[0], mw=94, seconds=1)
        self.check(read_runs(lines + lines)[0], mw=94, seconds=1)


class Floor(unittest.TestCase):
    def test_it_is_the_fastest_usable_entry_of_the_lowest_voltage(self) -> None:
        table = "0 0 200:800 400:900 600:900 800:900 1000:950"
        self.assertEqual(Policy.parse(table).floor_khz(5), 200)
        self.assertEqual(Policy.parse(table, [200]).floor_khz(19), 800)
        self.assertEqual(Policy.parse(table, [200, 800]).floor_khz(5), 600)

    def test_it_is_the_lowest_from_20_up_or_if_the_kernel_has_no_voltages(self) -> None:
        self.assertEqual(Policy.parse("0 0 200:900 400:900 600:900", [200]).floor_khz(20), 400)
        self.assertEqual(Policy.parse("0 0 400:900? 600:900?").floor_khz(5), 400)
        self.assertEqual(Policy.parse("0 0 600 400").floor_khz(5), 400)

    def test_each_setting_is_measured_against_its_own(self) -> None:
        lines = ("log 1 0 0 400", "log 1 1250000 0 600", "log 1 1750000 0 800",
                 "log 1 2500000 0 400", "meter 1 since 1000000", "meter 1 level 0 1000000000 0")
        run, = read_runs([*rows("-", "policy - 0 0 400:900 600:900 800:950"),
                          *rows("soekris", *lines), *rows("soekris-30", *lines)])
        self.assertEqual(mean(run, "soekris", "at_floor"), 75)
        self.assertEqual(mean(run, "soekris-30", "at_floor"), 25)
        self.assertEqual(mean(run, "soekris", "switches_per_s"), 2)


class Dial(unittest.TestCase):
    def test_each_governor_may_be_matched_by_another_setting_and_a_tie_counts(self) -> None:
        row, = dial.comparisons(read_runs(scored(curve() | {"tuned": (80, 70),
                                                            "ondemand": (40, 55)})))
        self.assertEqual(row.unmatched, [])

    def test_the_count_has_no_tolerance_and_takes_each_full_row_once(self) -> None:
        text = manual.dial_count(read_runs([
            *scored(curve() | {"tuned": (60, 60)}, "won"),
            *scored(curve() | {"tuned": (60, 60)}, "won", "ends box 1 100"),
            *scored(curve() | {"tuned": (60, 60), "schedutil": (80, 69.9)}, "hotter"),
            *scored(curve() | {"conservative": (80.1, 70)}, "slower"),
            *scored({"soekris-30": (64, 60), "tuned": (99, 1)}, "one-setting"),
            *scored(curve(), "alone"),
        ]))
        self.assertTrue(text.startswith("On 1 of the 3 rows"), text)
        self.assertEqual(text.split("\n\n")[1], "* hotter on box: schedutil (80.0, 69.9)\n"
                                                "* slower on box: conservative (80.1, 70.0)")


class Verdicts(unittest.TestCase):
    def judged(self, *targets: str, whole: bool = False, simulated: float = 64) -> Judgement:
        runs = read_runs([
            *scored({"soekris": (10, 10)}, run="sweep box 1 250"),
            *scored({"soekris": (80, 50)}),
            *scored(curve(), run="later box 1 100"),
            *rows("soekris-30", f"simulated 1 speed {simulated}", run="later box 1 100"),
        ])
        return judge(runs, read_targets(f"box 1 work {target}" for target in targets), whole)

    def test_only_a_must_fails(self) -> None:
        judgement = self.judged("speed >= 80 -", "speed >= 70 81", "energy <= 49 40",
                                "energy <= - 49")
        self.assertEqual([outcome.verdict for outcome in judgement.outcomes],
                         [Verdict.MET, Verdict.SHORT, Verdict.MISSED, Verdict.SHORT])
        self.assertEqual(judgement.missed, 1)

    def test_a_target_takes_the_first_run_at_hz_100_with_its_setting(self) -> None:
        outcomes = self.judged("speed >= 1 -", "speed >= 1 - 5", "speed >= 1 - 30").outcomes
        self.assertEqual([outcome.value for outcome in outcomes], [80, 80, 64])

    def test_a_must_that_was_not_measured_fails_only_a_whole_run(self) -> None:
        targets = "p99_ms <= 1 -", "speed >= 1 - 40", "p99_ms <= - 1"
        self.assertEqual(self.judged(*targets).missed, 0)
        self.assertEqual(self.judged(*targets, whole=True).missed, 2)

    def test_the_simulator_must_be_within_3_points_at_any_setting(self) -> None:
        self.assertEqual([self.judged(simulated=speed).missed for speed in (60.9, 61, 67, 67.1)],
                         [1, 0, 0, 1])

    def test_a_malformed_target_is_refused(self) -> None:
        for target in "speed > 1 -", "speed >= 1", "speed >= fast -":
            self.assertRaises(ValueError, self.judged, target)


class Output(unittest.TestCase):
    def test_json_has_the_mean_and_range_over_the_seeds(self) -> None:
        runs = read_runs([
            *rows("performance", "figure 1 time_us 100", "figure 2 time_us 200", load='a"b'),
            *rows("soekris", "figure 1 time_us 125", "figure 2 time_us 400", load='a"b'),
        ])
        self.assertEqual(json.loads(results.text(runs))[1], {
            "set": "main", "board": "box", "cpus": 1, "hz": 100, "load": 'a"b', "seeds": 2,
            "governor": "soekris", "speed": {"mean": 65, "min": 50, "max": 80},
        })

    def test_a_wide_table_wraps_and_loses_no_word(self) -> None:
        text = rst.table(["Load", "Empty", "Text"], [["a", "", "word " * 40]])
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        self.assertEqual(text.count("word"), 40)
        self.assertNotIn("Empty", text)

    def test_the_readme_leads_with_programs_and_keeps_a_lost_row(self) -> None:
        lines = readme.table(read_runs([
            *scored({"soekris": (95, 90), "tuned": (80, 50)}, "lost"),
            *scored({"soekris": (95, 90)}, "redis", "today pi5 4 100"),
            *scored(curve(), "redis", "later pi5 4 100"),
        ])).splitlines()
        self.assertEqual(lines[2:], [
            "| redis, one client | Pi 5, 4 CPUs | 100%, 100% |  |  | 95%, 90% | 64%, 60% |  |",
            "| lost | box | 100%, 100% | 80%, 50% |  | 95%, 90% |  | energy |",
        ])
