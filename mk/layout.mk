# The OpenROAD that the tests of `synth --layout` run.

TEST_OPENROAD := $(BUILD)/test-openroad
export CONDA

.PHONY: test-openroad

test-openroad: $(TEST_OPENROAD)/bin/openroad ## Fetch an OpenROAD for the tests, as build/test-openroad/bin/openroad

$(TEST_OPENROAD)/bin/openroad: scripts/test-openroad tests/openroad_command.py mk/packages/requirements-openroad.txt | venv-test
	scripts/test-openroad $(TEST_OPENROAD) $(PYTHON)

test-integration-python: test-openroad
