/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_CONFIG_H
#define SOEKRISCTL_CONFIG_H

#include "core/defaults.h"
#include "system/policy.h"
#include "util/output.h"

#define CONFIG_PATH "/etc/soekris.conf"
#define UCI_PATH "/etc/config/soekris"
/* Reading a file stops after this many. */
#define MAX_ERRORS 10

/* The module's tunables come first. */
enum key {
	KEY_SKIP_FREQS,
	KEY_MAX_SLOWDOWN,
	KEY_SAMPLING_RATE,
	KEY_UP_THRESHOLD,
	KEY_SAMPLING_DOWN_FACTOR,
	KEY_IO_IS_BUSY,
	KEY_IGNORE_NICE_LOAD,
	KEY_RESYNC_INTERVAL_MS,
	KEY_MIN_FREQ,
	KEY_MAX_FREQ,
	NR_KEYS,
	NR_TUNABLES = KEY_MIN_FREQ,
};

extern const char *const key_names[NR_KEYS];
/* The module's defaults. For skip_freqs, the default is the board's list instead. */
extern const unsigned int tunable_defaults[NR_TUNABLES];

struct setting {
	enum key key;
	int policy;
	/* A limit of 0 is no limit. skip_freqs has its value in config.skips. */
	unsigned int value;
	struct origin at;
};

/* All zeroes sets nothing. */
struct config {
	struct setting *settings; /* in the order of their policies */
	size_t count;
	struct freqs skips;
	bool off; /* a UCI file that does not turn the service on */
	bool switched_off; /* "enabled" is set to off, which holds even if other lines are wrong */
};

void config_free(struct config *config);
struct setting *config_find(const struct config *config, enum key key, int policy);
const struct setting *config_limit(const struct config *config, enum key key, int policy);
void config_put(struct config *config, const struct setting *setting);
void config_replace(struct config *config, const struct setting *setting);
void config_override(struct config *config, const struct config *flags);

void config_warn_replaced(const struct config *config, const struct setting *setting,
			  const char *name);

struct page config_spell(const struct config *config, const struct setting *setting);
bool config_unquote(char *value);
bool config_parse_switch(const char *text, unsigned int *value, char **why);
const char *config_split(char *text, char **name, char **value);
bool config_lookup(const char *name, struct setting *setting);

/* These report their errors, and return an exit code. */
int config_set(struct config *config, struct setting *setting, const char *value);
int config_parse(struct config *config, const char *name, const char *text);
int config_check(const struct config *config);

/* config_edit.c */
char *config_edit(const char *text, const struct config *flags);

/* store.c */
bool is_openwrt(void);
const char *config_default_path(void);

/* These take either format, report their errors, and return an exit code. */
int config_load(struct config *config, const char *path, bool may_be_missing);
int config_save(const char *path, const struct config *flags);

void config_tell_service(const char *path, bool saved);

#endif
