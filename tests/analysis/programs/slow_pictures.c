/* A game whose pictures are slow for known reasons. Without SEED, `freeze` holds up picture 20 and
 * `stutter` every tenth from 25. With it, each picture does a random mix of everything. */
#include <6502.h>
#include <lynx.h>
#include <stdlib.h>
#include <tgi.h>

static unsigned picture, count, quotient, divisor = 7;

static void freeze(void) {
    for (count = 0; count < 12000; ++count) {
    }
}

static void stutter(void) {
    for (count = 0; count < 300; ++count) {
        ++quotient;
        quotient = (quotient + 50000U) / divisor;
    }
}

static unsigned fibonacci(unsigned n) {
    if (n < 2)
        return n;
    return fibonacci(n - 1) + fibonacci(n - 2);
}

static void pong(unsigned char n);
static void ping(unsigned char n) {
    if (n)
        pong(n - 1);
}
static void pong(unsigned char n) {
    ping(n);
    if (n == 2)
        ping(1);
}

static void play(void) {
#ifdef SEED
    if (rand() % 4 == 0)
        stutter();
    fibonacci(rand() % 10);
    ping(rand() % 9);
#else
    if (picture == 20)
        freeze();
    if (picture > 20 && picture % 10 == 5)
        stutter();
#endif
}

void main(void) {
    tgi_install(tgi_static_stddrv);
    tgi_init();
    CLI();
#ifdef SEED
    srand(SEED);
#endif
    for (;; ++picture) {
        while (tgi_busy()) {
        }
        play();
        tgi_clear();
        tgi_updatedisplay();
    }
}
