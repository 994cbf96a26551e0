# SPDX-License-Identifier: GPL-2.0-only

ifneq ($(KBUILD_EXTMOD),)
CONFIG_CPU_FREQ_GOV_SOEKRIS := m
CFLAGS_gov_soekris.o += -DSOEKRIS_VERSION='"$(shell cat $(src)/VERSION)"'
endif

obj-$(CONFIG_CPU_FREQ_GOV_SOEKRIS) += cpufreq_soekris.o

cpufreq_soekris-y := gov_soekris.o
cpufreq_soekris-y += $(addprefix core/,boards.o debt.o distrust.o freq.o load.o look.o pace.o)
cpufreq_soekris-y += $(addprefix core/,parse.o promise.o rule.o)
cpufreq_soekris-y += $(addprefix kernel/,board.o decide.o log.o packets.o record.o resync.o)
cpufreq_soekris-y += $(addprefix kernel/,sampler.o snapshot.o switch.o sysfs.o tally.o tunables.o)
cpufreq_soekris-y += $(addprefix kernel/,voltages.o watchdog.o worker.o writers.o)

# What kernel/compat.h makes up for: each name, a pattern that a kernel with the feature has,
# and where. Only a built kernel lists its exports, and only a source tree has their source.
soekris-probe = $(shell grep -sqzE '$(2)' $(3) || echo -DSOEKRIS_NO_$(1))
soekris-h := $(srctree)/include/linux
ccflags-y := $(call soekris-probe,HRTIMER_SETUP,void hrtimer_setup\b,$(soekris-h)/hrtimer.h) \
	$(call soekris-probe,HK_TYPE,HK_TYPE_DOMAIN,$(soekris-h)/sched/isolation.h) \
	$(call soekris-probe,POLICY_BOOST,boost_enabled;.*boost_enabled;,$(soekris-h)/cpufreq.h) \
	$(call soekris-probe,OWN_REQUESTS,request[[:space:]]+min_freq_req,$(soekris-h)/cpufreq.h) \
	$(call soekris-probe,CORE_STATS,DEV_CORE_STATS_INC,$(soekris-h)/netdevice.h) \
	$(call soekris-probe,SETATTR,GPL.sched_setattr_nocheck|sched_setattr_nocheck.vmlinux, \
		$(objtree)/Module.symvers $(srctree)/kernel/sched/*.c)

# define_trace.h includes trace.h by its bare name. Before Linux 6.10, $(src) in the
# tree is relative to $(srctree).
soekris-trace-h := $(wildcard $(addsuffix /kernel/trace.h,$(src) $(srctree)/$(src)))
CFLAGS_kernel/decide.o += -I$(dir $(firstword $(soekris-trace-h)))
