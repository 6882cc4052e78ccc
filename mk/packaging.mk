.PHONY: deb wheel test-packaging

deb: need-build need-deb build ## Build a Debian package in the build folder
	cpack --config $(BUILD)/CPackConfig.cmake

wheel: need-build venv-test ## Build the Python wheel in dist/
	$(PYTHON) -m pip wheel --no-deps --wheel-dir dist .

test-packaging: need-build need-run need-test need-integration need-deb venv-test ## Try every way to install the last commit
	$(PYTHON) -m pytest -m slow tests/install
