// SPDX-License-Identifier: GPL-2.0-only
/*
 * status --prometheus, in the text format and its base units. The present clock
 * is left out on purpose: it would show the load of looking, and nothing else.
 */

#include "cmd/status/look.h"
#include "util/output.h"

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

struct metric {
	const char *name, *help;
	double value;
};

#define NR_METRICS (8 + NR_COUNTERS)

/* One policy's. */
struct metrics {
	struct metric all[NR_METRICS];
};

static struct metrics read_metrics(const struct status *status)
{
	const struct residency *time = &status->since_boot;
	const unsigned int *limit = status->policy->limit;
	struct metrics metrics = { {
		{ "enabled", "1 if soekris governs the policy.", status->soekris },
		{ "cycles_total", "Clock cycles since boot, idle too: its rate is the mean clock.",
		  time->freqs.count ? residency_mean_khz(time) * HZ_PER_KHZ * time->total :
				      UNKNOWN },
		{ "switches_total", "Switches since boot, under any governor.",
		  if_known(residency_switches(status->policy->id)) },
		{ "min_frequency_hertz", "The lower limit.", limit[LIMIT_MIN] * HZ_PER_KHZ },
		{ "max_frequency_hertz", "The upper limit.", limit[LIMIT_MAX] * HZ_PER_KHZ },
		{ "floor_frequency_hertz", "Where soekris leaves the policy while it is idle.",
		  status->floor.khz ? status->floor.khz * HZ_PER_KHZ : UNKNOWN },
		{ "thermal_cap_hertz", "A cooling device's cap, while there is one.",
		  status->cap.kind == CAP_THERMAL ? status->cap.khz * HZ_PER_KHZ : UNKNOWN },
		{ "temperature_celsius", "The CPU's temperature.", status->temperature.celsius },
	} };

	for (size_t i = 0; i < NR_COUNTERS; i++)
		metrics.all[NR_METRICS - NR_COUNTERS + i] = (struct metric){
			counters[i].metric, counters[i].meaning,
			if_known(status->counters[i]) / (*counters[i].unit ? 1e6 : 1)
		};
	return metrics;
}

/* The format wants all samples of one metric together. */
static void print_metric(const struct look *look, const struct metrics *metrics, size_t number)
{
	bool declared = false;

	for (size_t i = 0; i < look->policies->count; i++) {
		const struct metric *metric = &metrics[i].all[number];

		if (!is_known(metric->value))
			continue;
		if (!declared)
			declare(metric->name, metric->help);
		declared = true;
		begin_sample(metric->name, &look->statuses[i]);
		printf("} %.15g\n", metric->value);
	}
}

void look_print_metrics(const struct look *look)
{
	__freed struct metrics *metrics = xcalloc(look->policies->count, sizeof(*metrics));

	for (size_t i = 0; i < look->policies->count; i++)
		metrics[i] = read_metrics(&look->statuses[i]);
	print_info(look);
	if (is_known(look->tunables[KEY_MAX_SLOWDOWN])) {
		declare("max_slowdown_ratio",
			"How much later than under performance work may end.");
		printf("soekris_max_slowdown_ratio %g\n", look->tunables[KEY_MAX_SLOWDOWN] / 100);
	}
	print_time(look);
	for (size_t number = 0; number < NR_METRICS; number++)
		print_metric(look, metrics, number);
}
