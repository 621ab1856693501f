/* Where -o and -f send a command's results. */
#ifndef QPROF_DESTINATIONS_H
#define QPROF_DESTINATIONS_H

#include "cmd/options/options.h"
#include "cmd/output.h"
#include "cmd/report/writer.h"

typedef struct {
    const Format *format;
    const char *path; /* NULL for standard output */
    Output *output;   /* these two are the caller's to set, and are freed with the array */
    Writer *writer;
} Destination;

/* The Destinations, which borrow from `options`. Standard output comes last, so that a reader who
 * leaves early costs no file. */
GArray *destinations_choose(const Options *options, GError **error);

/* Of the files among them. The array borrows the strings. */
GPtrArray *destinations_paths(const GArray *destinations);

/* Whether standard output gets the `text` format, which needs no repeating on standard error. */
bool destinations_show_text(const GArray *destinations);

/* Has `write` fill each open output. No file is replaced until all are complete. */
bool destinations_write(const GArray *destinations,
                        bool (*write)(const Destination *, const void *context, GError **),
                        const void *context, GError **error);

#endif
