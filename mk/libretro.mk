# `make build/libretro` builds a host for other emulators' libretro cores; see its --help.

LIBRETRO_OBJECTS := $(BUILD)/tests/bench/libretro.o $(BUILD)/tests/bench/libretro_main.o

$(BUILD)/libretro: $(LIBRETRO_OBJECTS) $(BUILD)/libqprof.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

-include $(LIBRETRO_OBJECTS:.o=.d)
