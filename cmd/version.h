/* The Makefile reads this too. */
#ifndef QPROF_VERSION_H
#define QPROF_VERSION_H

#define QPROF_VERSION "0.2.0"

#endif
