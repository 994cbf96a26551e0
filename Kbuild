# SPDX-License-Identifier: GPL-2.0-only

ifneq ($(KBUILD_EXTMOD),)
CONFIG_CPU_FREQ_GOV_SOEKRIS := m
CFLAGS_gov_soekris.o += -DSOEKRIS_VERSION='"$(shell cat $(src)/VERSION)"'
endif

obj-$(CONFIG_CPU_FREQ_GOV_SOEKRIS) += cpufreq_soekris.o

cpufreq_soekris-y := gov_soekris.o
cpufreq_soekris-y += $(addprefix core/,boards.o distrust.o freq.o load.o look.o pace.o parse.o rule.o)
cpufreq_soekris-y += $(addprefix kernel/,board.o decide.o glimpse.o log.o packets.o policy.o record.o)
cpufreq_soekris-y += $(addprefix kernel/,resync.o sampler.o switch.o sysfs.o tunables.o watchdog.o)
cpufreq_soekris-y += kernel/worker.o

# define_trace.h includes trace.h by its bare name. Before Linux 6.10, $(src) in the
# tree is relative to $(srctree).
soekris-trace-h := $(wildcard $(addsuffix /kernel/trace.h,$(src) $(srctree)/$(src)))
CFLAGS_kernel/decide.o += -I$(dir $(firstword $(soekris-trace-h)))
