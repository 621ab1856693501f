/* Four C threads, a job loop with timers and a sleeper, and an interruptor that nests. */
#include <lynx.h>
#include <qp_suzy.h>
#include <qp_timers.h>

#include "check.h"

#define ROUNDS 16

extern volatile unsigned char nested, nest_depth; /* of nester.s */

static qp_semaphore beat;
static qp_device_lock total_lock;
static volatile unsigned beats, total;
static unsigned char reports, repeats, naps;
static unsigned long expected;
QP_MESSAGES(results, 2);

static unsigned long __fastcall__ step(unsigned long value) { return value * 69069 / 3 + 1; }
static unsigned long __fastcall__ (*volatile stepper)(unsigned long) = step;

static unsigned long churn(void) {
    unsigned long values[3] = {1, 2, 3};
    register unsigned long *value = values;
    register unsigned char i;
    for (i = 0; i < 6; ++i)
        value[i % 3] += stepper(value[(i + 1) % 3]);
    return values[0] ^ values[1] ^ values[2];
}

static void __fastcall__ report(unsigned) {
    unsigned thread;
    CHECK(qp_receive(results, &thread) == QP_OK && (thread == 2 || thread == 3));
    CHECK(churn() == expected);
    ++reports;
}

static void work(void) {
    unsigned char round;
    for (round = 0; round < ROUNDS; ++round) {
        CHECK(churn() == expected && nest_depth == 0);
        CHECK(qp_lock(&total_lock) == QP_OK);
        total = total + (churn() == expected);
        CHECK(qp_unlock(&total_lock) == QP_OK);
        CHECK(qp_send(results, qp_thread_self()) == QP_OK);
        CHECK(qp_post(report, 0) == QP_OK);
        if (round % 8 == 0)
            CHECK(qp_thread_sleep(2) == QP_OK);
    }
}

static void music(void) {
    register unsigned count = 0;
    while (qp_wait(&beat) == QP_OK) {
        CHECK(nest_depth == 0 && ++count == ++beats);
    }
}

static void __fastcall__ repeat(unsigned) { ++repeats; }

static void __fastcall__ leave(unsigned) { qp_exit(0); }

static void __fastcall__ nap(unsigned mark) {
    while (reports < 2 * ROUNDS) {
        CHECK(qp_job_sleep(3) == QP_OK && mark == 0x1234);
        ++naps;
    }
    qp_exit(0);
}

QP_C_THREAD(second, 2, work, QP_NORMAL, 48, 128);
QP_C_THREAD(third, 3, work, QP_NORMAL, 48, 128);
QP_C_THREAD(fourth, 4, music, QP_URGENT, 48, 64);

void main(void) {
    unsigned started;
    expected = churn();
    qp_preempt(1, QP_HZ(200));
    qp_irq_call(QP_IRQ_BLANK, qp_timers_tick);
    MIKEY.timer2.control |= 0x80;
    qp_irq_signal(6, &beat);
    qp_irq_timer(6, QP_HZ(240));
    qp_irq_timer(7, QP_HZ(170));
    CHECK(qp_c_thread_start(&fourth) == QP_OK);
    CHECK(qp_c_thread_start(&second) == QP_OK);
    CHECK(qp_c_thread_start(&third) == QP_OK);
    __asm__("sei");
    started = qp_ticks;
    qp_timer_repeat(0, repeat, 0, 2);
    __asm__("cli");
    qp_post(nap, 0x1234);
    qp_run();
    CHECK(total == 2 * ROUNDS && naps > 0 && nested > 0);

    __asm__("sei");
    qp_post(leave, 0); /* behind the runs of `repeat` that still wait */
    qp_run();
    CHECK(repeats == (qp_ticks - started) / 2);
    CHECK(beats / 4 + 2 - qp_ticks <= 4); /* four beats a frame */
    finish(PASSED);
}
