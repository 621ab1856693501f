# The machine, the flow and the books are each compiled as one unit, so that the compiler can fold the
# many small steps of an interrupt together. Their files' private names must therefore differ.

MACHINE_SOURCES := $(filter-out sim/cpu/handlers_%.c,$(filter sim/cpu/% sim/waits/% sim/boards/lynx/%,$(SOURCES)))
FLOW_SOURCES    := $(filter sim/analysis/flow/%,$(SOURCES))
BOOKS_SOURCES   := $(filter sim/analysis/books/% sim/analysis/hazards/%,$(SOURCES))
UNIT_SOURCES    := $(MACHINE_SOURCES) $(FLOW_SOURCES) $(BOOKS_SOURCES)
UNITS := $(BUILD)/units/machine.o $(BUILD)/units/flow.o $(BUILD)/units/books.o

$(BUILD)/units/machine.o: $(MACHINE_SOURCES)
$(BUILD)/units/flow.o: $(FLOW_SOURCES)
$(BUILD)/units/books.o: $(BOOKS_SOURCES)

# Loading two fields at once, just after they were stored one by one, stalls the processor.
$(UNITS):
	@mkdir -p $(@D)
	printf '#include "%s"\n' $(sort $(filter $(SOURCES),$^)) > $(@:.o=.c)
	$(COMPILE) -fno-tree-slp-vectorize -c $(@:.o=.c) -o $@
