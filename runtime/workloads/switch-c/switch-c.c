/* Two C threads, pre-empted. With FOUR defined there are four, and with PAIR the two take that
 * option. */
#include "../sum.h"

#include <qp_thread.h>

static unsigned sums[4];

static void second(void) { keep_summing(cube, SUM_OF_CUBES, 0, sums + 1, sums); }
static void third(void) { keep_summing(square, SUM_OF_SQUARES, 0, sums + 2, sums + 3); }
static void fourth(void) { keep_summing(cube, SUM_OF_CUBES, 0, sums + 3, sums + 2); }

QP_C_THREAD(second_thread, 2, second, QP_NORMAL, 48, 128);
QP_C_THREAD(third_thread, 3, third, QP_NORMAL, 48, 128);
QP_C_THREAD(fourth_thread, 4, fourth, QP_NORMAL, 48, 128);

void main(void) {
    expect(qp_c_thread_start(&second_thread) == QP_OK, "qp_c_thread_start failed");
#ifdef FOUR
    expect(qp_c_thread_start(&third_thread) == QP_OK, "qp_c_thread_start failed");
    expect(qp_c_thread_start(&fourth_thread) == QP_OK, "qp_c_thread_start failed");
#endif
    expect(qp_preempt(1, QP_HZ(100)) == QP_OK, "qp_preempt failed");
#ifdef PAIR
    qp_fast_c_pair();
#endif
    keep_summing(square, SUM_OF_SQUARES, 0, sums, sums + 1);
}
