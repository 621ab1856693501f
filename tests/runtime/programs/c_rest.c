/* A job loop beside a background thread. The thread gets the idle time, the loop still answers
 * posts at once and calls its hook, and a job that reposts itself does not hide a button. */
#include <lynx.h>
#include <qp_controls.h>
#include <qp_thread.h>

#include "check.h"

#define POSTS 300

static volatile unsigned work, posted;
static unsigned served, idles, own_posts;

static void __fastcall__ from_thread(unsigned) { ++own_posts; }

static void think(void) {
    for (;;)
        if ((++work & 0xFF) == 0)
            CHECK(qp_post(from_thread, 0) == QP_OK);
}

QP_C_THREAD(thinker, 2, think, QP_BACKGROUND, 48, 64);

static void __fastcall__ serve(unsigned number) {
    CHECK(number == served && ++served == posted); /* before the next is posted */
    if (served == POSTS)
        qp_exit(0);
}

static void post(void) {
    if (posted != POSTS)
        CHECK(qp_post(serve, posted++) == QP_OK);
}

void qp_idle(void) { ++idles; }

static void __fastcall__ leave(unsigned) { qp_exit(0); }
static void __fastcall__ again(unsigned) { qp_post(again, 0); }

static const qp_controls controls = {{leave}};

static unsigned char blanks;

static void blank(void) {
    if (++blanks == 20)
        qp_exit(0);
}

void main(void) {
    CHECK(qp_c_thread_start(&thinker) == QP_OK);
    CHECK(qp_irq_set(QP_IRQ_BLANK, blank) == QP_OK);
    qp_run();
    CHECK(idles >= 18 && idles < 100 && work > 10000 && own_posts > 30);

    qp_irq_set(QP_IRQ_BLANK, 0);
    CHECK(qp_irq_set(7, post) == QP_OK && qp_irq_timer(7, QP_HZ(330)) == QP_OK);
    qp_run();

    qp_controls_use(&controls);
    qp_post(again, 0);
    qp_run();
    finish(PASSED);
}
