# The machine and the tracker are each compiled as one unit, so that the compiler can fold the many
# small steps of an interrupt together. Their files' private names must therefore differ.

MACHINE_SOURCES := $(filter-out sim/cpu/interpreter.c,$(filter sim/cpu/% sim/boards/lynx/%,$(SOURCES)))
TRACKER_SOURCES := $(filter-out $(addprefix sim/analysis/,analysis.c figures% heap.c marks.c stats.c), \
    $(filter sim/analysis/%,$(SOURCES)))
UNITS := $(BUILD)/units/machine.o $(BUILD)/units/tracker.o

$(BUILD)/units/machine.o: $(MACHINE_SOURCES)
$(BUILD)/units/tracker.o: $(TRACKER_SOURCES)

# Loading two fields at once, just after they were stored one by one, stalls the processor.
$(UNITS):
	@mkdir -p $(@D)
	printf '#include "%s"\n' $(sort $(filter sim/%.c,$^)) > $(@:.o=.c)
	$(COMPILE) -fno-tree-slp-vectorize -c $(@:.o=.c) -o $@
