/* A C thread and an assembly thread, pre-empted. */
#include "../sum.h"

#include <qp_thread.h>

extern const qp_thread second_thread;
extern unsigned second_passes;

static unsigned sums;

void main(void) {
    expect(qp_thread_start(&second_thread) == QP_OK, "qp_thread_start failed");
    expect(qp_preempt(1, QP_HZ(100)) == QP_OK, "qp_preempt failed");
    expect(cube(3) == 27, "a cube is wrong");
    keep_summing(square, SUM_OF_SQUARES, 0, &sums, &second_passes);
}
