/* Three threads of two classes in sprintf and its kin, with only the room that two C threads take
 * besides main. */
#include <qp_thread.h>
#include <stdio.h>
#include <string.h>

#include "check.h"

static qp_semaphore beat;
static volatile unsigned char rounds[3];

static int print(char *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    return vsnprintf(text, 6, format, arguments);
}

static void second(void) {
    char text[12];
    for (;; ++rounds[1])
        CHECK(snprintf(text, sizeof text, "%d-%s", 1234, "ab") == 7 && !strcmp(text, "1234-ab"));
}

static void urgent(void) {
    char text[12];
    for (; qp_wait(&beat) == QP_OK; ++rounds[2])
        CHECK(print(text, "%x", 0xBEEF) == 4 && !strcmp(text, "beef"));
}

static void holder(void) {
    qp_lock(&qp_library_lock);
    qp_wait(&beat);
    qp_unlock(&qp_library_lock);
}

QP_C_THREAD(second_thread, 2, second, QP_NORMAL, 56, 128);
QP_C_THREAD(holder_thread, 3, holder, QP_URGENT, 56, 128);
QP_C_THREAD(urgent_thread, 3, urgent, QP_URGENT, 56, 128);

/* No macro has linked a C context for this number. */
static const qp_c_thread by_hand = {{4, QP_URGENT, 56, urgent}};

void main(void) {
    char text[12] = "as it was";
    CHECK(qp_c_thread_start(&by_hand) == QP_INVALID);
    CHECK(qp_c_thread_start(&holder_thread) == QP_OK);
    qp_critical_enter();
    CHECK(sprintf(text, "%d", 1) == -1 && print(text, "%d", 1) == -1);
    qp_critical_leave();
    CHECK(!strcmp(text, "as it was") && qp_signal(&beat) == QP_OK);

    CHECK(qp_c_thread_start(&second_thread) == QP_OK && qp_c_thread_start(&urgent_thread) == QP_OK);
    CHECK(qp_irq_signal(7, &beat) == QP_OK && qp_irq_timer(7, QP_HZ(100)) == QP_OK);
    CHECK(qp_preempt(1, QP_HZ(240)) == QP_OK);
    for (; rounds[0] < 100; ++rounds[0])
        CHECK(sprintf(text, "%d-%s", 77, "xyz") == 6 && !strcmp(text, "77-xyz"));
    CHECK(rounds[1] > 30 && rounds[2] > 10);
    finish(PASSED);
}
