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
/* As in the kernel, each argument is evaluated once. */
#define PICK(a, op, b, n) PICK_AS(a, op, b, n)
#define PICK_AS(a, op, b, n)                              \
	({                                                \
		__auto_type left##n = (a);                \
		__auto_type right##n = (b);               \
		left##n op right##n ? left##n : right##n; \
	})
#define min(a, b) PICK(a, <, b, __COUNTER__)
#define max(a, b) PICK(a, >, b, __COUNTER__)
#define max3(a, b, c) max(max(a, b), c)
#define clamp(value, low, high) min(max(value, low), high)
#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) max((type)(a), (type)(b))
#define clamp_t(type, value, low, high) clamp((type)(value), (type)(low), (type)(high))
#define div_u64(dividend, divisor) ((u64)(dividend) / (u32)(divisor))
#define div64_u64(dividend, divisor) ((u64)(dividend) / (u64)(divisor))
#define sort(base, count, size, compare, swap) qsort(base, count, size, compare)

/* There is one thread. */
typedef struct {
	int counter;
} atomic_t;

typedef struct {
	s64 counter;
} atomic64_t;

#define READ_ONCE(variable) (variable)
#define WRITE_ONCE(variable, value) ((variable) = (value))
#define atomic_read(atomic) ((atomic)->counter)
#define atomic_add(value, atomic) ((atomic)->counter += (u32)(value))
#define atomic64_read(atomic) ((atomic)->counter)
#define atomic64_set(atomic, value) ((atomic)->counter = (value))
#define atomic64_xchg(atomic, value)             \
	({                                       \
		s64 was = atomic64_read(atomic); \
		atomic64_set(atomic, value);     \
		was;                             \
	})
#define atomic_xchg(atomic, value) atomic64_xchg(atomic, value)
#define atomic64_try_cmpxchg(atomic, old, value) (atomic64_set(atomic, value), true)

/* The simulated tables have no holes, and end with 0. */
struct cpufreq_frequency_table {
	unsigned int frequency;
	unsigned int flags;
};

#define CPUFREQ_BOOST_FREQ 1

#define cpufreq_for_each_entry(pos, table) for (pos = table; pos->frequency; pos++)
#define cpufreq_for_each_valid_entry cpufreq_for_each_entry

#endif /* _SIM_STUBS_H */
