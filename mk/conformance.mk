# `make conformance` scores qprof on outside suites that are already built, and builds none of them.
#   DORMANN      the bin_files folder of Klaus Dormann's functional tests
#   LYNX_TESTS   the folder of lynx-tests, with NAME/NAME.lnx and NAME/NAME.sym for each suite
#   EXPECTED     what those must leave in RAM; `build/score --help` describes the file

.PHONY: conformance

conformance: all $(BUILD)/score
	@$(BUILD)/score --qprof=$(BUILD)/qprof $(if $(DORMANN),--dormann='$(DORMANN)') \
	    $(if $(LYNX_TESTS),--lynx-tests='$(LYNX_TESTS)') $(if $(EXPECTED),--expected='$(EXPECTED)')

$(BUILD)/score: $(BUILD)/tests/conformance/score.o $(BUILD)/libqprof.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

-include $(BUILD)/tests/conformance/score.d
