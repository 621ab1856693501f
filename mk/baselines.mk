# `make test` holds each workload to its budgets and to its baseline in profiles/baselines/.
# `make baselines` saves them afresh, once a change in cost is meant.

WORKLOAD_NAMES := $(basename $(notdir $(shell grep -l '"program"' profiles/*.json)))
BASELINE_TESTS := $(WORKLOAD_NAMES:%=test-baseline-%)
BASELINE_SAVES := $(WORKLOAD_NAMES:%=baseline-%)

.PHONY: test-baselines baselines $(BASELINE_TESTS) $(BASELINE_SAVES)

test: test-baselines
test-baselines: $(BASELINE_TESTS)

$(BASELINE_TESTS): test-baseline-%: all
	@$(BUILD)/qprof compare profiles/baselines/$*.json profiles/$*.json -f text || \
	    { echo 'If this is meant, run `make baselines` and commit the result.' >&2; exit 1; }

baselines: $(BASELINE_SAVES)
	@rm -f $(filter-out $(WORKLOAD_NAMES:%=profiles/baselines/%.json), \
	    $(wildcard profiles/baselines/*.json))

$(BASELINE_SAVES): baseline-%: all
	@mkdir -p profiles/baselines
	$(BUILD)/qprof run profiles/$*.json -o baseline:profiles/baselines/$*.json > /dev/null
