/* A comparison as a page: the result, followed by both runs for its scripts to set side by side. */
#include "cmd/compare/comparison.h"

#include "cmd/report/html_data.h"
#include "cmd/report/quote.h"

static const unsigned char PAGE[] = {
#include "compare_page.inc"
};

/* A saved report has no calls. */
static void put_side(FILE *out, const char *key, const Report *report) {
    fprintf(out, ",\n\"%s\":{\"figures\":", key);
    quote_json(out, report->figures, JSON_IN_HTML);
    if (report->calls)
        html_data_calls(out, report);
    fputc('}', out);
}

void comparison_write_html(FILE *out, const cJSON *result, const void *reports) {
    const Report *const *sides = reports;
    g_autofree char *headline = comparison_headline(result);
    html_data_begin(out, PAGE, sizeof PAGE, "result", result);
    fputs(",\n\"headline\":", out);
    html_data_text(out, headline);
    put_side(out, "before", sides[0]);
    put_side(out, "after", sides[1]);
    html_data_end(out);
}
