# `make fuzz` runs each tests/fuzz/fuzz_NAME.c under libFuzzer, ASan and UBSan; it needs clang.
#
#     make fuzz-symbols FUZZ_SECONDS=60 FUZZ_CORPUS=~/corpus
#
# A finding is saved as build/fuzz/NAME-*; replay it with build/fuzz/tests/fuzz/fuzz_NAME FILE.

FUZZ_SECONDS ?= 600
FUZZ_CC      ?= clang
FUZZ_BUILD   := $(BUILD)/fuzz
FUZZ_CORPUS  ?= $(FUZZ_BUILD)/corpus
FUZZ_SEEDS   := $(FUZZ_BUILD)/seeds
FUZZ_SOURCES := $(sort $(wildcard tests/fuzz/fuzz_*.c))
FUZZ_RUNS    := $(FUZZ_SOURCES:tests/fuzz/fuzz_%.c=fuzz-%)

.PHONY: fuzz fuzzers fuzz-seeds $(FUZZ_RUNS)

fuzz: $(FUZZ_RUNS)

$(FUZZ_RUNS): fuzz-%: fuzzers fuzz-seeds
	@mkdir -p $(FUZZ_CORPUS)/$* $(FUZZ_SEEDS)/$*
	FUZZ_GAME=$(FUZZ_BUILD)/game G_SLICE=always-malloc G_DEBUG=fatal-warnings \
	    $(FUZZ_BUILD)/tests/fuzz/fuzz_$* \
	    -max_total_time=$(FUZZ_SECONDS) -timeout=20 -rss_limit_mb=1024 -max_len=16384 -len_control=0 -close_fd_mask=3 \
	    -dict=tests/fuzz/words.dict -artifact_prefix=$(FUZZ_BUILD)/$*- $(FUZZ_OPTIONS) \
	    $(FUZZ_CORPUS)/$* $(FUZZ_SEEDS)/$*

fuzzers:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
	    $(FUZZ_SOURCES:%.c=$(FUZZ_BUILD)/%)

# Tracing each comparison helps to get through a parser, but makes these loops several times slower.
ifneq ($(findstring fuzzer,$(CFLAGS)),)
$(BUILD)/units/%.o \
$(addprefix $(BUILD)/sim/,cpu/%.o analysis/%.o symbols/overlays.o symbols/symbol_table.o): \
    override CFLAGS += -fno-sanitize-coverage=trace-cmp
endif

$(FUZZ_SOURCES:%.c=$(BUILD)/%): %: %.o $(BUILD)/tests/fuzz/harness.o $(BUILD)/libqprof.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LDLIBS) -o $@

# Sound files of each kind to start from.
fuzz-seeds: all
	@mkdir -p $(addprefix $(FUZZ_SEEDS)/,board image symbols profile script report assets requests)
	$(BUILD)/qprof build tests/image/programs/overlays.s -C tests/image/programs/overlays.cfg \
	    --load 0x400 -o $(FUZZ_SEEDS)/symbols/overlays
	cd $(FUZZ_SEEDS)/symbols && ca65 -g $(CURDIR)/tests/cmd/programs/counter.s -o counter.o && \
	    ar65 a counter.lib counter.o
	cp tests/fuzz/labels.txt tests/fuzz/listing.txt $(FUZZ_SEEDS)/symbols
	for format in intel motorola; do srec_cat $(FUZZ_SEEDS)/symbols/overlays -binary -offset 0x400 \
	    -o $(FUZZ_SEEDS)/image/$$format -$$format; done
	printf '\1\10\13\10\12\0\2362061\0\0\0\352\140' > $(FUZZ_SEEDS)/image/prg
	$(BUILD)/qprof build tests/cmd/programs/counter.s -o /dev/stdout | \
	    (printf 'LNX2\376\0\300\0' && tail -c +9) > $(FUZZ_SEEDS)/image/lnx2
	$(BUILD)/qprof build tests/cmd/programs/counter.s -o $(FUZZ_SEEDS)/image/cart
	$(BUILD)/qprof build tests/cmd/programs/counter.s --machine 65c02 -o $(FUZZ_SEEDS)/image/sim65
	for name in switch signal post kernel heap; do $(BUILD)/qprof build $$name -C lynx-bll.cfg \
	    -o /dev/stdout > $(FUZZ_SEEDS)/image/$$name; done
	for name in switch signal; do (echo switches.cost_cycles.max && \
	    $(BUILD)/qprof run $$name --frames 30 -f baseline) > $(FUZZ_SEEDS)/report/$$name; done
	cp tests/fuzz/profile.json $(wildcard profiles/*.json) $(FUZZ_SEEDS)/profile
	for name in font.png logo.png ../world.h ../../../../starter/art/ship.png; do for keys in '"as": "palette"' \
	    '"as": "data", "compress": true' '"as": "sprite", "tile": [7, 7], "bits": 4, "split": 1'; do \
	    (echo "$$keys" && cat runtime/workloads/world/art/$$name) > $(FUZZ_SEEDS)/assets/$$((n += 1)); \
	    done; done
	cp tests/cmd/programs/play.txt $(FUZZ_SEEDS)/script
	printf 'wait "> "\n10 type "a\\x41\\r"\n' > $(FUZZ_SEEDS)/script/typing
	printf 'count pictures\n2+1 a\nwait word $$80 >= 2\nset $$90 1 2\ndelay timer2#1 9\n' \
	    > $(FUZZ_SEEDS)/script/pictures
	$(BUILD)/qprof build tests/report/programs/game.s -o $(FUZZ_BUILD)/game.lnx
	cp tests/fuzz/requests.txt $(FUZZ_SEEDS)/requests
	cp profiles/boards/*.json $(FUZZ_SEEDS)/board

-include $(FUZZ_SOURCES:%.c=$(BUILD)/%.d) $(BUILD)/tests/fuzz/harness.d
