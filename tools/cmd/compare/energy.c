// SPDX-License-Identifier: GPL-2.0-only
/* Real energy, from powercap or hwmon. */

#include "cmd/compare/trial.h"

static bool add_sensor(struct meter *meter, const char *path, double wrap)
{
	if (meter->count == MAX_SENSORS || read_number("%s", path) < 0)
		return false;
	meter->sensors[meter->count].path = page_format("%s", path);
	meter->sensors[meter->count++].wrap = wrap;
	return true;
}

/* Zones overlap, so add up only those whose name starts with @kind. */
static bool find_powercap(struct meter *meter, const char *kind)
{
	for_each_path(entry, "/sys/class/powercap/*:*") {
		const char *zone = *entry;
		struct page name = read_attr("%s/name", zone);

		/* Leave out subzones, and the MMIO zone, which counts the same package again. */
		if (strchr(zone, ':') != strrchr(zone, ':') || strstr(zone, "mmio"))
			continue;
		if (starts_with(name.text, kind) && (*kind || !meter->count) &&
		    add_sensor(meter, TEXT("%s/energy_uj", zone),
			       read_number("%s/max_energy_range_uj", zone)))
			page_append(&meter->source, "%s %s", meter->count > 1 ? " +" : "powercap",
				    name.text);
	}
	return meter->count;
}

static bool find_hwmon(struct meter *meter, const char *files)
{
	for_each_path(entry, "/sys/class/hwmon/hwmon*/%s", files) {
		const char *path = *entry, *file = file_name(path);
		struct page name = read_attr("%.*sname", (int)(file - path), path);

		/* Graphics cards and optical modules have power sensors too. */
		if (has_word("amdgpu radeon nouveau i915 xe", name.text) ||
		    starts_with(name.text, "sfp"))
			continue;
		if (!meter->count && add_sensor(meter, path, -1))
			page_append(&meter->source, "hwmon %s %s", name.text, file);
	}
	return meter->count;
}

void meter_find(struct meter *meter)
{
	if (find_powercap(meter, "package") || find_powercap(meter, "") ||
	    find_hwmon(meter, "energy*_input"))
		return;
	meter->sampled = find_hwmon(meter, "power*_input") || find_hwmon(meter, "power*_average");
}

void meter_start(struct meter *meter)
{
	for (size_t i = 0; i < meter->count; i++)
		meter->sensors[i].start = read_number("%s", meter->sensors[i].path.text);
}

double meter_joules(const struct meter *meter)
{
	double total = 0;

	for (size_t i = 0; i < meter->count; i++) {
		const struct sensor *sensor = &meter->sensors[i];
		double now = read_number("%s", sensor->path.text);

		if (now < 0 || sensor->start < 0 || (now < sensor->start && sensor->wrap <= 0))
			return UNKNOWN;
		total += now - sensor->start + (now < sensor->start ? sensor->wrap : 0);
	}
	/* No CPU runs on nothing: a counter that stands still is a dummy. */
	return total > 0 ? total / 1e6 : UNKNOWN;
}

double meter_watts(const struct meter *meter)
{
	return if_known(read_number("%s", meter->sensors[0].path.text)) / 1e6;
}
