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
bool overdraw_write(Writer *writer, const Report *report, GError **error);
bool listing_write(Writer *writer, const Report *report, GError **error);
bool steps_write(Writer *writer, const Report *report, GError **error);
bool callgrind_write(Writer *writer, const Report *report, GError **error);
bool folded_write(Writer *writer, const Report *report, GError **error);
bool junit_write(Writer *writer, const Report *report, GError **error);
bool github_write(Writer *writer, const Report *report, GError **error);
bool bencher_write(Writer *writer, const Report *report, GError **error);
bool benchmark_action_write(Writer *writer, const Report *report, GError **error);
bool baseline_write(Writer *writer, const Report *report, GError **error);

void trace_open(Writer *writer);
bool trace_write(Writer *writer, const Report *report, GError **error);
void trace_close(Writer *writer);

void wav_open(Writer *writer);
bool wav_write(Writer *writer, const Report *report, GError **error);
void wav_close(Writer *writer);

void html_open(Writer *writer);
bool html_write(Writer *writer, const Report *report, GError **error);
void html_close(Writer *writer);

#endif
