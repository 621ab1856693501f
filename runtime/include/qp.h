/* What all parts of the runtime share. Every qp_PART.h includes it. */
#ifndef QP_H
#define QP_H

/* Statuses, as in qp.inc. */
typedef unsigned char qp_status;

#define QP_OK 0
#define QP_FULL 1    /* no room in a queue, table, counter or the stack page */
#define QP_EMPTY 2   /* nothing to take */
#define QP_BUSY 3    /* in use; try again */
#define QP_INVALID 4 /* an argument is out of range, or the call is not allowed now */
#define QP_NOT_FOUND 5
#define QP_EXISTS 6 /* the name or id is taken */
#define QP_DENIED 7 /* refused by a hook, or a system task */
#define QP_CYCLE 8  /* dependencies would form a circle */
#define QP_NO_MEMORY 9
#define QP_DAMAGED 10 /* a guard word or checksum is wrong */

/* The debug ports of qprof. A real Lynx ignores them. */
#define QP_DEBUG_FLUSH (*(volatile unsigned char *)0xFDC0) /* non-zero: print what was written */
#define QP_DEBUG_CHAR (*(volatile unsigned char *)0xFDC1)
#define QP_DEBUG_EXIT (*(volatile unsigned char *)0xFDC5) /* ends the run with this exit code */

#endif
