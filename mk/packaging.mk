.PHONY: deb wheel test-packaging

deb: need-deb build ## Build a Debian package in the build folder
	cpack --config $(BUILD)/CPackConfig.cmake

wheel: need-build venv-test ## Build the Python wheel in dist/
	$(PYTHON) -m pip wheel --no-deps --wheel-dir dist .

test-packaging: need-build need-run need-deb need-git venv-test venv-lint ## Try every way to install the last commit
	$(PYTHON) -m pytest -m slow tests/install
