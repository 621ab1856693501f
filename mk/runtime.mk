# The ca65 library: every runtime/PART/*.s, in one archive.
# To try another cc65, put its tools first on PATH, and name a fresh BUILD folder.

CA65 ?= ca65
AR65 ?= ar65

RUNTIME_SOURCES := $(sort $(filter-out runtime/workloads/%,$(wildcard runtime/*/*.s)))
# ar65 knows a module by its base name, so the part goes into the name.
RUNTIME_MODULE   = $(subst /,-,$(1:runtime/%.s=%)).o
RUNTIME_OBJECTS := $(foreach source,$(RUNTIME_SOURCES),$(BUILD)/runtime/$(call RUNTIME_MODULE,$(source)))

# qprof-cart.lib is the same, but for a linker configuration that keeps the marks out of RAM.
MARKED_SOURCES := $(shell grep -l '^ *qp_marks$$' $(RUNTIME_SOURCES))
CART_OBJECTS   := $(foreach source,$(RUNTIME_SOURCES) runtime/cart_marks.s, \
    $(BUILD)/runtime/$(if $(filter $(source),$(MARKED_SOURCES)),cart/)$(call RUNTIME_MODULE,$(source)))

RUNTIME_LIBRARIES := $(BUILD)/runtime/qprof.lib $(BUILD)/runtime/qprof-cart.lib

.PHONY: runtime

all runtime: $(RUNTIME_LIBRARIES)

$(BUILD)/runtime/qprof.lib: $(RUNTIME_OBJECTS)
$(BUILD)/runtime/qprof-cart.lib: $(CART_OBJECTS)

# The folders are prerequisites so that a deleted module leaves the archive.
$(RUNTIME_LIBRARIES): $(sort $(dir $(RUNTIME_SOURCES)))
	@rm -f $@
	@$(AR65) a $@ $(filter %.o,$^)

# The source, the object's folder and any options.
define RUNTIME_RULE
$(BUILD)/$(2)/$(call RUNTIME_MODULE,$(1)): $(1) $(wildcard runtime/*/*.inc)
	@mkdir -p $$(@D)
	$$(CA65) -g -t lynx -I runtime/include $(3) $$< -o $$@
endef
$(foreach source,$(RUNTIME_SOURCES) runtime/cart_marks.s,$(eval $(call RUNTIME_RULE,$(source),runtime)))
$(foreach source,$(MARKED_SOURCES), \
    $(eval $(call RUNTIME_RULE,$(source),runtime/cart,-D QP_MARKS_IN_CART)))
