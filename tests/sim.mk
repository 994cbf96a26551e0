# SPDX-License-Identifier: GPL-2.0-only

.PHONY: sim replay

sim: ## the rule on every board, in a simulator; T=sweep, search or mechanisms, or TRACE=FILE
	@tests/sim/run $(T)

replay: ## put FILE, from "soekrisctl record", through the rule again
	@tests/sim/replay "$$FILE"
