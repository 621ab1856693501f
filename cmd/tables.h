/* Delivers the result of `compare` or `sweep`, as text, Markdown, JSON, annotations or HTML. */
#ifndef QPROF_TABLES_H
#define QPROF_TABLES_H

#include "cmd/destinations.h"
#include "cmd/report/page.h"

/* How a command shows its JSON result in the other formats. */
typedef struct {
    void (*lay_out)(Page *page, const cJSON *result);
    void (*annotate)(FILE *out, const cJSON *result);
    GHashTable *paths; /* for the annotations, from symbols_locate_sources(); may be NULL */
    void (*write_html)(FILE *out, const cJSON *result, const void *context); /* may be NULL */
    const void *context;
} Views;

/* Opens what -o and -f name, as Destinations. */
GArray *tables_open(const Options *command_line, bool has_html, GError **error);

/* Fails if a destination is one of the files that were read. */
bool tables_check(const GArray *destinations, const GPtrArray *inputs, GError **error);

bool tables_write(const GArray *destinations, const cJSON *result, Views views, GError **error);

#endif
