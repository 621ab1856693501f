/* Main runs MAIN for ever, and a handler runs OTHER. The test defines both in case.h, with the type
 * T of the variables. */
#include "case.h"
#include <6502.h>
#include <qp_irq.h>
#include <stdlib.h>
#include <string.h>

/* This changes every byte. */
#define STEP ((T)0x01010101L)

T x, y = 3, mine, theirs, cells[2], *p = cells;
unsigned char i = 1, flag, seen;
char text[8];

T get(void) { return x; }
void set(T value) { x = value; }
T sum(T one, T two) { return one + two; }

void dawdle(void) {
    unsigned char laps;
    for (laps = 0; laps < 3; ++laps)
        ;
}

unsigned char digits(unsigned number) {
    utoa(number, text, 10);
    return strlen(text);
}

void count_to(unsigned char last) {
    static unsigned char at;
    for (at = 0; at < last; ++at)
        dawdle();
}

static void handler(void) { OTHER; }

void main(void) {
    T local = 1;
    qp_irq_set(1, handler);
    qp_irq_timer(1, QP_HZ(997));
    for (;;) {
        MAIN;
    }
}
