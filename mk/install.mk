# `make install`, `make uninstall`, `make dist` and `make deb`.
# An installed qprof finds its files in ../share/qprof, so the tree may be moved as a whole.

PREFIX  ?= /usr/local
VERSION := $(shell sed -n 's/.*QPROF_VERSION "\(.*\)"/\1/p' cmd/version.h)

ROOT      = $(DESTDIR)$(PREFIX)
HOME_DIR  = $(ROOT)/share/qprof
DOC_DIR   = $(ROOT)/share/doc/qprof
BASH_FILE = $(ROOT)/share/bash-completion/completions/qprof
ZSH_FOLDER ?= site-functions
ZSH_FILE  = $(ROOT)/share/zsh/$(ZSH_FOLDER)/_qprof
MAN_PAGES := $(notdir $(wildcard man/*.[1-9]))
man_file  = $(ROOT)/share/man/man$(subst .,,$(suffix $(1)))/$(1)

.PHONY: install uninstall dist deb

# How the program in the build folder finds the tree.
all: | $(BUILD)/.profiles
$(BUILD)/.profiles:
	@mkdir -p $(@D)
	@ln -sfnr profiles $@

# The runtime's sources go too: listings quote them.
install: all
	install -D -m 755 $(BUILD)/qprof "$(ROOT)/bin/qprof"
	$(if $(HAS_SDL),install -m 755 $(BUILD)/qprof-play "$(ROOT)/bin/qprof-play")
	rm -rf "$(HOME_DIR)" "$(DOC_DIR)"
	install -D -m 644 -t "$(HOME_DIR)/runtime" $(RUNTIME_LIBRARIES)
	cp -R profiles runtime starter "$(HOME_DIR)"
	install -d "$(DOC_DIR)"
	cp -R README.md docs "$(DOC_DIR)"
	chmod -R u=rwX,go=rX "$(HOME_DIR)" "$(DOC_DIR)"
	install -D -m 644 packaging/completion/qprof.bash "$(BASH_FILE)"
	install -D -m 644 packaging/completion/_qprof "$(ZSH_FILE)"
	@$(foreach page,$(MAN_PAGES),install -D -m 644 man/$(page) "$(call man_file,$(page))" &&) true

uninstall:
	rm -f "$(ROOT)/bin/qprof" "$(ROOT)/bin/qprof-play" "$(BASH_FILE)" "$(ZSH_FILE)"
	rm -rf "$(HOME_DIR)" "$(DOC_DIR)"
	@rm -f $(foreach page,$(MAN_PAGES),"$(call man_file,$(page))")

TARBALL := $(BUILD)/qprof-$(VERSION).tar.gz

# The last commit.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=qprof-$(VERSION)/ -o $(TARBALL) HEAD

DEB_ROOT  := $(BUILD)/deb/debian/qprof
PLAY_ROOT := $(DEB_ROOT)-play

# The package's maintainer is whoever makes it, as with Debian's own tools.
DEBFULLNAME ?= $(shell id -un)
DEBEMAIL    ?= $(shell id -un)@$(shell uname -n)
deb: export MAINTAINER = $(DEBFULLNAME) <$(DEBEMAIL)>
FILL_IN = awk '{ sub(/@VERSION@/, "$(VERSION)"); sub(/@MAINTAINER@/, ENVIRON["MAINTAINER"]) } 1'

# dpkg's tools work out the libraries that a program needs, and its size.
pack_deb = cd $(BUILD)/deb && dpkg-shlibdeps -Tdebian/$(1).vars debian/$(1)/usr/bin/$(1) && \
    dpkg-gencontrol -p$(1) -Tdebian/$(1).vars -Pdebian/$(1) && \
    dpkg-deb --root-owner-group --build debian/$(1) ..

# The window is a package of its own, so that a CI machine installs no display library.
deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(DEB_ROOT) PREFIX=/usr ZSH_FOLDER=vendor-completions
	strip $(DEB_ROOT)/usr/bin/*
	$(if $(HAS_SDL),install -d $(PLAY_ROOT)/usr/bin && mv $(DEB_ROOT)/usr/bin/qprof-play $(PLAY_ROOT)/usr/bin)
	gzip -9n $(DEB_ROOT)/usr/share/man/*/*
	install -D -m 644 LICENSE $(DEB_ROOT)/usr/share/doc/qprof/copyright
	gzip -9n < CHANGELOG.md > $(DEB_ROOT)/usr/share/doc/qprof/NEWS.gz
	install -d -m 755 $(DEB_ROOT)/DEBIAN
	$(FILL_IN) packaging/control > $(BUILD)/deb/debian/control
	$(FILL_IN) packaging/changelog > $(BUILD)/deb/debian/changelog
	gzip -9n < $(BUILD)/deb/debian/changelog > $(DEB_ROOT)/usr/share/doc/qprof/changelog.gz
	$(call pack_deb,qprof)
	$(if $(HAS_SDL),install -d -m 755 $(PLAY_ROOT)/DEBIAN $(PLAY_ROOT)/usr/share/doc && \
	    ln -s qprof $(PLAY_ROOT)/usr/share/doc/qprof-play && $(call pack_deb,qprof-play))
