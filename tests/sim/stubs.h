/* SPDX-License-Identifier: GPL-2.0-only */
/* What core/ takes from the kernel's headers, which are empty files here. */
#ifndef _SIM_STUBS_H
#define _SIM_STUBS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

typedef uint32_t u32;
typedef int32_t s32;
typedef unsigned long long u64;
typedef long long s64;

#define U32_MAX UINT32_MAX
#define NSEC_PER_USEC 1000L
#define NSEC_PER_MSEC 1000000L
#define USEC_PER_SEC 1000000L

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define clamp(value, low, high) min(max(value, low), high)
#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) max((type)(a), (type)(b))
#define clamp_t(type, value, low, high) clamp((type)(value), (type)(low), (type)(high))
#define div_u64(dividend, divisor) ((u64)(dividend) / (u32)(divisor))
#define sort(base, count, size, compare, swap) qsort(base, count, size, compare)

/* The simulated tables have no holes, and end with 0. */
struct cpufreq_frequency_table {
	unsigned int frequency;
};

#define cpufreq_for_each_entry(pos, table) for (pos = table; pos->frequency; pos++)
#define cpufreq_for_each_valid_entry cpufreq_for_each_entry

#endif /* _SIM_STUBS_H */
