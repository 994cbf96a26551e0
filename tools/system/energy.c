// SPDX-License-Identifier: GPL-2.0-only
/* Real energy, from powercap or hwmon. */

#include "system/energy.h"

static bool add_sensor(struct meter *meter, const char *path, long long wrap)
{
	if (meter->count == MAX_SENSORS || read_number("%s", path) < 0)
		return false;
	copy_string(meter->sensors[meter->count].path, PATH_SIZE, path);
	meter->sensors[meter->count++].wrap = wrap;
	return true;
}

/* Zones overlap, so add up only those whose name starts with @kind. */
static bool find_powercap(struct meter *meter, const char *kind)
{
	char name[64], path[PATH_SIZE];
	glob_t found;

	find_paths(&found, "/sys/class/powercap/*:*");
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *zone = found.gl_pathv[i];

		/* Neither a zone's parts, nor a second view of the same package. */
		if (strchr(zone, ':') != strrchr(zone, ':') || strstr(zone, "mmio"))
			continue;
		read_attr(name, sizeof(name), "%s/name", zone);
		snprintf(path, sizeof(path), "%s/energy_uj", zone);
		if (starts_with(name, kind) && (*kind || !meter->count) &&
		    add_sensor(meter, path, read_number("%s/max_energy_range_uj", zone)))
			append(&meter->source, "%s %s", meter->count > 1 ? " +" : "powercap", name);
	}
	globfree(&found);
	return meter->count;
}

static bool find_hwmon(struct meter *meter, const char *files)
{
	char name[64];
	glob_t found;

	find_paths(&found, "/sys/class/hwmon/hwmon*/%s", files);
	for (size_t i = 0; i < found.gl_pathc && !meter->count; i++) {
		const char *path = found.gl_pathv[i], *file = strrchr(path, '/') + 1;

		read_attr(name, sizeof(name), "%.*sname", (int)(file - path), path);
		/* Graphics cards and optical modules have power sensors too. */
		if (has_word("amdgpu radeon nouveau i915 xe", name) || starts_with(name, "sfp"))
			continue;
		if (add_sensor(meter, path, -1))
			append(&meter->source, "hwmon %s %s", name, file);
	}
	globfree(&found);
	return meter->count;
}

void meter_find(struct meter *meter)
{
	memset(meter, 0, sizeof(*meter));
	if (find_powercap(meter, "package") || find_powercap(meter, "") ||
	    find_hwmon(meter, "energy*_input"))
		meter->kind = METER_COUNTER;
	else if (find_hwmon(meter, "power*_input") || find_hwmon(meter, "power*_average"))
		meter->kind = METER_POWER;
}

void meter_start(struct meter *meter)
{
	for (size_t i = 0; i < meter->count; i++)
		meter->sensors[i].start = read_number("%s", meter->sensors[i].path);
}

double meter_joules(const struct meter *meter)
{
	double total = 0;

	for (size_t i = 0; i < meter->count; i++) {
		const struct sensor *sensor = &meter->sensors[i];
		long long now = read_number("%s", sensor->path);

		if (now < 0 || sensor->start < 0 || (now < sensor->start && sensor->wrap <= 0))
			return -1;
		total += now - sensor->start + (now < sensor->start ? sensor->wrap : 0);
	}
	/* No CPU runs on nothing: a counter that stands still is a dummy. */
	return total > 0 ? total / 1e6 : -1;
}

double meter_watts(const struct meter *meter)
{
	long long microwatts = read_number("%s", meter->sensors[0].path);

	return microwatts < 0 ? -1 : microwatts / 1e6;
}
