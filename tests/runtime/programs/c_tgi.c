/* A TGI program with the joystick, clock() and sound interruptors, and a background thread. */
#include "check.h"

#include <joystick.h>
#include <lynx.h>
#include <qp_suzy.h>
#include <tgi.h>
#include <time.h>

static volatile unsigned long total;
static volatile unsigned rounds, blanks;

static void think(void) {
    unsigned i;
    for (;;) {
        for (total = i = 0; i <= 100; ++i)
            total += (unsigned long)i * i;
        CHECK(total == 338350);
        ++rounds;
    }
}

static void on_blank(void) { ++blanks; }

QP_C_THREAD(thinker, 2, think, QP_BACKGROUND, 64, 128);

void main(void) {
    unsigned char frame;
    clock_t start;
    tgi_install(tgi_static_stddrv);
    tgi_init();
    joy_install(joy_static_stddrv);
    MIKEY.timer7.count = 255; /* or it fires before the driver has set its period */
    lynx_snd_init();
    CHECK(qp_c_thread_start(&thinker) == QP_OK && qp_wait_tgi() == QP_OK && total == 0);
    qp_wait_blank();
    qp_irq_set(QP_IRQ_BLANK, on_blank);
    start = clock();
    for (frame = 0; frame < 60; ++frame) {
        tgi_clear();
        tgi_setcolor(TGI_COLOR_WHITE);
        tgi_bar(frame, 10, frame + 20, 30);
        CHECK(joy_read(0) == 0);
        tgi_updatedisplay();
        CHECK(qp_wait_tgi() == QP_OK && !tgi_busy());
    }
    CHECK(blanks == 60 && clock() - start >= 60 && clock() - start <= 61);
    CHECK(rounds > 5);
    finish(PASSED);
}
