# `make build/capture` builds a tool that compares the simulator with a logic analyser's capture of
# a console's bus; see its --help.

CAPTURE_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/capture/*.c tests/support/model_*.c \
    tests/support/twin.c))

$(BUILD)/capture: $(CAPTURE_OBJECTS) $(BUILD)/libqprof.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -lzip -o $@

-include $(CAPTURE_OBJECTS:.o=.d)
