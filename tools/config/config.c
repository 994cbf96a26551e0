// SPDX-License-Identifier: GPL-2.0-only
/* The settings, and the syntax of soekris.conf. */

#include "config/config.h"
#include "util/text.h"

const char *const key_names[NR_KEYS] = {
	[KEY_SKIP_FREQS] = "skip_freqs",
	[KEY_MAX_SLOWDOWN] = "max_slowdown",
	[KEY_SAMPLING_RATE] = "sampling_rate",
	[KEY_UP_THRESHOLD] = "up_threshold",
	[KEY_SAMPLING_DOWN_FACTOR] = "sampling_down_factor",
	[KEY_IO_IS_BUSY] = "io_is_busy",
	[KEY_IGNORE_NICE_LOAD] = "ignore_nice_load",
	[KEY_RESYNC_INTERVAL_MS] = "resync_interval_ms",
	[KEY_MIN_FREQ] = "min_freq",
	[KEY_MAX_FREQ] = "max_freq",
};

const unsigned int tunable_defaults[NR_TUNABLES] = {
	[KEY_MAX_SLOWDOWN] = SOEKRIS_SLOWDOWN,
	[KEY_UP_THRESHOLD] = SOEKRIS_UP_THRESHOLD,
	[KEY_RESYNC_INTERVAL_MS] = SOEKRIS_RESYNC_INTERVAL_MS,
};

/* The module's own ranges, known here so that an error can name its line. */
static const struct range {
	unsigned int least, most;
	bool or_zero;
	const char *unit;
} ranges[NR_TUNABLES] = {
	[KEY_MAX_SLOWDOWN] = { 1, SOEKRIS_MAX_SLOWDOWN, false, "percent" },
	[KEY_SAMPLING_RATE] = { SOEKRIS_MIN_SAMPLING_RATE_US, SOEKRIS_MAX_SAMPLING_RATE_US, true,
				"microseconds" },
	[KEY_UP_THRESHOLD] = { 1, 100, false, "percent" },
	[KEY_SAMPLING_DOWN_FACTOR] = { 1, SOEKRIS_MAX_DOWN_FACTOR, true, "periods" },
	[KEY_RESYNC_INTERVAL_MS] = { 0, SOEKRIS_MAX_RESYNC_INTERVAL_MS, false, "milliseconds" },
};

void config_free(struct config *config)
{
	free(config->settings);
}

/* Where the settings of @policy begin, or would. A file may name thousands of policies. */
static size_t first_of(const struct config *config, int policy)
{
	size_t low = 0, high = config->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (config->settings[middle].policy < policy)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct setting *config_find(const struct config *config, enum key key, int policy)
{
	size_t end = first_of(config, policy + 1);

	for (size_t i = first_of(config, policy); i < end; i++)
		if (config->settings[i].key == key)
			return &config->settings[i];
	return NULL;
}

/* The policy's own limit, or else the general one. */
const struct setting *config_limit(const struct config *config, enum key key, int policy)
{
	const struct setting *own = config_find(config, key, policy);

	return own ? own : config_find(config, key, ALL_POLICIES);
}

void config_put(struct config *config, const struct setting *setting)
{
	struct setting *slot = config_find(config, setting->key, setting->policy);

	if (!slot) {
		size_t place = first_of(config, setting->policy + 1);

		config->settings = make_room(config->settings, config->count, sizeof(*slot));
		slot = &config->settings[place];
		memmove(slot + 1, slot, (config->count++ - place) * sizeof(*slot));
	}
	*slot = *setting;
}

/* What is for every policy replaces what was for single ones too. */
void config_replace(struct config *config, const struct setting *setting)
{
	size_t kept = 0;

	for (size_t i = 0; i < config->count; i++)
		if (config->settings[i].key != setting->key || setting->policy != ALL_POLICIES)
			config->settings[kept++] = config->settings[i];
	config->count = kept;
	config_put(config, setting);
}

/* A flag speaks for every policy, so it beats the file's policyN. lines too. */
void config_override(struct config *config, const struct config *flags)
{
	for (size_t i = 0; i < flags->count; i++)
		config_replace(config, &flags->settings[i]);
	if (config_find(flags, KEY_SKIP_FREQS, ALL_POLICIES))
		config->skips = flags->skips;
}

bool config_parse_switch(const char *text, unsigned int *value, char **why)
{
	*value = has_word("1 y yes on true enabled", text);
	if (*value || has_word("0 n no off false disabled", text))
		return true;
	append(why, "'%.40s' is neither 0 nor 1", text);
	return false;
}

static bool parse_ranged(const char *text, const struct range *range, unsigned int *value,
			 char **why)
{
	__freed char *copy = xstrdup(text);
	char *number = trim(copy), *sign = strchrnul(number, '%');

	if (!strcmp(range->unit, "percent") && !strcmp(sign, "%"))
		*sign = '\0';
	if (parse_uint(trim(number), value) &&
	    ((*value >= range->least && *value <= range->most) || (!*value && range->or_zero)))
		return true;
	append(why, "'%.40s' is not %sa whole number from %u to %u (%s)", text,
	       range->or_zero ? "0 or " : "", range->least, range->most, range->unit);
	return false;
}

int config_set(struct config *config, struct setting *setting, const char *value)
{
	__freed char *why = NULL;
	bool good;

	if (setting->key == KEY_SKIP_FREQS)
		good = freqs_parse(value, &config->skips, &why);
	else if (setting->key >= NR_TUNABLES)
		good = freq_parse(value, &setting->value, &why);
	else if (ranges[setting->key].unit)
		good = parse_ranged(value, &ranges[setting->key], &setting->value, &why);
	else
		good = config_parse_switch(value, &setting->value, &why);

	if (good)
		config_put(config, setting);
	else if (setting->at.line)
		fail_at(setting->at, "%s: %s", key_names[setting->key], why);
	else
		fail_at(setting->at, "%s", why);
	return good ? EXIT_OK : EXIT_INPUT;
}

/* As it is saved. A list is separated by spaces. */
struct page config_spell(const struct config *config, const struct setting *setting)
{
	if (setting->key == KEY_SKIP_FREQS)
		return freqs_spell(&config->skips, " ");
	if (setting->key < NR_TUNABLES)
		return page_format("%u", setting->value);
	return freq_spell(setting->value);
}

/* Drops the quotes and the comment. Returns false if a quote is left open. */
bool config_unquote(char *value)
{
	char quote = 0, *to = value;

	for (; *value && (quote || *value != '#'); value++) {
		if (*value == quote)
			quote = 0;
		else if (!quote && (*value == '"' || *value == '\''))
			quote = *value;
		else
			*to++ = *value;
	}
	*to = '\0';
	return !quote;
}

/* Splits a line in place. *@name is NULL if it sets nothing. Returns what is wrong, or NULL. */
const char *config_split(char *text, char **name, char **value)
{
	char *equals;

	*name = NULL;
	text = trim(text);
	if (!*text || *text == '#' || *text == ';')
		return NULL;
	if (starts_with_any_case(text, "export ") || starts_with_any_case(text, "export\t"))
		text += strlen("export ");
	equals = text + strcspn(text, "=#");
	if (*equals != '=' || equals == text)
		return "expected key=value";
	*equals = '\0';
	if (!config_unquote(equals + 1))
		return "a quote is not closed";
	*name = trim(text);
	*value = trim(equals + 1);
	return NULL;
}

/* Returns @name without any "policyN." before it. */
static const char *strip_policy(const char *name, int *policy)
{
	const char *number;
	size_t digits;

	*policy = ALL_POLICIES;
	if (!starts_with_any_case(name, "policy"))
		return name;
	number = name + strlen("policy");
	digits = strspn(number, DIGITS);
	if (!digits || digits > 4 || number[digits] != '.' ||
	    first_number(number) >= POLICY_ID_LIMIT)
		return name;
	*policy = first_number(number);
	return number + digits + 1;
}

/* Fills in the key and the policy. */
bool config_lookup(const char *name, struct setting *setting)
{
	name = strip_policy(name, &setting->policy);
	for (setting->key = 0; setting->key < NR_KEYS; setting->key++)
		if (!strcasecmp(name, key_names[setting->key]))
			return true;
	return false;
}

static int unknown_key(struct origin at, const char *name)
{
	const char *dot = strrchr(name, '.');
	int policy, prefix_len = strip_policy(name, &policy) - name;
	const char *nearest = near_name(dot ? dot + 1 : name, key_names, NR_KEYS);

	if (has_word("governor enable", name))
		return fail_at(at, "unknown key '%s'; 'soekrisctl import' converts %s", name,
			       "the files of cpufrequtils and cpupower");
	if (!nearest)
		return fail_at(at, "unknown key '%.40s'; soekrisctl(8) lists the keys", name);
	if (dot && !prefix_len)
		return fail_at(at, "unknown key '%.40s'; did you mean 'policyN.%s', %s?", name,
			       nearest, "with a policy's number for N");
	return fail_at(at, "unknown key '%.40s'; did you mean '%.*s%s'?", name, prefix_len, name,
		       nearest);
}

/* @name is as the file spells it. */
void config_warn_replaced(const struct config *config, const struct setting *setting,
			  const char *name)
{
	const struct setting *earlier = config_find(config, setting->key, setting->policy);

	if (earlier)
		warn_at(setting->at, "%s replaces the value on line %u", name, earlier->at.line);
}

static int parse_line(struct config *config, char *text, struct origin at)
{
	struct setting setting = { .at = at };
	char *name, *value;
	const char *problem = config_split(text, &name, &value);

	if (problem)
		return fail_at(at, "%s", problem);
	if (!name)
		return EXIT_OK;
	if (!config_lookup(name, &setting))
		return unknown_key(at, name);
	if (setting.policy != ALL_POLICIES && setting.key < NR_TUNABLES)
		return fail_at(at, "%s holds for all policies; only %s take a policyN. prefix",
			       key_names[setting.key], "min_freq and max_freq");
	/* As in the shell, an empty limit is one that is not set. */
	if (!*value && setting.key >= NR_TUNABLES)
		return EXIT_OK;

	config_warn_replaced(config, &setting, name);
	return config_set(config, &setting, value);
}

/* @name must last as long as @config. */
int config_parse(struct config *config, const char *name, const char *text)
{
	struct lines lines = { .next = text, .at.name = name };
	int errors = 0;

	while (errors < MAX_ERRORS && lines_next(&lines))
		errors += parse_line(config, lines.clean, lines.at) != EXIT_OK;
	free(lines.clean);
	return errors ? EXIT_INPUT : EXIT_OK;
}

/* What no single line shows: a floor above its ceiling. */
int config_check(const struct config *config)
{
	for (size_t i = 0; i < config->count; i++) {
		const struct setting *setting = &config->settings[i], *min, *max;

		if (setting->key < NR_TUNABLES)
			continue;
		min = config_limit(config, KEY_MIN_FREQ, setting->policy);
		max = config_limit(config, KEY_MAX_FREQ, setting->policy);
		if (!min || !max || !max->value || min->value <= max->value)
			continue;
		/* Blame the one that was written last, as a flag always is. */
		setting = max->at.line - 1 > min->at.line - 1 ? max : min;
		return fail_at(setting->at, "min_freq (%s MHz) is above max_freq (%s MHz)",
			       MHZ(min->value), MHZ(max->value));
	}
	return EXIT_OK;
}
