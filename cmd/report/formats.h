/* The writers behind FORMATS. Each is a Format.open, write or close. */
#ifndef QPROF_FORMATS_H
#define QPROF_FORMATS_H

#include "cmd/report/figures.h"
#include "cmd/report/quote.h"
#include "cmd/report/writer.h"
#include "sim/error.h"

bool text_write(Writer *writer, const Report *report, GError **error);
bool markdown_write(Writer *writer, const Report *report, GError **error);
bool json_write(Writer *writer, const Report *report, GError **error);
bool ram_write(Writer *writer, const Report *report, GError **error);
bool screen_write(Writer *writer, const Report *report, GError **error);
bool sheet_write(Writer *writer, const Report *report, GError **error);

#endif
