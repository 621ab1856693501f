/* Screens as PNG. */
#ifndef QPROF_PICTURE_H
#define QPROF_PICTURE_H

#include "sim/analysis/report.h"

/* A `data:` URL of the screen. Free with g_free(). */
char *picture_url(const Screen *screen);

/* Likewise, in the colours of the `overdraw` format. */
char *picture_overdraw_url(const Overdraw *overdraw);

#endif
