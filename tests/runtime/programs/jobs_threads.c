/* A pre-empted thread and an interrupt post and start timers while the main thread's jobs sleep.
 * Exits with the line of a check that fails. */
#include <qp_thread.h>
#include <qp_timers.h>

#define CHECK(condition) (void)((condition) || (QP_DEBUG_EXIT = __LINE__))
#define POSTS 2000
#define NAPS 100

QP_QUEUE(8);

static unsigned received, expired;
static unsigned char naps;

static void __fastcall__ receive(unsigned number) {
    CHECK(number == received++);
    if (received == POSTS)
        qp_exit(0);
}

static void __fastcall__ expire(unsigned number) { CHECK(number == expired++); }

static void producer(void) {
    unsigned number, started = 0;
    for (number = 0; number < POSTS; ++number) {
        while (qp_post(receive, number) != QP_OK)
            qp_yield();
        if (started == expired)
            CHECK(qp_timer_once(0, expire, started++, 1) == QP_OK);
    }
}

QP_C_THREAD(producer_thread, 2, producer, QP_NORMAL, 64, 64);

static void __fastcall__ napper(unsigned sum) {
    for (; naps < NAPS; ++naps) {
        CHECK(qp_job_sleep(1) == QP_OK);
        sum += naps;
    }
    CHECK(sum == NAPS * (NAPS - 1) / 2);
}

void qp_idle(void) { qp_yield(); }

void main(void) {
    qp_post(napper, 0);
    CHECK(qp_irq_call(1, qp_timers_tick) == QP_OK && qp_irq_timer(1, QP_HZ(500)) == QP_OK);
    CHECK(qp_c_thread_start(&producer_thread) == QP_OK && qp_preempt(7, QP_HZ(700)) == QP_OK);
    qp_run();
    CHECK(naps == NAPS && expired > 50);
    QP_DEBUG_EXIT = 0;
}
