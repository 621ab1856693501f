# Each tests/AREA/test_NAME.c is a cmocka suite. `make test-AREA/NAME` runs one.

SUITES  := $(sort $(wildcard tests/*/test_*.c))
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
RUNS    := $(subst /test_,/,$(SUITES:tests/%.c=test-%))

SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test test-sanitized $(RUNS)

test: $(RUNS)

test-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' test

$(BUILD)/tests/%.o: WARNINGS := -Wall -Wextra

$(BUILD)/libsupport.a: $(SUPPORT)
	@rm -f $@
	@$(AR) rcsT $@ $^

$(SUITES:%.c=$(BUILD)/%): %: %.o $(BUILD)/libsupport.a $(BUILD)/libqprof.a
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS) -lcmocka -o $@

# Suites run from the top of the tree, and find the program in $QPROF.
.SECONDEXPANSION:
$(RUNS): test-%: $(BUILD)/tests/$$(*D)/test_$$(*F) all
	QPROF=$(abspath $(BUILD)/qprof) $<

-include $(SUITES:%.c=$(BUILD)/%.d) $(SUPPORT:.o=.d)
