/* Two C threads, and a C handler, that run the same calculation through different function
 * pointers. The test calls `first`; thread 2 and the handler check their own results.
 * With FAST defined, the threads are a fast pair. */
#include "check.h"

#include <qp_thread.h>
#include <stdarg.h>

/* cc65 calls a pointer to a function like these through jmpvec. */
typedef long (*Mix)(long value, ...);

static long add(long value, ...) {
    va_list more;
    va_start(more, value);
    return value + va_arg(more, long);
}

static long flip(long value, ...) {
    va_list more;
    va_start(more, value);
    return value ^ va_arg(more, long);
}

static long twice(long value) { return value << 1; }
static long negate(long value) { return -value; }

static const long words[] = {0x01234567, 0x7654321, 0x0BADCAFE};

static long compute(Mix mix, long (*last)(long), long value) {
    register const long *word = words;
    register unsigned char count = 3;
    while (count--)
        value = mix(value * 3, *word++);
    return last(value);
}

long result;
unsigned char others;

void first(void) { result = compute(add, twice, 5); }

static void other(void) {
    CHECK(compute(flip, negate, 7) == -(((7 * 3 ^ 0x01234567) * 3 ^ 0x7654321) * 3 ^ 0x0BADCAFE));
    ++others;
}

static void second(void) {
    for (;;) {
        other();
        qp_yield();
    }
}

QP_C_THREAD(second_thread, 2, second, QP_NORMAL, 64, 128);
QP_IRQ_C_STACK(64);

void ready(void) {}

void main(void) {
    qp_c_thread_start(&second_thread);
    qp_preempt(1, QP_HZ(62));
    *(unsigned char *)0xFD05 = 0; /* ticks are raised by hand */
#ifdef FAST
    qp_fast_c_pair();
#else
    qp_irq_set(5, other);
#endif
    qp_yield();
#ifndef FAST
    *(unsigned char *)0xFD81 = 2; /* ends the slot that the other thread handed back */
#endif
    ready();
}
