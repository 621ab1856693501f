/* Screens as PNG. */
#ifndef QPROF_PICTURE_H
#define QPROF_PICTURE_H

#include "sim/machine.h"

/* A `data:` URL of the screen. Free with g_free(). */
char *picture_url(const Screen *screen);

#endif
