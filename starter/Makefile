# make            builds game.lnx from every .c and .s file here, and the profile's assets
# make check      plays play.txt, and fails if a budget is broken or a cost rose since the baseline
# make baseline   saves today's costs as the baseline

QPROF  ?= qprof
CFLAGS ?= -O

OBJECTS := $(patsubst %,build/%.o,$(wildcard *.c *.s))
CL65     = cl65 -t lynx -g $(QPROF_CFLAGS)

.PHONY: check baseline clean
.DELETE_ON_ERROR:

game.lnx: $(OBJECTS) build/assets.o
	$(CL65) $(QPROF_LDFLAGS) -Wl --dbgfile,game.dbg -Ln game.lbl -m game.map -o $@ $^ $(QPROF_LIBS)

# In one step, cl65 would overwrite and delete a main.s that lay beside main.c.
build/%.c.o: %.c build/assets.mk
	$(CL65) $(CFLAGS) --create-full-dep build/$<.d -Wc --dep-target,$@ -S -o build/$<.s $<
	$(CL65) -c -o $@ build/$<.s

build/%.s.o: %.s build/assets.mk
	$(CL65) --create-full-dep build/$<.d -c -o $@ $<

build/assets.o: build/assets.mk
	$(CL65) -c -o $@ build/assets.s

# Besides the assets, this writes the QPROF_ options, and the rule to pack again when art changes.
build/assets.mk: game.qprof.json
	$(QPROF) pack $< -o build

check: game.lnx
	$(QPROF) run game.lnx -f $(if $(GITHUB_ACTIONS),github,text) -o report.html
	$(if $(wildcard game.baseline.json),$(QPROF) compare game.baseline.json game.lnx -f text)

baseline: game.lnx
	$(QPROF) run game.lnx -o baseline:game.baseline.json

clean:
	rm -rf build game.lnx game.dbg game.lbl game.map report.html

ifneq ($(MAKECMDGOALS),clean)
include build/assets.mk
-include $(OBJECTS:.o=.d)
endif
