/* For the functions that sort. */
#ifndef QPROF_ORDER_H
#define QPROF_ORDER_H

/* -1, 0 or 1. Chain several keys with `?:`. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
