# SPDX-License-Identifier: GPL-2.0-only
# What people type. The kernel's build reads Kbuild, and never this file.

KVER ?= $(shell uname -r)
KDIR ?= $(or $(KERNEL_SRC),/lib/modules/$(KVER)/build)
KBUILD = $(MAKE) -C $(KDIR) M=$(CURDIR)

DESTDIR ?= $(INSTALL_MOD_PATH)
RELEASE = $(shell sed -n 's/.*UTS_RELEASE "\(.*\)"/\1/p' $(KDIR)/include/generated/utsrelease.h 2>/dev/null)
MODULES = $(DESTDIR)/lib/modules/$(or $(RELEASE),$(KVER))
DEPMOD = PATH="$$PATH:/sbin:/usr/sbin" depmod $(if $(DESTDIR),-b $(DESTDIR)) $(notdir $(MODULES))

.PHONY: all modules modules_install headers install uninstall clean demo test lint bench help

all: modules ## build cpufreq_soekris.ko; honours KDIR or KERNEL_SRC, ARCH and CROSS_COMPILE

# The kernel's own targets, which image builders call with the kernel's own variables.
modules modules_install: headers
	$(KBUILD) $@

headers:
	$(if $(wildcard $(KDIR)/Makefile),,$(error no kernel headers in $(KDIR): install linux-headers-$(KVER), or set KDIR))

install: all ## install the module; honours DESTDIR
	install -D -m 644 cpufreq_soekris.ko $(MODULES)/updates/cpufreq_soekris.ko
	$(DEPMOD)

uninstall: ## remove it again
	rm -f $(MODULES)/updates/cpufreq_soekris.ko
	$(DEPMOD)

clean: ## remove what was built in the tree
	rm -rf *.o *.ko *.mod *.mod.c .*.cmd .*.o .*.d .tmp_* Module.symvers modules.order build
	rm -f $(foreach dir,core kernel,$(dir)/*.o $(dir)/.*.cmd $(dir)/.*.d)
	$(MAKE) -C tools clean

demo: ## watch the governor at work in an emulated router
	@tests/demo/run

test: ## lint, unit and guest tests; T=NAME runs one suite or test
	@tests/run $(T)

lint: ## checkpatch, clang-format, shellcheck, flake8, mypy, sparse and W=1
	@tests/run lint

bench: ## compare governors; LOAD=, GOVERNOR=, BOARD=, CPUS=, HZ=, SEEDS=, SET= or TRACE= choose what runs
	@tests/bench/run $(if $(SET),--set '$(SET)') $(if $(LOAD),--load '$(LOAD)') \
		$(if $(GOVERNOR),--governor '$(GOVERNOR)') $(if $(BOARD),--board '$(BOARD)') \
		$(if $(CPUS),--cpus '$(CPUS)') $(if $(HZ),--hz '$(HZ)') $(if $(SEEDS),--seeds '$(SEEDS)') \
		$(if $(TRACE),--trace "$$TRACE")

help: ## this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 16

-include tests/*.mk packaging/*.mk
