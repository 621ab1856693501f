# The html format's page is kept as ordinary files, and goes into the program as one array of bytes.

PAGE_DIR     := cmd/report/html
PAGE_SCRIPTS := $(addprefix $(PAGE_DIR)/,common.js spans.js timeline.js load.js summary.js \
    histograms.js flame.js code.js main.js)

$(BUILD)/page.inc: $(PAGE_DIR)/index.html $(PAGE_DIR)/style.css $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	@sed -e '/<style>/r $(PAGE_DIR)/style.css' $(PAGE_SCRIPTS:%=-e '/<script>/r %') $< > $@.html
	od -An -v -tu1 $@.html | sed 's/[0-9][0-9]*/&,/g' > $@

$(BUILD)/cmd/report/html.o $(BUILD)/lint/cmd/report/html.c.ok typecheck: $(BUILD)/page.inc
