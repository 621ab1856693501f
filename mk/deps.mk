# `make deps` installs Debian packages: packages.txt for building and running, play/packages.txt for
# `qprof play`, and tests/packages.txt for the tests. `make deps all`, `make deps demo` and
# `make deps install` take only the first list, and `make deps play` the first two.
# `make demo` profiles the reference game.

OTHER_GOALS   := $(filter-out all demo install,$(or $(filter-out deps,$(MAKECMDGOALS)),test))
PACKAGE_LISTS ?= packages.txt $(if $(OTHER_GOALS),play/packages.txt) \
    $(if $(filter-out play,$(OTHER_GOALS)),tests/packages.txt)

PACKAGES := $(sort $(foreach list,$(PACKAGE_LISTS),$(file < $(list))))
AS_ROOT   = $(if $(filter 0,$(shell id -u)),,sudo)
MISSING   = $(filter-out $(shell dpkg-query -W -f '$${db:Status-Status}=$${Package}\n' \
                $(PACKAGES) 2>/dev/null | sed -n 's/^installed=//p'),$(PACKAGES))

.PHONY: deps demo

deps:
	$(if $(MISSING),$(AS_ROOT) apt-get update && $(AS_ROOT) env DEBIAN_FRONTEND=noninteractive \
	    apt-get install -y --no-install-recommends $(MISSING),@echo 'All packages are installed.')
	$(if $(filter demo play test,$(MAKECMDGOALS)),$(MAKE) -s -j$(shell nproc) all \
	    $(if $(filter test,$(MAKECMDGOALS)),$(SUITES:%.c=$(BUILD)/%)))

# In `make deps demo`, nothing may be built until the packages are there; then the sub-make above
# builds on all cores.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

demo: all
	@$(BUILD)/qprof run -f text
