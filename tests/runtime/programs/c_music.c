/* A line interrupt and a 240 Hz C thread, beside a main thread that mostly waits. With THIRD, a
 * background C thread has the time that is left. */
#include <lynx.h>
#include <qp_suzy.h>

static qp_semaphore beat;
static volatile unsigned char beats;
static volatile unsigned long thoughts;

static void music(void) {
    while (qp_wait(&beat) == QP_OK)
        ++beats;
}

static void think(void) {
    for (;;)
        thoughts = thoughts * 3 + 1;
}

static void line(void) { __asm__("inc $FDB0"); }

QP_C_THREAD(music_thread, 2, music, QP_URGENT, 48, 128);
QP_C_THREAD(thinker, 3, think, QP_BACKGROUND, 48, 128);

void play(void) {
    unsigned i;
    for (;;) {
        qp_wait_blank();
        for (i = 0; i < 100; ++i) {
        }
    }
}

void main(void) {
    qp_c_thread_start(&music_thread);
#ifdef THIRD
    qp_c_thread_start(&thinker);
#endif
    qp_irq_signal(7, &beat);
    qp_irq_timer(7, QP_HZ(240));
    qp_irq_call(QP_IRQ_LINE, line);
    MIKEY.timer0.control |= 0x80;
    play();
}
