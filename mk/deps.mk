# `make deps` installs Debian packages: packages.txt for building and running, and tests/packages.txt
# for the tests. `make deps all`, `make deps demo` and `make deps install` leave out the second list.
# `make demo` profiles the reference game.

OTHER_GOALS   := $(filter-out deps,$(MAKECMDGOALS))
PACKAGE_LISTS ?= packages.txt \
    $(if $(filter-out all demo install,$(or $(OTHER_GOALS),test)),tests/packages.txt)

PACKAGES := $(sort $(foreach list,$(PACKAGE_LISTS),$(file < $(list))))
AS_ROOT   = $(if $(filter 0,$(shell id -u)),,sudo)
MISSING   = $(filter-out $(shell dpkg-query -W -f '$${db:Status-Status}=$${Package}\n' \
                $(PACKAGES) 2>/dev/null | sed -n 's/^installed=//p'),$(PACKAGES))

.PHONY: deps demo

deps:
	$(if $(MISSING),$(AS_ROOT) apt-get update && $(AS_ROOT) env DEBIAN_FRONTEND=noninteractive \
	    apt-get install -y --no-install-recommends $(MISSING),@echo 'All packages are installed.')
	$(if $(filter demo test,$(MAKECMDGOALS)),$(MAKE) -s -j$(shell nproc) all \
	    $(if $(filter test,$(MAKECMDGOALS)),$(SUITES:%.c=$(BUILD)/%)))

# In `make deps demo`, nothing may be built until the packages are there; then the sub-make above
# builds on all cores.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

demo: all
	@$(BUILD)/qprof run -f text
