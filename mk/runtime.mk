# The ca65 library: every runtime/PART/*.s, in one archive.
# To try another cc65, put its tools first on PATH, and name a fresh BUILD folder.

CA65 ?= ca65
AR65 ?= ar65

RUNTIME_SOURCES := $(sort $(filter-out runtime/workloads/%,$(wildcard runtime/*/*.s)))
# ar65 knows a module by its base name, so the part goes into the name.
RUNTIME_OBJECT   = $(BUILD)/runtime/$(subst /,-,$(1:runtime/%.s=%)).o
RUNTIME_OBJECTS := $(foreach source,$(RUNTIME_SOURCES),$(call RUNTIME_OBJECT,$(source)))

.PHONY: runtime

all runtime: $(BUILD)/runtime/qprof.lib

# The folders are prerequisites so that a deleted module leaves the archive.
$(BUILD)/runtime/qprof.lib: $(RUNTIME_OBJECTS) $(sort $(dir $(RUNTIME_SOURCES)))
	@rm -f $@
	@$(AR65) a $@ $(RUNTIME_OBJECTS)

define RUNTIME_RULE
$(call RUNTIME_OBJECT,$(1)): $(1) $(wildcard runtime/*/*.inc)
	@mkdir -p $$(@D)
	$$(CA65) -g -t lynx -I runtime/include $$< -o $$@
endef
$(foreach source,$(RUNTIME_SOURCES),$(eval $(call RUNTIME_RULE,$(source))))
