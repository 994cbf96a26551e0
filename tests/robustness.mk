# SPDX-License-Identifier: GPL-2.0-only
# The long runs; Documentation/kernels.rst describes them.

.PHONY: matrix stress mutants

matrix: ## build against Debian's kernels and boot the main ones, or the source in KSRC; honours T
	@tests/robustness/matrix $(T)

stress: ## 10000 operations at once under lockdep and KASAN; honours SEED, OPERATIONS and T
	@SEED='$(or $(SEED),1)' OPERATIONS='$(or $(OPERATIONS),10000)' \
		tests/run --list tests/robustness/stress.list $(T)

mutants: ## break the module on purpose, and see the tests notice; T=NAME tries one way
	@tests/robustness/mutants $(T)
