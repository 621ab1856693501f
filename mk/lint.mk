# `make lint` checks layout, clang-tidy's rules and the man pages; `make typecheck` the warnings.

# Host code only: the C under runtime/ and in the tests' programs/ folders is for cc65.
HOST_C := $(SOURCES) $(shell find play tests \( -name programs -o -name node_modules \) -prune -o -name '*.c' -print)
ALL_C  := $(shell find sim cmd play tests runtime docs starter -name node_modules -prune -o -name '*.[ch]' -print)

.PHONY: lint format typecheck

# mandoc finds the pages that refer to each other in the working directory.
lint: $(HOST_C:%=$(BUILD)/lint/%.ok)
	clang-format --dry-run -Werror $(ALL_C)
	cd man && mandoc -Tlint *

$(BUILD)/lint/%.ok: % .clang-tidy $(filter %.h,$(ALL_C))
	clang-tidy --quiet $< -- $(SOURCE_FLAGS) $(SDL_FLAGS)
	@mkdir -p $(@D) && touch $@

format:
	clang-format -i $(ALL_C)

typecheck:
	$(CC) $(SOURCE_FLAGS) $(SDL_FLAGS) $(WARNINGS) -Werror -fsyntax-only $(SOURCES) $(PLAY_SOURCES)
