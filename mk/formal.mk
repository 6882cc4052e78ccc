# The proofs of docs/developers/verification.md. ONLY keeps those whose line contains its text.

PROVE = python3 verify/formal/prove.py $(MXHW) -j $(JOBS)

.PHONY: formal formal-quick

formal: need-run need-verify need-python build ## Prove the handshakes, scale units, lanes, trees and scale paths
	@$(PROVE) --only '$(ONLY)'

formal-quick: need-run need-verify need-python build
	@$(PROVE) --quick

test-integration: formal-quick
