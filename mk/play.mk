# `make play` builds build/qprof-play, the window of `qprof play`. It needs SDL2, and `make` includes
# it when that is installed.

HAS_SDL      := $(shell pkg-config --exists sdl2 2>/dev/null && echo yes)
PLAY_SOURCES := $(sort $(wildcard play/*.c))
PLAY_OBJECTS := $(PLAY_SOURCES:%.c=$(BUILD)/%.o)
SDL_FLAGS     = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags sdl2))
SDL_LIBS      = $(shell pkg-config --libs sdl2)

.PHONY: play

all: $(if $(HAS_SDL),$(BUILD)/qprof-play)
play: all $(BUILD)/qprof-play

$(BUILD)/play/% $(BUILD)/tests/play/%.o: SOURCE_FLAGS += $(SDL_FLAGS)

$(BUILD)/qprof-play: $(PLAY_OBJECTS) $(BUILD)/libqprof.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) $(SDL_LIBS) -o $@

$(BUILD)/tests/play/test_take: $(BUILD)/play/take.o $(BUILD)/play/controls.o
$(BUILD)/tests/play/test_take: private LDLIBS += $(SDL_LIBS)

-include $(PLAY_OBJECTS:.o=.d)
