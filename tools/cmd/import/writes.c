// SPDX-License-Identifier: GPL-2.0-only
/* Which of cpufreq's files a path or a program's options mean, and for which CPUs. */

#include <fnmatch.h>

#include "cmd/import/script.h"

#define MAX_WRITES 4096

static void add(struct script *script, const struct write *write, int policy)
{
	if (script->nr_writes == MAX_WRITES) {
		script->too_many = true;
		return;
	}
	script->writes = make_room(script->writes, script->nr_writes, sizeof(*write));
	script->writes[script->nr_writes] = *write;
	script->writes[script->nr_writes++].policy = policy;
}

/* Adds @write for each number in a list such as "0,2-3". With no @script, only checks the list. */
static bool add_list(struct script *script, const struct write *write, const char *list)
{
	char *end;

	do {
		unsigned long first = strtoul(list, &end, 10), last = first;

		if (*end == '-')
			last = strtoul(end + 1, &end, 10);
		if (!strspn(list, DIGITS) || first > last || last >= POLICY_ID_LIMIT)
			return false;
		while (script && first <= last && !script->too_many)
			add(script, write, first++);
		list = end + 1;
	} while (*end == ',');
	return !*end;
}

static void add_for(struct script *script, const struct write *so_far, const char *file,
		    const char *cpus, const char *value)
{
	struct write write = *so_far;

	copy_string(write.file, sizeof(write.file), file);
	if (*value && strlen(value) < sizeof(write.value) && !strpbrk(value, SHELL_UNKNOWN "\n"))
		copy_string(write.value, sizeof(write.value), value);
	else
		write.doubt = MAX(write.doubt, DOUBT_VALUE);

	if (add_list(NULL, &write, cpus)) {
		add_list(script, &write, cpus);
		return;
	}
	if (!has_word("all * ? [0-9] [0-9]*", cpus))
		write.doubt = MAX(write.doubt, DOUBT_CPU);
	add(script, &write, ALL_POLICIES);
}

/* Cuts the policy's or CPU's number, or its pattern, out of @path in place; "" if there is none. */
static const char *cpus_in_path(char *path, bool *by_cpu)
{
	static const char *const forms[] = {
		CPUFREQ_DIR "/policy*/*",
		CPU_DIR "/cpu*/cpufreq/*",
		"/sys/bus/cpu/devices/cpu*/cpufreq/*",
	};

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		char *cpus = path + strcspn(forms[i], "*");

		if (fnmatch(forms[i], path, 0) || strstr(path, ".."))
			continue;
		*by_cpu = i;
		*strchr(cpus, '/') = '\0';
		if (fnmatch("\\[[0-9]-[0-9]]", cpus, 0) || !strcmp(cpus, "[0-9]"))
			return strpbrk(cpus, ",-") && *cpus != '[' ? "" : cpus;
		cpus[4] = '\0';
		return cpus + 1;
	}
	/* A governor's tunables are for all policies. */
	return fnmatch(CPUFREQ_DIR "/[!p]*/[!s]*", path, FNM_PATHNAME) ? "" : "all";
}

bool writes_add_path(struct script *script, unsigned int line, enum doubt doubt, const char *path,
		     const char *value)
{
	const char *file = file_name(path), *cpus;
	struct write write = { line, doubt };
	char tidy[SHELL_WORD_SIZE] = "";

	for (size_t i = 0, len = 0; path[i] && len < sizeof(tidy) - 1; i++)
		if (path[i] != '/' || path[i + 1] != '/')
			tidy[len++] = path[i];

	if (*tidy == '/' && !starts_with(tidy, "/sys/"))
		return false;
	if (strchr(file, *SHELL_UNKNOWN) || strstr(tidy, "devfreq") ||
	    (!starts_with(file, "scaling_") && !strstr(tidy, "cpufreq/")))
		return false;
	cpus = cpus_in_path(tidy, &write.by_cpu);
	add_for(script, &write, file, cpus, value);
	return true;
}

/* The value of the last such option: "-d1GHz", "-d 1GHz", "--min=1GHz" or "--min 1GHz". */
static const char *option_value(char **words, const char *brief, const char *full)
{
	const char *value = NULL;

	for (; *words; words++) {
		if (!strcmp(*words, brief) || !strcmp(*words, full))
			value = words[1];
		else if (starts_with(*words, full) && (*words)[strlen(full)] == '=')
			value = *words + strlen(full) + 1;
		else if (starts_with(*words, brief))
			value = *words + 2;
	}
	return value;
}

/* "cpupower frequency-set" acts on all CPUs unless told, and cpufreq-set on the first. */
static void add_options(struct script *script, struct write *write, char **words,
			const char *usual_cpus)
{
	static const struct {
		const char *brief, *full, *file;
	} options[] = {
		{ "-d", "--min", "scaling_min_freq" },
		{ "-u", "--max", "scaling_max_freq" },
		{ "-f", "--freq", "scaling_setspeed" },
		{ "-g", "--governor", GOVERNOR_FILE },
	};
	const char *cpus = option_value(words, "-c", "--cpu"), *value;

	/* A variable may hold more options. */
	for (char **word = words + 1; *word; word++)
		if (strpbrk(*word, SHELL_UNKNOWN " ") && (*word[-1] != '-' || strchr(*word, ' ')))
			cpus = "";
	write->by_cpu = true;
	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		value = option_value(words, options[i].brief, options[i].full);
		if (value)
			add_for(script, write, options[i].file, cpus ? cpus : usual_cpus, value);
	}
}

bool writes_add_program(struct script *script, unsigned int line, enum doubt doubt, char **words)
{
	size_t before = script->nr_writes;

	for (; *words && script->nr_writes == before; words++) {
		struct write write = { line, doubt, .by_program = true };
		const char *program = file_name(*words);

		if (has_word("cpufreq-set cpupower", program))
			add_options(script, &write, words, strchr(program, '-') ? "0" : "all");
		else if (!strcmp(program, "soekrisctl") && words[1] && !strcmp(words[1], "enable"))
			add_for(script, &write, GOVERNOR_FILE, "all", GOVERNOR);
		/* What another program is given, it may not run. */
		doubt = MAX(doubt, DOUBT_RUNS);
	}
	return script->nr_writes > before;
}
