/* Numbers as people read them. Unknown values (NAN) come out as a dash. */
#ifndef QPROF_SAY_H
#define QPROF_SAY_H

#include "cmd/report/metric.h"

/* Returned by value, so `say_count(n).text` lasts to the end of its statement. */
typedef struct {
    char text[64];
} Words;

/* Rounded to a whole number: 12,345. */
Words say_count(double value);

/* With up to `decimals` places: 1,234.5. */
Words say_decimal(double value, int decimals);

/* A count and its noun: "1 frame", "2 frames". */
Words say_many(double count, const char *one, const char *several);

/* A share from 0 to 1, as a percentage. */
Words say_share(double share);

/* With its unit, precisely enough to compare with a limit. */
Words say_amount(double value, Unit unit);

/* Ticks as µs, ms or s; on a bare machine, as cycles. */
Words say_time(const cJSON *figures, double ticks);

/* "frame N", or "cycle N" on a bare machine, from a record with `tick` and `frame`. */
Words say_when(const cJSON *record);

/* "main.c:12" from a record with `file` and `line`; empty if it has none. */
Words say_source(const cJSON *record);

/* The status register as "NVDIZC", with a dot for each flag that is clear. */
Words say_flags(unsigned p);

/* The difference, with its sign. */
Words say_change(double before, double after);

/* An entry of `hazards` in full: what, where, how often and what to do. Free with g_free(). */
char *say_hazard(const cJSON *hazard, bool with_advice);

#endif
