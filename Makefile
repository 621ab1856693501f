# `make` builds build/qprof. Each file in mk/ adds the targets of one job.

BUILD  ?= build
CFLAGS ?= -O2 -g

LIBRARIES := glib-2.0 libcjson libpng zlib gmp liblz4
WARNINGS  := -Wall -Wextra -Wconversion -Wshadow
# Expanded late, so that `make deps` can run before the libraries are there.
LIBRARY_FLAGS = $(eval LIBRARY_FLAGS := \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(LIBRARY_FLAGS)
SOURCE_FLAGS  = -std=gnu11 -D_GNU_SOURCE -I. -I$(BUILD) $(LIBRARY_FLAGS)
LDLIBS        = $(shell pkg-config --libs $(LIBRARIES)) -lm

SOURCES := $(sort $(shell find sim cmd -name '*.c'))
OBJECTS  = $(UNITS) \
    $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(UNIT_SOURCES),$(SOURCES)))
COMPILE  = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(BUILD)/qprof

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/qprof: $(BUILD)/cmd/main.o $(BUILD)/libqprof.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)

# Everything but main(), for the tests and tools too.
$(BUILD)/libqprof.a: $(filter-out $(BUILD)/cmd/main.o,$(OBJECTS))
	@rm -f $@
	@$(AR) rcsT $@ $^

-include $(OBJECTS:.o=.d)
