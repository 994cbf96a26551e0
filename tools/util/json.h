/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_JSON_H
#define SOEKRISCTL_JSON_H

#include "util/freq.h"

/* Writes to standard output. @key is NULL inside an array, and for the document. */
void json_set_one_line(bool on);
void json_open(const char *key, char bracket);
void json_close(char bracket);
void json_null(const char *key);
void json_bool(const char *key, bool value);
void json_string(const char *key, const char *value);
void json_number(const char *key, double value, int decimals);
void json_optional(const char *key, bool known, double value, int decimals);
void json_freqs(const char *key, const struct freqs *freqs);

#endif
