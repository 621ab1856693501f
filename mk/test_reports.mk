# Checks of the output formats that need more than a cmocka suite. Read after test.mk, for $(RUNS).

.PHONY: test-schema test-node

# The suites leave every report that they read here, and one run of the validator takes them all.
export QPROF_REPORTS := $(abspath $(BUILD)/reports)

test: test-schema
test-schema: $(RUNS)
	@echo "Validating $$(ls $(QPROF_REPORTS) | wc -l) reports"
	@cd $(QPROF_REPORTS) && jsonschema --error-format '{file_name}: {error.json_path}: {error.message}' \
	    $$(ls | sed 's/^/-i /') $(CURDIR)/profiles/schema/report.schema.json
	@rm -rf $(QPROF_REPORTS)

# The trace, the annotations and the page, read by their consumers. Needs Node.js 20 and Chromium.
CONSUMERS := tests/report/consumers

test-node: all $(CONSUMERS)/node_modules/.package-lock.json
	QPROF=$(abspath $(BUILD)/qprof) node --test $(CONSUMERS)/*.test.js

$(CONSUMERS)/node_modules/.package-lock.json: $(CONSUMERS)/package-lock.json
	cd $(CONSUMERS) && npm ci --no-audit --no-fund
