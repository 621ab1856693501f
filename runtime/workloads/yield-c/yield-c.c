/* Two C threads that take turns by yielding. With PAIR defined, they take that option. */
#include "../sum.h"

#include <qp_thread.h>

static unsigned main_sums, second_sums;

static void second(void) { keep_summing(cube, SUM_OF_CUBES, qp_yield, &second_sums, &main_sums); }

QP_C_THREAD(second_thread, 2, second, QP_NORMAL, 48, 128);

/* Until both have yielded, one of them needs all of its zero page back. */
void steady(void) {}

void main(void) {
    expect(qp_c_thread_start(&second_thread) == QP_OK, "qp_c_thread_start failed");
#ifdef PAIR
    qp_fast_c_pair();
#endif
    qp_yield();
    steady();
    keep_summing(square, SUM_OF_SQUARES, qp_yield, &main_sums, &second_sums);
}
