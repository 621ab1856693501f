# `make deps` installs the Debian packages in packages.txt; `make demo` profiles the reference game.

PACKAGE_LISTS ?= packages.txt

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
