/* The Makefile reads this too. */
#ifndef QPROF_VERSION_H
#define QPROF_VERSION_H

#define QPROF_VERSION "0.1.0"

#endif
