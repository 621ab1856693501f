/* An urgent C thread at 240 Hz, beside a C game thread. With CROWD defined, two more C threads
 * share the rest of the time by the tick. */
#include "../sum.h"

#include <qp_thread.h>

static qp_semaphore beat;
static unsigned beats, sums[3];

static void music(void) {
    register unsigned count = 0;
    while (qp_wait(&beat) == QP_OK)
        expect(++count == ++beats, "a register variable changed");
}

static void second(void) { keep_summing(cube, SUM_OF_CUBES, 0, sums + 1, sums + 2); }
static void third(void) { keep_summing(square, SUM_OF_SQUARES, 0, sums + 2, sums); }

QP_C_THREAD(second_thread, 2, second, QP_NORMAL, 48, 128);
QP_C_THREAD(third_thread, 3, third, QP_NORMAL, 48, 128);
QP_C_THREAD(music_thread, 4, music, QP_URGENT, 48, 64);

void steady(void) { keep_summing(square, SUM_OF_SQUARES, 0, sums, &beats); }

void main(void) {
    expect(qp_c_thread_start(&music_thread) == QP_OK, "qp_c_thread_start failed");
#ifdef CROWD
    expect(qp_c_thread_start(&second_thread) == QP_OK, "qp_c_thread_start failed");
    expect(qp_c_thread_start(&third_thread) == QP_OK, "qp_c_thread_start failed");
    expect(qp_preempt(1, QP_HZ(100)) == QP_OK, "qp_preempt failed");
#endif
    expect(qp_irq_signal(7, &beat) == QP_OK, "qp_irq_signal failed");
    expect(qp_irq_timer(7, QP_HZ(240)) == QP_OK, "qp_irq_timer failed");
    steady();
}
