/* The libraries that come with the installed cc65. */
#ifndef QPROF_STOCK_H
#define QPROF_STOCK_H

#include "sim/image/image.h"

/* The one that a program of this kind would have been linked with; NULL if there is none. */
GBytes *stock_library_read(const Image *image);

#endif
