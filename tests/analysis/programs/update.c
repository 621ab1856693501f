/* Main runs STATEMENT for ever, while a handler adds to the same variables of type T. The test
 * defines both in case.h. */
#include "case.h"
#include <qp_irq.h>

static T x, y = 3, cells[2], *p = cells;

T next(T value) { return value + 1; }
T sum(T one, T two) { return one + two; }

static void handler(void) {
    ++x;
    ++cells[0];
}

void main(void) {
    T local = 1;
    qp_irq_set(1, handler);
    qp_irq_timer(1, QP_HZ(997));
    for (;;) {
        STATEMENT;
    }
}
