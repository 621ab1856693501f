/* The parts of the summary that only an option brings: zones and watched cells. */
#ifndef QPROF_REQUESTS_H
#define QPROF_REQUESTS_H

#include "cmd/report/figures.h"
#include "cmd/report/page.h"

/* A watch's tables have at most `rows` rows. */
void requests_lay_out(Page *page, const cJSON *figures, unsigned rows);

#endif
