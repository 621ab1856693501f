/* Every C entry point of qp_irq.h and qp_thread.h, with real timers. */
#include "check.h"

#include <qp_thread.h>

static volatile unsigned counts[QP_THREADS + 1], calls;
static volatile unsigned char stop, entered;
static qp_semaphore beat, pair = QP_SEMAPHORE(2);
static qp_device_lock lock;
QP_MESSAGES(pipe, 3);

static unsigned long sum_to(register unsigned n) {
    unsigned long sum = 0;
    for (; n; --n)
        sum += (unsigned long)n * n;
    return sum;
}

/* Each thread has a sum of its own. */
static void count_once(void) {
    unsigned char self = qp_thread_self();
    unsigned n = self + 2;
    CHECK(sum_to(n) == n * (n + 1) * (2 * n + 1) / 6);
    ++counts[self];
}

static void count(void) {
    entered = 1;
    while (!stop)
        count_once();
}

QP_C_THREAD(counter2, 2, count, QP_NORMAL, 56, 96);
QP_C_THREAD(counter3, 3, count, QP_NORMAL, 56, 96);
QP_C_THREAD(counter4, 4, count, QP_NORMAL, 56, 96);
QP_C_THREAD(idler, 4, count, QP_BACKGROUND, 56, 96);

static void join(void) {
    unsigned char number;
    stop = 1;
    for (number = 2; number <= QP_THREADS; ++number) {
        while (qp_thread_running(number))
            qp_thread_sleep(1);
        counts[number] = 0;
    }
    counts[QP_MAIN] = stop = 0;
}

static void four_c_threads_share_by_slots(void) {
    CHECK(qp_c_thread_start(&counter2) == QP_OK && qp_c_thread_start(&counter2) == QP_BUSY);
    CHECK(qp_c_thread_start(&counter3) == QP_OK && qp_c_thread_start(&counter4) == QP_OK);
    CHECK(qp_slots("") == QP_INVALID && qp_slots("\1\2\3\4\2\2\2\2") == QP_OK);
    while (counts[QP_MAIN] < 40)
        count_once();
    CHECK(counts[2] > 3 * counts[QP_MAIN] && counts[3] > 10 && counts[4] > 10);
    CHECK(qp_slots("\1\2\3\4") == QP_OK);
    join();
}

static void a_background_thread_runs_during_a_sleep(void) {
    CHECK(qp_c_thread_start(&idler) == QP_OK);
    while (counts[QP_MAIN] < 20)
        count_once();
    qp_yield();
    CHECK(counts[4] == 0);
    CHECK(qp_thread_sleep(3) == QP_OK && counts[4] > 0);
    join();
}

static void a_critical_section_holds_off_the_tick(void) {
    entered = 0;
    qp_critical_enter();
    CHECK(qp_c_thread_start(&counter2) == QP_OK);
    while (counts[QP_MAIN] < 20)
        count_once();
    CHECK(!entered && qp_wait(&beat) == QP_INVALID);
    qp_critical_leave();
    CHECK(entered);
    join();
}

static void on_timer(void) {
    CHECK(sum_to(2) == 5 && qp_signal(&beat) == QP_OK);
    ++calls;
}

static void listen(void) {
    while (qp_wait(&beat) == QP_OK && ++counts[3] < 10) {
    }
    qp_thread_exit();
    CHECK(stop);
}

QP_C_THREAD(listener, 3, listen, QP_URGENT, 56, 96);

static void a_handler_wakes_an_urgent_thread(void) {
    CHECK(qp_c_thread_start(&listener) == QP_OK);
    CHECK(qp_irq_set(8, on_timer) == QP_INVALID && qp_irq_set(6, on_timer) == QP_OK);
    CHECK(qp_irq_timer(6, QP_HZ(30)) == QP_INVALID && qp_irq_timer(7, QP_HZ(3)) == QP_INVALID);
    CHECK(qp_irq_timer(6, QP_HZ(240)) == QP_OK);
    while (calls < 10) {
        unsigned so_far = calls;
        CHECK(counts[3] >= so_far);
        count_once();
    }
    CHECK(qp_irq_timer(6, 0) == QP_OK && qp_irq_call(6, 0) == QP_OK && !qp_thread_running(3));
    join();
}

static void produce(void) {
    unsigned i;
    CHECK(qp_unlock(&lock) == QP_INVALID && qp_lock(&lock) == QP_OK);
    for (i = 0; i < 100; ++i)
        CHECK(qp_send(pipe, i * 601) == QP_OK);
    CHECK(qp_unlock(&lock) == QP_OK);
}

QP_C_THREAD(producer, 2, produce, QP_NORMAL, 56, 96);

static void messages_arrive_in_order(void) {
    unsigned i, message = 7;
    CHECK(qp_lock(&lock) == QP_OK && qp_c_thread_start(&producer) == QP_OK);
    qp_thread_sleep(2);
    CHECK(qp_try_receive(pipe, &message) == QP_EMPTY && message == 7);
    CHECK(qp_unlock(&lock) == QP_OK);
    for (i = 0; i < 100; ++i)
        CHECK(qp_receive(pipe, &message) == QP_OK && message == i * 601);
    for (i = 0; i < 4; ++i)
        CHECK(qp_try_send(pipe, 0xAB00 + i) == (i < 3 ? QP_OK : QP_FULL));
    CHECK(qp_try_receive(pipe, &message) == QP_OK && message == 0xAB00);
    CHECK(qp_wait(&pair) == QP_OK && qp_try_wait(&pair) == QP_OK && qp_try_wait(&pair) == QP_EMPTY);
    join();
}

/* Touches none of cc65's zero page. */
static void plain(void) {
    __asm__("again: inc %v", calls);
    __asm__("lda %v", stop);
    __asm__("beq again");
}

QP_THREAD(plain_thread, 2, plain, QP_NORMAL, 56);

static void share_with(qp_status started) {
    CHECK(started == QP_OK);
    calls = 0;
    while (!calls && counts[2] < 20)
        CHECK(sum_to(3) == 14);
    join();
}

static void the_fast_options_work_from_c(void) {
    CHECK(qp_fast_pair() == QP_OK);
    share_with(qp_thread_start(&plain_thread));
    CHECK(qp_fast_slots("\1\2\2") == QP_OK);
    share_with(qp_thread_start(&plain_thread));
    CHECK(qp_fast_c_pair() == QP_OK);
    share_with(qp_c_thread_start(&counter2));
}

static const unsigned rates[] = {QP_HZ(4), QP_HZ(30), QP_HZ(62), QP_HZ(240), QP_HZ(8000)};

void main(void) {
    CHECK(rates[0] == 0x07E0 && rates[1] == 0x071D && rates[2] == 0x06FB);
    CHECK(rates[3] == 0x0581 && rates[4] == 124);
    CHECK(qp_preempt_default() == QP_OK && qp_preempt(1, QP_HZ(200)) == QP_BUSY);
    CHECK(qp_preempt(3, QP_HZ(200)) == QP_OK);
    four_c_threads_share_by_slots();
    a_background_thread_runs_during_a_sleep();
    a_critical_section_holds_off_the_tick();
    a_handler_wakes_an_urgent_thread();
    messages_arrive_in_order();
    the_fast_options_work_from_c();
    finish(PASSED);
}
