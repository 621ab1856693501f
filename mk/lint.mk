# `make lint` checks layout, clang-tidy's and ESLint's rules and the man pages; `make typecheck` the warnings.

# Host code only: the C under runtime/ and in the tests' programs/ folders is for cc65.
HOST_C := $(SOURCES) $(shell find play tests \( -name programs -o -name node_modules \) -prune -o -name '*.c' -print)
ALL_C  := $(shell find sim cmd play tests runtime docs starter -name node_modules -prune -o -name '*.[ch]' -print)

# Debian's ESLint keeps its modules where only Debian's own Node.js looks.
ESLINT := NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0

# The analyser follows a third as many paths through a function as by default, to keep CI short.
ANALYSER := -Xclang -analyzer-config -Xclang max-nodes=75000

.PHONY: lint format typecheck

# mandoc finds the pages that refer to each other in the working directory.
lint: $(HOST_C:%=$(BUILD)/lint/%.ok)
	clang-format --dry-run -Werror $(ALL_C)
	$(ESLINT) $(PAGE_DIR)
	cd man && mandoc -Tlint *

$(BUILD)/lint/%.ok: % .clang-tidy $(filter %.h,$(ALL_C))
	clang-tidy --quiet $< -- $(SOURCE_FLAGS) $(SDL_FLAGS) $(ANALYSER)
	@mkdir -p $(@D) && touch $@

format:
	clang-format -i $(ALL_C)

typecheck:
	$(CC) $(SOURCE_FLAGS) $(SDL_FLAGS) $(WARNINGS) -Werror -fsyntax-only $(SOURCES) $(PLAY_SOURCES)
