// SPDX-License-Identifier: GPL-2.0-only
/* The module's record of who wrote a file. Names stay escaped, so a space cannot split one. */

#include "system/writer.h"
#include "util/duration.h"
#include "util/file.h"

const char *knob_file(enum knob knob)
{
	return knob == KNOB_GOVERNOR ? GOVERNOR_FILE : limit_files[knob];
}

struct writer writer_read(const struct policy *policy, enum knob knob)
{
	static const char *const files[NR_KNOBS] = { "min_writer", "max_writer",
						     "governor_writer" };
	struct page line = policy_read(policy, TEXT(WRITERS_DIR "/%s", files[knob]));
	char *rest = line.text;
	const char *us = strsep(&rest, " "), *value = strsep(&rest, " ");
	struct writer writer = { knob, parse_number(us) / 1e6 };

	if (!rest)
		return writer;
	copy_string(writer.value, sizeof(writer.value), strcmp(value, "-") ? value : "");
	while (rest && writer.count < MAX_NAMES)
		copy_string(writer.names[writer.count++], sizeof(*writer.names),
			    strsep(&rest, " "));
	/* Ignore this tool's own writes. It may have been installed under another name. */
	if (!strcmp(*writer.names, "soekrisctl") ||
	    !strcmp(*writer.names, read_attr("/proc/self/comm").text))
		writer.count = 0;
	return writer;
}

struct page writer_describe(const struct writer *writer)
{
	unsigned int khz = to_uint(writer->value);
	struct page text;

	if (writer->knob == KNOB_GOVERNOR)
		text = page_format("%s was selected",
				   *writer->value ? writer->value : "another governor");
	else if (writer->knob == KNOB_MIN ? !khz : khz > FREQ_MOST_KHZ)
		text = page_format("%s was lifted", knob_file(writer->knob));
	else
		text = page_format("%s was set to %s MHz", knob_file(writer->knob), MHZ(khz));
	page_append(&text, " %s after boot", DURATION(writer->seconds));
	for (unsigned int i = 0; i < writer->count; i++)
		page_append(&text, "%s by %s", i ? ", run" : "", writer->names[i]);
	return text;
}
