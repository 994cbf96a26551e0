# SPDX-License-Identifier: GPL-2.0-only

.PHONY: fuzz
fuzz: ## fuzz soekrisctl's parsers, for FUZZ_SECONDS (default: 60)
	@tests/tool/fuzz $(FUZZ_SECONDS)
