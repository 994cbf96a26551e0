// SPDX-License-Identifier: GPL-2.0-only
/* Temperature, and the caps and throttling that come of it. */

#include <libgen.h>

#include "system/thermal.h"
#include "util/file.h"

#define HWMON "/sys/class/hwmon/hwmon*"
#define CPU_SENSORS "coretemp k8temp k10temp via_cputemp zenpower"

/*
 * A zone that is COOL_MARGIN degrees below its first trip point is too cool to explain a cap.
 * USUAL_TRIP stands in for a trip point that is not known.
 */
#define COOL_MARGIN 5
#define USUAL_TRIP 65

/* ACPI's first three cooling states each take this much off the top frequency. */
#define ACPI_STEP_PERCENT 20
#define ACPI_STEPS 3

/* The Raspberry Pi's firmware reports these while they last. */
#define RPI_UNDERVOLTAGE 0x1
#define RPI_CAPPED 0x2
#define RPI_THROTTLED 0x4
#define RPI_SOFT_LIMIT 0x8

static struct page type_of(const char *device)
{
	return read_attr("%s/type", device);
}

/* Whether the cooling device is cpufreq's, and may be this policy's. */
static bool cools(const char *device, const struct policy *policy)
{
	struct page type = type_of(device);

	if (starts_with(type.text, "cpufreq-cpu"))
		return policy_has_cpu(policy, first_number(type.text));
	/* Older kernels only number them, so go by the size of the table. */
	return starts_with(type.text, "thermal-cpufreq-") &&
	       read_number("%s/max_state", device) + 1 == policy->table.count;
}

/* The limit that a cooling device asks of the policy, or 0. */
static unsigned int cooling_limit(const char *device, const struct policy *policy)
{
	int state = read_number("%s/cur_state", device);
	const struct freqs *table = &policy->table;

	if (state <= 0)
		return 0;
	if (cools(device, policy)) {
		if (!table->count)
			return policy->limit[LIMIT_MAX];
		return table->khz[state < (int)table->count ? table->count - 1 - state : 0];
	}
	if (strcmp(type_of(device).text, "Processor"))
		return 0;
	state = MIN(state, ACPI_STEPS);
	return (int)(policy_number(policy, "cpuinfo_max_freq") * (100 - ACPI_STEP_PERCENT * state) /
		     100.0);
}

/* Keeps the lower of @cap and @found. @named says that @found is known to be this policy's. */
static void tighten(struct cap *cap, const struct policy *policy, struct cap found, bool named)
{
	if (!found.khz || found.khz >= policy->highest)
		return;
	found.khz = policy_resolve(policy, LIMIT_MAX, found.khz);
	/* If the policy's limit is above the cap, the cap must be another policy's. */
	if (!named && found.khz < policy_shown(policy, LIMIT_MAX))
		return;
	if (cap->kind == CAP_NONE || found.khz < cap->khz)
		*cap = found;
}

/* The tightest thermal or firmware cap. The owner's own limit may be lower still. */
struct cap thermal_cap(const struct policy *policy)
{
	double bios = policy_number(policy, "bios_limit");
	struct cap cap = { CAP_NONE };

	for_each_path(device, THERMAL_DIR "/cooling_device*")
		tighten(&cap, policy,
			(struct cap){ CAP_THERMAL, cooling_limit(*device, policy),
				      first_number(*device) },
			starts_with(type_of(*device).text, "cpufreq-cpu"));
	tighten(&cap, policy, (struct cap){ CAP_FIRMWARE, MAX(bios, 0) }, true);
	return cap;
}

/* Whether scaling_max_freq shows a thermal or firmware cap, which hides the owner's limit. */
bool thermal_hides_limit(const struct policy *policy)
{
	struct cap cap = thermal_cap(policy);

	return cap.kind != CAP_NONE && cap.khz <= policy_shown(policy, LIMIT_MAX);
}

/* The file is in thousandths of a degree, and outdoors it can be negative. */
static double read_celsius(const char *path)
{
	struct page page = read_attr("%s", path);
	const char *text = page.text;
	double size = parse_number(text + (*text == '-')) / 1000.0;

	if (size < 0 || size >= (*text == '-' ? 100 : 250))
		return UNKNOWN;
	return *text == '-' ? -size : size;
}

/* How surely a zone measures this policy's CPUs; 0 if it measures something else. */
static int zone_rank(const char *zone, const struct policy *policy)
{
	struct page type = type_of(zone);

	for_each_path(device, "%s/cdev*[0-9]", zone)
		if (cools(*device, policy))
			return 4;
	if (strcasestr(type.text, "cpu") || strstr(type.text, "pkg") || strstr(type.text, "core"))
		return 3;
	return strstr(type.text, "soc") || strstr(type.text, "tsens") ||
	       strstr(type.text, "sensor") || !strcmp(type.text, "acpitz");
}

/* The lowest trip point that is tied to the policy's cooling device, and so slows it; or 0. */
static double throttling_trip(const char *zone, const struct policy *policy)
{
	double lowest = 0;

	for_each_path(device, "%s/cdev*[0-9]", zone) {
		double trip = read_number("%s/trip_point_%s_temp", zone,
					  read_attr("%s_trip_point", *device).text);

		if ((cools(*device, policy) || !strcmp(type_of(*device).text, "Processor")) &&
		    trip > 0 && (!lowest || trip < lowest))
			lowest = trip;
	}
	return lowest / 1000;
}

/*
 * The temperature below which the zone should ask for no cap. Every passive trip point counts, as
 * power_allocator starts at one that is tied to no cooling device.
 */
static double release_point(const char *zone, const struct policy *policy)
{
	double first = throttling_trip(zone, policy), hysteresis = 0;

	for (int i = 0; exists("%s/trip_point_%d_type", zone, i); i++) {
		struct page type = read_attr("%s/trip_point_%d_type", zone, i);
		double trip = read_number("%s/trip_point_%d_temp", zone, i) / 1000.0;
		double lag = read_number("%s/trip_point_%d_hyst", zone, i) / 1000.0;

		if (strcmp(type.text, "passive") || trip <= 0)
			continue;
		first = first && first < trip ? first : trip;
		hysteresis = MAX(lag, hysteresis);
	}
	return (first ?: USUAL_TRIP) - hysteresis - COOL_MARGIN;
}

/* Whether some zone measures the policy's CPUs, and no such zone is warm enough for a cap. */
bool thermal_is_cool(const struct policy *policy)
{
	bool known = false;

	for_each_path(zone, THERMAL_DIR "/thermal_zone*") {
		if (!zone_rank(*zone, policy))
			continue;
		if (!(read_celsius(TEXT("%s/temp", *zone)) < release_point(*zone, policy)))
			return false;
		known = true;
	}
	return known;
}

/* The hottest of the sensors that are most surely the CPU's. */
struct temperature thermal_temperature(const struct policy *policy)
{
	struct temperature best = { UNKNOWN };
	int best_rank = 1;

	for_each_path(file, THERMAL_DIR "/thermal_zone*/temp " HWMON "/temp*_input") {
		struct page path = page_format("%s", *file);
		const char *device = dirname(path.text);
		int rank = starts_with(device, THERMAL_DIR) ?
				   zone_rank(device, policy) :
				   2 * has_word(CPU_SENSORS, read_attr("%s/name", device).text);
		double celsius = rank < best_rank ? UNKNOWN : read_celsius(*file);

		if (!is_known(celsius))
			continue;
		if (rank > best_rank || !(celsius <= best.celsius))
			best = (struct temperature){ celsius, throttling_trip(device, policy) };
		best_rank = rank;
	}
	best.hot = best.trip && best.celsius >= best.trip;
	return best;
}

/* How often an Intel CPU's core or package has throttled itself since boot. */
double thermal_throttle_events(const struct policy *policy)
{
	double events = 0;

	for_each_path(path, CPU_DIR "/cpu%u/thermal_throttle/*_throttle_count", policy->cpus[0])
		events += strtod(read_attr("%s", *path).text, NULL);
	return events;
}

/* hwmon's alarm is renewed every 2 s. get_throttled is the fallback: reading it logs a warning. */
enum firmware_alarm thermal_firmware_alarm(void)
{
	double alarm = -1;
	long flags = 0;

	for_each_path(path, HWMON)
		if (!strcmp(read_attr("%s/name", *path).text, "rpi_volt"))
			alarm = read_number("%s/in0_lcrit_alarm", *path);
	if (alarm >= 0)
		return alarm ? ALARM_VOLTAGE : ALARM_NONE;

	for_each_path(path, "/sys/devices/platform/soc*/*firmware/get_throttled")
		flags |= strtoul(read_attr("%s", *path).text, NULL, 16);
	if (flags & RPI_UNDERVOLTAGE)
		return ALARM_VOLTAGE;
	return flags & (RPI_CAPPED | RPI_THROTTLED | RPI_SOFT_LIMIT) ? ALARM_HEAT : ALARM_NONE;
}
