/* Sharing Suzy, the cart and the display between threads. See qprof-threads(3). */
#ifndef QP_SUZY_H
#define QP_SUZY_H

#include "qp_thread.h"

extern qp_device_lock qp_suzy_lock, qp_cart_lock;

qp_status __fastcall__ qp_draw(const void *first_sprite);
qp_status __fastcall__ qp_draw_buffer(void *buffer);

qp_status qp_wait_blank(void);
void __fastcall__ qp_swap(const void *buffer); /* shows it from the next vertical blank */
qp_status qp_wait_swap(void);                  /* until that has happened */
qp_status qp_wait_tgi(void);                   /* in place of `while (tgi_busy());` */

/* From a start that succeeds until its collect, the thread has Suzy's lock. */
qp_status __fastcall__ qp_multiply_start(unsigned left, unsigned right);
qp_status __fastcall__ qp_divide_start(unsigned long dividend, unsigned divisor);
unsigned long qp_multiply_collect(void);
unsigned long qp_divide_collect(void);

#endif
