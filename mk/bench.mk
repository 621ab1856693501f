# `make bench` times qprof against sim65 and any Lynx emulators given; see docs/benchmarks.md.
#   HANDY, BEETLE, GEARLYNX   libretro cores        SYSTEM    the folder of their lynxboot.img
#   CARTS, PROGRAMS           more carts, and more sim65 programs
#   BENCH_FLAGS               such as --seconds=20 --repeats=1

BENCH_SOURCES := $(sort $(wildcard tests/bench/programs/*.[cs]))
BENCH_CARTS   := $(patsubst %,$(BUILD)/%.lnx,$(basename $(BENCH_SOURCES)))
BENCH_BARE    := $(BUILD)/tests/bench/programs/compute.sim

.PHONY: bench

bench: $(BUILD)/bench $(BUILD)/libretro $(BENCH_CARTS) $(BENCH_BARE)
	@$(BUILD)/bench --qprof=$(BUILD)/qprof --libretro=$(BUILD)/libretro $(BENCH_FLAGS) \
	    $(if $(HANDY),--handy='$(HANDY)') $(if $(BEETLE),--beetle='$(BEETLE)') \
	    $(if $(GEARLYNX),--gearlynx='$(GEARLYNX)') $(if $(SYSTEM),--system='$(SYSTEM)') \
	    $(addprefix --bare=,$(BENCH_BARE) $(PROGRAMS)) $(BENCH_CARTS) $(CARTS)

$(BUILD)/bench: $(BUILD)/tests/bench/bench.o $(BUILD)/sim/error.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(BUILD)/tests/bench/programs/%.lnx: tests/bench/programs/%.c | all
	@mkdir -p $(@D)
	$(BUILD)/qprof build $< -o $@

$(BUILD)/tests/bench/programs/%.lnx: tests/bench/programs/%.s | all
	@mkdir -p $(@D)
	$(BUILD)/qprof build $< -o $@

$(BUILD)/tests/bench/programs/%.sim: tests/bench/programs/%.c
	@mkdir -p $(@D)
	cc65 -t sim65c02 -O $< -o $@.s
	cl65 -t sim65c02 $@.s -o $@

-include $(BUILD)/tests/bench/bench.d
