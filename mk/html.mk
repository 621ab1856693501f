# The HTML pages are kept as ordinary files, and each goes into the program as one array of bytes.
# Their scripts are modules, which become one script when their imports and exports are taken out.
# So an import takes one line, no two modules declare the same name, and each follows its imports.

PAGE_DIR := cmd/report/html

SHARED_SCRIPTS  := dom words table flame
REPORT_SCRIPTS  := $(SHARED_SCRIPTS) canvas varints track spans stints stretches run costs cases \
    selection state marks calls lanes timeline load toolbar source listing profile details \
    routines summary histograms report
COMPARE_SCRIPTS := $(SHARED_SCRIPTS) difference compare

$(BUILD)/report_page.inc: $(REPORT_SCRIPTS:%=$(PAGE_DIR)/%.js)
$(BUILD)/compare_page.inc: $(COMPARE_SCRIPTS:%=$(PAGE_DIR)/%.js)

$(BUILD)/%_page.inc: $(PAGE_DIR)/head.html $(PAGE_DIR)/%.html $(PAGE_DIR)/style.css
	@mkdir -p $(@D)
	@sed -e '/^import /d' -e 's/^export //' $(filter %.js,$^) > $@.js
	@sed -e '/<style>/r $(PAGE_DIR)/style.css' -e '/<script/r $@.js' $(filter %.html,$^) > $@.html
	od -An -v -tu1 $@.html | sed 's/[0-9][0-9]*/&,/g' > $@

$(BUILD)/cmd/report/html.o $(BUILD)/lint/cmd/report/html.c.ok typecheck: $(BUILD)/report_page.inc
$(BUILD)/cmd/compare/html.o $(BUILD)/lint/cmd/compare/html.c.ok typecheck: $(BUILD)/compare_page.inc
