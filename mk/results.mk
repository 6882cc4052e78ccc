# The manual's pages of results. ONLY is a list of the results' names; docs/developers/manual.md has more.

export ONLY LIBERTY SRAM PDK TEXT

.PHONY: results

results: need-build need-run need-python build ## Measure docs/results again (hours); takes ONLY=, LIBERTY=, SRAM=, PDK= and TEXT=
	@python3 scripts/results.py $(MXHW) --only "$$ONLY"
