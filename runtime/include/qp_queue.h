/* The task queue and its loop. qprof-jobs(3) is the reference. */
#ifndef QP_QUEUE_H
#define QP_QUEUE_H

#include "qp.h"

typedef void __fastcall__ (*qp_job)(unsigned argument);

/* Makes room for 1 to 62 waiting jobs. Without it there are 16. */
#define QP_QUEUE(capacity)                                                                         \
    unsigned char qp_queue_first[2 * ((capacity) + 2)], qp_queue_rest[4 * ((capacity) + 2)]

/* QP_OK or QP_FULL. */
qp_status __fastcall__ qp_post(qp_job job, unsigned argument);

/* Runs jobs until qp_exit() is called, and returns its code. */
unsigned char qp_run(void);
void __fastcall__ qp_exit(unsigned char code);

void qp_queue_flush(void);
void qp_stop_all(void); /* ... and stops every timer and sleeper */

/* Runs while the queue is empty. A game that defines its own replaces the library's, which calls
 * qp_controls_scan(), qp_random_stir() and qp_comlynx_poll(). */
void qp_idle(void);

unsigned qp_random(void);
void __fastcall__ qp_random_seed(unsigned seed);
void qp_random_stir(void);

/* Each byte received is posted to `job`, with SERCTL's flags in the high byte. NULL stops that. */
void __fastcall__ qp_comlynx_listen(qp_job job);
void qp_comlynx_poll(void);

#endif
