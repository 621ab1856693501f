# `make deps` installs the Debian packages in packages.txt; `make demo` profiles the reference game.

PACKAGES := $(sort $(file < packages.txt))
AS_ROOT   = $(if $(filter 0,$(shell id -u)),,sudo)
MISSING   = $(filter-out $(shell dpkg-query -W -f '$${db:Status-Status}=$${Package}\n' \
                $(PACKAGES) 2>/dev/null | sed -n 's/^installed=//p'),$(PACKAGES))

.PHONY: deps demo

deps:
	$(if $(MISSING),$(AS_ROOT) apt-get update && $(AS_ROOT) env DEBIAN_FRONTEND=noninteractive \
	    apt-get install -y --no-install-recommends $(MISSING),@echo 'All packages are installed.')

# In `make deps demo`, nothing may be built until the packages are there.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

demo: all
	@$(BUILD)/qprof run -f text
