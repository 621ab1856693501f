/* Two C threads, pre-empted. */
#include "../sum.h"

#include <qp_thread.h>

static unsigned main_sums, second_sums;

static void second(void) { keep_summing(cube, SUM_OF_CUBES, 0, &second_sums, &main_sums); }

QP_C_THREAD(second_thread, 2, second, QP_NORMAL, 48, 128);

void main(void) {
    expect(qp_c_thread_start(&second_thread) == QP_OK, "qp_c_thread_start failed");
    expect(qp_preempt(1, QP_HZ(100)) == QP_OK, "qp_preempt failed");
    qp_fast_c_pair();
    keep_summing(square, SUM_OF_SQUARES, 0, &main_sums, &second_sums);
}
