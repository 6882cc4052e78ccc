# The manual's pages of results. ONLY is a list of the results' names; docs/developers/manual.md has more.

export ONLY LIBERTY SRAM TEXT

.PHONY: results

results: need-build need-run need-python build ## Measure docs/results again (hours); takes ONLY=, LIBERTY=, SRAM= and TEXT=
	@python3 scripts/results.py $(MXHW) --only "$$ONLY"
