/* The parts of the JSON that follows an HTML page. Each of the last three adds members to an open
 * object, with a comma before them. */
#ifndef QPROF_HTML_DATA_H
#define QPROF_HTML_DATA_H

#include "sim/analysis/report.h"

#include <stdio.h>

/* A page's markup, style and scripts, and then the start of an object with one member. */
void html_data_begin(FILE *out, const unsigned char *page, size_t size, const char *key,
                     const cJSON *value);
void html_data_end(FILE *out);

/* `text` may be NULL. */
void html_data_text(FILE *out, const char *text);
void html_data_bytes(FILE *out, const uint8_t *bytes, size_t size);

void html_data_calls(FILE *out, const Report *report);
void html_data_code(FILE *out, const Report *report);
void html_data_screens(FILE *out, const Report *report); /* `out` can tell its position */

/* The histograms that a page draws, each with the `metric` and the `tick` of its largest value. */
cJSON *html_data_histograms(const Report *report);

#endif
