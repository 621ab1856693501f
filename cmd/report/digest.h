/* Every stretch's call tree, cut down to what a page has room for.
 *
 * A stretch is a row of varints: its ticks, its work, its picture less the one before, that
 * picture's frames, whether any call was left out, and the number of entries. An entry is a slot
 * and its ticks. Slot 2n is for work and 2n + 1 for waiting, where n counts first the tasks and
 * then the report's calls; each slot is written as its distance from the one before. A call that is
 * left out adds to its caller or its task, so the totals of all that remain are exact. */
#ifndef QPROF_DIGEST_H
#define QPROF_DIGEST_H

#include "cmd/report/recording.h"
#include "sim/analysis/report.h"

/* After spool_finish(). NULL on an error. */
GByteArray *digest_make(const Recording *recording, const Report *report, GError **error);

#endif
