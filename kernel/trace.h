/* SPDX-License-Identifier: GPL-2.0-only */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM soekris

#if !defined(_SOEKRIS_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _SOEKRIS_TRACE_H

#include <linux/tracepoint.h>

#include "../core/load.h"

/* clang-format off */
TRACE_EVENT(soekris_decision,
	    TP_PROTO(const struct soekris_sample *sample, bool traffic, u32 clock_khz,
		     u32 vote_khz, u32 debt_us, u32 next, const char *cause),
	    TP_ARGS(sample, traffic, clock_khz, vote_khz, debt_us, next, cause),
	    TP_STRUCT__entry(__field(unsigned int, cpu)
			     __field(bool, busy)
			     __field(bool, unbroken)
			     __field(bool, traffic)
			     __field(u32, clock_khz)
			     __field(u32, vote_khz)
			     __field(u32, debt_us)
			     __field(u32, next)
			     __array(char, cause, 12)),
	    TP_fast_assign(__entry->cpu = smp_processor_id();
			   __entry->busy = sample->busy;
			   __entry->unbroken = sample->run_us > 0;
			   __entry->traffic = traffic;
			   __entry->clock_khz = clock_khz;
			   __entry->vote_khz = vote_khz;
			   __entry->debt_us = debt_us;
			   __entry->next = next;
			   strscpy_pad(__entry->cause, cause, sizeof(__entry->cause));),
	    TP_printk("cpu=%u busy=%d unbroken=%d traffic=%d clock=%u vote=%u debt=%u next=%u cause=%s",
		      __entry->cpu, __entry->busy, __entry->unbroken, __entry->traffic,
		      __entry->clock_khz, __entry->vote_khz, __entry->debt_us, __entry->next,
		      __entry->cause));
/* clang-format on */

#endif /* _SOEKRIS_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
