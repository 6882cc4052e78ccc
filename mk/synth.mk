# Area and delay. Tables are also written to $(BUILD)/synth as Markdown, CSV and JSON.

LIBERTY ?=
ADD_LIBERTY ?=
export LIBERTY MODEL TEXT TUNE_TEXT
# The shell expands LIBERTY, so it may hold any character. ADD_LIBERTY is a list, and may have patterns.
LIBRARY = $(if $(value LIBERTY),--liberty "$$LIBERTY") $(foreach pattern,$(ADD_LIBERTY), \
	$(foreach file,$(or $(wildcard $(pattern)),$(pattern)),--add-liberty '$(file)'))
COMPARE = $(MXHW) compare -j $(JOBS) -o $(BUILD)/synth $(LIBRARY)

.PHONY: synth peer tiles scale-tiles study tuning-text presets all-presets plots

synth: need-build need-run build ## Price narrow against 8-bit scales; LIBERTY=FILE takes your own cells
	@$(COMPARE)

peer: need-build need-run build ## Price the dots and the quantiser against the peer, and their pipelines
	@$(COMPARE) --table peer
	@$(COMPARE) --table pipelines

tiles: need-build need-run build ## Compare the three tiles in area, and in area times time (slow)
	@$(COMPARE) --table tiles
	@$(COMPARE) --table break-even
	@$(COMPARE) --table area-time

scale-tiles: need-build need-run build ## Compare tiles with each kind of scale, NVFP4's among them (slow)
	@$(COMPARE) --table scale-tiles --mapping timing --energy gaussian

STUDY_FLAGS ?=
STUDY_TEXT = $(if $(value TEXT),"$$TEXT",$(BUILD)/manual.txt)
TUNING_TEXT = $(if $(value TUNE_TEXT),"$$TUNE_TEXT",$(BUILD)/tuning.txt)

$(BUILD)/manual.txt: README.md $(wildcard docs/*.md docs/*/*.md)
	@mkdir -p $(BUILD)
	@grep -hv '^|' $^ >$@

# The text's last 64 KiB, from the first whole character, well clear of the tokens that the study is tested on.
tuning-text: $(if $(value TEXT),,$(BUILD)/manual.txt)
	@test "$$(wc -c <$(STUDY_TEXT))" -ge 131072 || { echo "TEXT is under 128 KiB, so give TUNE_TEXT=FILE too." >&2; exit 2; }
	@mkdir -p $(BUILD)
	@tail -c 65536 $(STUDY_TEXT) | LC_ALL=C sed '1s/^[\x80-\xbf]*//' >$(BUILD)/tuning.txt

study: need-run eval-setup $(if $(value TEXT),,$(BUILD)/manual.txt) $(if $(value TUNE_TEXT),,tuning-text) ## Plot tuned quality against cost: MODEL=, TEXT=, LIBERTY=
	@$(if $(value TEXT),:,echo "No TEXT=FILE, so the text is mxhw's manual. docs/guides/quality.md says where to fetch WikiText-2." >&2)
	@$(MXHW) sweep array --file explore/studies/scales.txt --by-module --energy gaussian --model "$${MODEL:-openai-community/gpt2}" \
		--text $(STUDY_TEXT) --tokens 4096 --tune $(TUNING_TEXT) -j $(JOBS) -o $(BUILD)/study $(LIBRARY) $(STUDY_FLAGS)

presets: need-build need-run need-python build ## Regenerate rtl/, its index and the area ceilings
	python3 scripts/presets.py $(MXHW) rtl

all-presets: need-build need-python build ## Write every preset's Verilog to build/presets
	python3 scripts/presets.py $(MXHW) $(BUILD)/presets --all

plots: need-build need-run build ## Redraw the plot of area against scale bits
	$(MXHW) sweep mac --scale-bits 1..8 --acc fp32,exact,truncate -j $(JOBS) -o $(BUILD)/plots
	cp $(BUILD)/plots/area-scale-bits.svg docs/results/area-scale-bits.svg
