// SPDX-License-Identifier: GPL-2.0-only
/*
 * status --prometheus, in the text format and its base units. The present clock
 * is left out on purpose: it would show the load of looking, and nothing else.
 */

#include "cmd/status/look.h"
#include "util/output.h"
#include "util/util.h"

#define HZ_PER_KHZ 1000.0

/* The format has counters, and only counters, end in _total. */
static void declare(const char *name, const char *help)
{
	printf("# HELP soekris_%s %s\n# TYPE soekris_%s %s\n", name, help, name,
	       strstr(name, "_total") ? "counter" : "gauge");
}

static void print_label(const char *name, const char *value)
{
	printf(",%s=\"", name);
	while (*value) {
		int len = strcspn(value, "\"\\");

		print_part(PLAIN, "%.*s", len, value);
		value += len;
		if (*value)
			printf("\\%c", *value++);
	}
	putchar('"');
}

static void begin_sample(const char *name, const struct status *status)
{
	printf("soekris_%s{policy=\"%d\"", name, status->policy->id);
}

static void print_info(const struct look *look)
{
	declare("info", "The versions of the tool and of the loaded module, and the known board.");
	printf("soekris_info{version=\"" VERSION "\"");
	print_label("module_version", look->version.text);
	print_label("board", look->board ? look->board->name : "");
	puts("} 1");

	declare("policy_info", "Each policy's driver and governor.");
	for (size_t i = 0; i < look->policies->count; i++) {
		begin_sample("policy_info", &look->statuses[i]);
		print_label("driver", look->policies->all[i].driver);
		print_label("governor", look->policies->all[i].governor);
		puts("} 1");
	}
}

static void print_max_slowdown(double percent)
{
	if (!is_known(percent))
		return;
	declare("max_slowdown_ratio", "How much later than under performance work may end.");
	printf("soekris_max_slowdown_ratio %g\n", percent / 100);
}

static void print_time(const struct look *look)
{
	declare("frequency_seconds_total", "Time at each frequency since boot.");
	for (size_t i = 0; i < look->policies->count; i++) {
		const struct residency *time = &look->statuses[i].since_boot;

		for (unsigned int j = 0; j < time->freqs.count; j++) {
			begin_sample("frequency_seconds_total", &look->statuses[i]);
			printf(",khz=\"%u\"} %.2f\n", time->freqs.khz[j], time->seconds[j]);
		}
	}
}

enum metric {
	ENABLED,
	CYCLES,
	SWITCHES,
	MIN_LIMIT,
	MAX_LIMIT,
	FLOOR,
	THERMAL_CAP,
	TEMPERATURE,
	FIRST_COUNTER
};

static const char *const metrics[FIRST_COUNTER][2] = {
	[ENABLED] = { "enabled", "1 if soekris governs the policy." },
	[CYCLES] = { "cycles_total",
		     "Clock cycles since boot, idle too: its rate is the mean clock." },
	[SWITCHES] = { "switches_total", "Switches since boot, under any governor." },
	[MIN_LIMIT] = { "min_frequency_hertz", "The lower limit." },
	[MAX_LIMIT] = { "max_frequency_hertz", "The upper limit." },
	[FLOOR] = { "floor_frequency_hertz", "Where soekris leaves the policy while it is idle." },
	[THERMAL_CAP] = { "thermal_cap_hertz", "A cooling device's cap, while there is one." },
	[TEMPERATURE] = { "temperature_celsius", "The CPU's temperature." },
};

static double value_of(const struct status *status, enum metric metric)
{
	const struct residency *time = &status->since_boot;
	double cycles = 0;

	switch (metric) {
	case ENABLED:
		return status->soekris;
	case CYCLES:
		for (unsigned int i = 0; i < time->freqs.count; i++)
			cycles += time->freqs.khz[i] * HZ_PER_KHZ * time->seconds[i];
		return time->freqs.count ? cycles : UNKNOWN;
	case SWITCHES:
		return if_known(residency_switches(status->policy->id));
	case MIN_LIMIT:
	case MAX_LIMIT:
		return status->policy->limit[metric - MIN_LIMIT] * HZ_PER_KHZ;
	case FLOOR:
		return status->floor.khz ? status->floor.khz * HZ_PER_KHZ : UNKNOWN;
	case THERMAL_CAP:
		return status->cap.kind == CAP_THERMAL ? status->cap.khz * HZ_PER_KHZ : UNKNOWN;
	case TEMPERATURE:
		return status->temperature.celsius;
	default:
		return if_known(status->counters[metric - FIRST_COUNTER]);
	}
}

static void print_metric(const struct look *look, enum metric metric, const char *name,
			 const char *help, double divisor)
{
	bool declared = false;

	for (size_t i = 0; i < look->policies->count; i++) {
		double value = value_of(&look->statuses[i], metric) / divisor;

		if (!is_known(value))
			continue;
		if (!declared)
			declare(name, help);
		declared = true;
		begin_sample(name, &look->statuses[i]);
		printf("} %.15g\n", value);
	}
}

void look_print_metrics(const struct look *look)
{
	print_info(look);
	print_max_slowdown(look->tunables[KEY_MAX_SLOWDOWN]);
	print_time(look);
	for (enum metric metric = 0; metric < FIRST_COUNTER; metric++)
		print_metric(look, metric, metrics[metric][0], metrics[metric][1], 1);
	for (size_t i = 0; i < NR_COUNTERS; i++) {
		const char *file = counters[i].file;
		bool in_us = *counters[i].unit;
		struct page name = page_format("%.*s_%s",
					       (int)(strlen(file) - in_us * strlen("_us")), file,
					       in_us ? "seconds" : "total");

		print_metric(look, FIRST_COUNTER + i, name.text, counters[i].meaning,
			     in_us ? 1e6 : 1);
	}
}
