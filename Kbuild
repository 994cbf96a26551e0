# SPDX-License-Identifier: GPL-2.0-only

ifneq ($(KBUILD_EXTMOD),)
CONFIG_CPU_FREQ_GOV_SOEKRIS := m
CFLAGS_gov_soekris.o += -DSOEKRIS_VERSION='"$(shell cat $(src)/VERSION)"'
endif

obj-$(CONFIG_CPU_FREQ_GOV_SOEKRIS) += cpufreq_soekris.o

cpufreq_soekris-y := gov_soekris.o gov_soekris_freq.o gov_soekris_load.o \
		     gov_soekris_parse.o gov_soekris_resync.o gov_soekris_rule.o \
		     gov_soekris_sampler.o gov_soekris_switch.o gov_soekris_sysfs.o \
		     gov_soekris_tunables.o

# define_trace.h includes gov_soekris_trace.h by its bare name. Before Linux 6.10,
# $(src) in the tree is relative to $(srctree).
soekris-trace-h := $(wildcard $(addsuffix /gov_soekris_trace.h,$(src) $(srctree)/$(src)))
CFLAGS_gov_soekris_sampler.o += -I$(dir $(firstword $(soekris-trace-h)))
