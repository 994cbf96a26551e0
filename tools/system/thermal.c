// SPDX-License-Identifier: GPL-2.0-only
/* Temperature, and the caps and throttling that come of it. */

#include "system/thermal.h"
#include "util/file.h"

/* How far below its first trip point a zone no longer explains a cap, and that point if unknown. */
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

/* Whether the cooling device is cpufreq's, and may be this policy's. */
static bool cools(const char *device, const struct policy *policy)
{
	char type[NAME_SIZE];

	read_attr(type, sizeof(type), "%s/type", device);
	if (starts_with(type, "cpufreq-cpu"))
		return policy_has_cpu(policy, atoi(type + strlen("cpufreq-cpu")));
	/* Older kernels only number them, so go by the size of the table. */
	return starts_with(type, "thermal-cpufreq-") &&
	       read_number("%s/max_state", device) + 1 == policy->table.count;
}

/* The limit that a cooling device asks of the policy, or 0. */
static unsigned int cooling_limit(const char *device, const struct policy *policy)
{
	long long state = read_number("%s/cur_state", device);
	const struct freqs *table = &policy->table;
	char type[NAME_SIZE];

	if (state <= 0)
		return 0;
	if (cools(device, policy)) {
		if (!table->count)
			return policy->limit[LIMIT_MAX];
		return table->khz[state < table->count ? table->count - 1 - state : 0];
	}
	read_attr(type, sizeof(type), "%s/type", device);
	if (strcmp(type, "Processor"))
		return 0;
	if (state > ACPI_STEPS)
		state = ACPI_STEPS;
	return read_number(POLICY_DIR "/cpuinfo_max_freq", policy->id) *
	       (100 - ACPI_STEP_PERCENT * state) / 100;
}

/* @named says that the cap is known to be this policy's. */
static void tighten(struct cap *cap, const struct policy *policy, struct cap found, bool named)
{
	if (!found.khz || found.khz >= policy->highest)
		return;
	found.khz = policy_resolve(policy, LIMIT_MAX, found.khz);
	/* A cap that the policy is above is another policy's. */
	if (!named && found.khz < policy_resolve(policy, LIMIT_MAX, policy->limit[LIMIT_MAX]))
		return;
	if (cap->kind == CAP_NONE || found.khz < cap->khz)
		*cap = found;
}

/* The tightest one. The owner's own limit may be lower still. */
struct cap thermal_cap(const struct policy *policy)
{
	long long bios = read_number(POLICY_DIR "/bios_limit", policy->id);
	struct cap cap = { CAP_NONE };
	char type[NAME_SIZE];
	glob_t found;

	find_paths(&found, THERMAL_DIR "/cooling_device*");
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *device = found.gl_pathv[i];
		struct cap cooling = { CAP_THERMAL, cooling_limit(device, policy),
				       atoi(device + strcspn(device, DIGITS)) };

		if (!cooling.khz)
			continue;
		read_attr(type, sizeof(type), "%s/type", device);
		tighten(&cap, policy, cooling, starts_with(type, "cpufreq-cpu"));
	}
	globfree(&found);
	tighten(&cap, policy, (struct cap){ CAP_FIRMWARE, bios > 0 ? bios : 0 }, true);
	return cap;
}

/* Whether the upper limit on show is a cap, with the owner's somewhere above it. */
bool thermal_hides_limit(const struct policy *policy)
{
	struct cap cap = thermal_cap(policy);

	return cap.kind != CAP_NONE &&
	       cap.khz <= policy_resolve(policy, LIMIT_MAX, policy->limit[LIMIT_MAX]);
}

/* In thousandths of a degree, which outdoors can be negative. */
static bool read_celsius(const char *path, double *celsius)
{
	char text[32], *end;

	read_attr(text, sizeof(text), "%s", path);
	*celsius = strtol(text, &end, 10) / 1000.0;
	return *text && !*end && *celsius > -100 && *celsius < 250;
}

/* How surely a zone measures this policy's CPUs; 0 if it measures something else. */
static int zone_rank(const char *zone, const struct policy *policy)
{
	char type[NAME_SIZE];
	bool bound = false;
	glob_t found;

	find_paths(&found, "%s/cdev*[0-9]", zone);
	for (size_t i = 0; i < found.gl_pathc; i++)
		bound |= cools(found.gl_pathv[i], policy);
	globfree(&found);
	if (bound)
		return 4;

	read_attr(type, sizeof(type), "%s/type", zone);
	if (strcasestr(type, "cpu") || strstr(type, "pkg") || strstr(type, "core"))
		return 3;
	return strstr(type, "soc") || strstr(type, "tsens") || strstr(type, "sensor") ||
	       !strcmp(type, "acpitz");
}

/* The lowest trip point that is tied to the policy's cooling device, or 0. Others slow nothing. */
static double throttling_trip(const char *zone, const struct policy *policy)
{
	char type[NAME_SIZE];
	long long lowest = 0;
	glob_t found;

	find_paths(&found, "%s/cdev*[0-9]", zone);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		long long trip = read_number("%s/trip_point_%lld_temp", zone,
					     read_number("%s_trip_point", found.gl_pathv[i]));

		read_attr(type, sizeof(type), "%s/type", found.gl_pathv[i]);
		if ((cools(found.gl_pathv[i], policy) || !strcmp(type, "Processor")) && trip > 0 &&
		    (!lowest || trip < lowest))
			lowest = trip;
	}
	globfree(&found);
	return lowest / 1000.0;
}

/* Below this the zone wants no cap. power_allocator starts at a passive trip that has no device. */
static double release_point(const char *zone, const struct policy *policy)
{
	double first = throttling_trip(zone, policy), hysteresis = 0;
	char type[NAME_SIZE];

	for (int i = 0; read_attr(type, sizeof(type), "%s/trip_point_%d_type", zone, i); i++) {
		double trip = read_number("%s/trip_point_%d_temp", zone, i) / 1000.0;
		double lag = read_number("%s/trip_point_%d_hyst", zone, i) / 1000.0;

		if (strcmp(type, "passive") || trip <= 0)
			continue;
		first = first && first < trip ? first : trip;
		hysteresis = lag > hysteresis ? lag : hysteresis;
	}
	return (first ?: USUAL_TRIP) - hysteresis - COOL_MARGIN;
}

/* Whether there are zones that could ask for a cap on the policy, and none is warm enough to. */
bool thermal_is_cool(const struct policy *policy)
{
	bool known = false, cool = true;
	glob_t found;

	find_paths(&found, THERMAL_DIR "/thermal_zone*");
	for (size_t i = 0; i < found.gl_pathc; i++) {
		__freed char *path = xasprintf("%s/temp", found.gl_pathv[i]);
		const char *zone = found.gl_pathv[i];
		double celsius;

		if (!zone_rank(zone, policy))
			continue;
		known = true;
		cool &= read_celsius(path, &celsius) && celsius < release_point(zone, policy);
	}
	globfree(&found);
	return known && cool;
}

static int hwmon_rank(const char *device, const struct policy *policy)
{
	char name[NAME_SIZE];

	(void)policy;
	read_attr(name, sizeof(name), "%s/name", device);
	return has_word("coretemp k8temp k10temp via_cputemp zenpower", name) ? 2 : 0;
}

/* The hottest of the sensors that are most surely the CPU's. */
struct temperature thermal_temperature(const struct policy *policy)
{
	static const struct {
		const char *devices, *file;
		int (*rank)(const char *device, const struct policy *policy);
	} kinds[] = {
		{ THERMAL_DIR "/thermal_zone*", "temp", zone_rank },
		{ "/sys/class/hwmon/hwmon*", "temp*_input", hwmon_rank },
	};
	struct temperature best = { false };
	int best_rank = 1;

	for (size_t kind = 0; kind < ARRAY_SIZE(kinds); kind++) {
		glob_t found;

		find_paths(&found, "%s/%s", kinds[kind].devices, kinds[kind].file);
		for (size_t i = 0; i < found.gl_pathc; i++) {
			char device[PATH_SIZE];
			double celsius;
			int rank;

			copy_string(device, sizeof(device), found.gl_pathv[i]);
			*strrchr(device, '/') = '\0';
			rank = kinds[kind].rank(device, policy);
			if (rank < best_rank || !read_celsius(found.gl_pathv[i], &celsius))
				continue;
			if (!best.known || rank > best_rank || celsius > best.celsius)
				best = (struct temperature){ true, celsius,
							     throttling_trip(device, policy) };
			best_rank = rank;
		}
		globfree(&found);
	}
	best.hot = best.trip && best.celsius >= best.trip;
	return best;
}

/* How often an Intel CPU has throttled itself since boot. */
long long thermal_throttle_events(const struct policy *policy)
{
	static const char *const scopes[] = { "core", "package" };
	long long events = 0;

	for (size_t i = 0; i < ARRAY_SIZE(scopes); i++) {
		long long count = read_number(CPU_DIR "/cpu%u/thermal_throttle/%s_throttle_count",
					      policy->cpus[0], scopes[i]);

		events += count > 0 ? count : 0;
	}
	return events;
}

/* The kernel renews the alarm every 2 s. get_throttled warns when read, so it comes second. */
enum firmware_alarm thermal_firmware_alarm(void)
{
	long long flags = -1;
	char text[NAME_SIZE];
	glob_t found;

	find_paths(&found, "/sys/class/hwmon/hwmon*");
	for (size_t i = 0; i < found.gl_pathc; i++) {
		read_attr(text, sizeof(text), "%s/name", found.gl_pathv[i]);
		if (!strcmp(text, "rpi_volt"))
			flags = read_number("%s/in0_lcrit_alarm", found.gl_pathv[i]);
	}
	globfree(&found);
	if (flags >= 0)
		return flags ? ALARM_VOLTAGE : ALARM_NONE;

	find_paths(&found, "/sys/devices/platform/soc*/*firmware/get_throttled");
	flags = found.gl_pathc && read_attr(text, sizeof(text), "%s", found.gl_pathv[0]) ?
			strtol(text, NULL, 16) :
			0;
	globfree(&found);
	if (flags & RPI_UNDERVOLTAGE)
		return ALARM_VOLTAGE;
	return flags & (RPI_CAPPED | RPI_THROTTLED | RPI_SOFT_LIMIT) ? ALARM_HEAT : ALARM_NONE;
}
