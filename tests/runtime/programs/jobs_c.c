/* The queue, timers, sleepers and kernel from C. Exits with the line of a check that fails. */
#include <qp_kernel.h>
#include <qp_timers.h>
#include <string.h>

#define CHECK(condition) (void)((condition) || (QP_DEBUG_EXIT = __LINE__))

QP_QUEUE(5);
QP_TIMERS(2, 3);
QP_SLEEP_BYTES(3 * 48);
QP_KERNEL(3, 2);

static char trail[40];
static unsigned char length;

static void __fastcall__ note(unsigned letter) { trail[length++] = letter; }

static unsigned char trail_is(const char *expected) {
    trail[length] = 0;
    length = 0;
    return strcmp(trail, expected) == 0;
}

static void __fastcall__ finish(unsigned code) { qp_exit(code); }

void qp_idle(void) { qp_timers_tick_job(0); }

static void run_for(unsigned ticks) {
    CHECK(qp_timer_once(1, finish, 77, ticks) == QP_OK);
    CHECK(qp_run() == 77);
}

static void timers(void) {
    CHECK(qp_timer_start(0, 1) == QP_INVALID);
    CHECK(qp_timer_once(2, note, 'x', 1) == QP_INVALID);
    CHECK(qp_timer_repeat(0, note, 'r', 300) == QP_OK);
    run_for(1000);
    CHECK(trail_is("rrr") && qp_ticks == 1000 && qp_timer_count() == 1);
    CHECK(qp_timer_retrigger(0) == QP_OK);
    run_for(299);
    CHECK(trail_is(""));
    CHECK(qp_timer_start(0, 2) == QP_OK);
    run_for(5);
    CHECK(trail_is("rr"));
    CHECK(qp_timer_stop(0) == QP_OK && qp_timer_stop(0) == QP_INVALID);
}

static long slow_sum(register unsigned count) {
    long sum = 100000;
    long *pointer = &sum;
    for (; count > 0; --count) {
        CHECK(qp_job_sleep(10) == QP_OK);
        *pointer += count;
    }
    return sum;
}

static void __fastcall__ sleeper(unsigned count) {
    register unsigned began = qp_ticks;
    CHECK(count + slow_sum(count) == 100000 + count + count * (count + 1) / 2);
    CHECK(qp_ticks == began + 10 * count);
    note('0' + count);
}

static void __fastcall__ one_too_many(unsigned ticks) { CHECK(qp_job_sleep(ticks) == QP_FULL); }

static void __fastcall__ too_deep(unsigned ticks) {
    char big[48];
    big[0] = 'd';
    CHECK(qp_job_sleep(ticks) == QP_NO_MEMORY && qp_job_end() == QP_INVALID);
    note(big[0]);
}

static void __fastcall__ spawner(unsigned letter) {
    note('<');
    CHECK(qp_job_spawn(7) == QP_OK);
    note(letter++);
    if (length == 5)
        CHECK(qp_job_end() == QP_OK);
}

static void sleepers(void) {
    register unsigned kept = 12345;
    CHECK(qp_job_sleep(1) == QP_INVALID);
    qp_post(too_deep, 1);
    qp_post(sleeper, 5);
    qp_post(sleeper, 2);
    qp_post(sleeper, 3);
    qp_post(one_too_many, 1);
    CHECK(qp_post(note, 'x') == QP_FULL);
    CHECK(qp_timer_once(1, finish, 0, 60) == QP_OK && qp_run() == 0);
    CHECK(trail_is("d235") && kept == 12345);

    qp_post(spawner, 's');
    run_for(100);
    CHECK(trail_is("<ssss") && qp_timer_count() == 0);
    qp_post(sleeper, 9);
    run_for(15);
    qp_post(note, 'x');
    qp_stop_all();
    run_for(100);
    CHECK(trail_is(""));
}

static qp_status failure;

static qp_status update(void) {
    note(*qp_task_current()->name);
    return failure;
}

static qp_status __fastcall__ added(const qp_task *task) {
    note('+');
    return task->order == 0;
}

static void __fastcall__ started(const qp_task *task) { note(task->name[1]); }
static void __fastcall__ suspended(const qp_task *task) { note(task->name[2]); }
static void __fastcall__ resumed(const qp_task *task) { note(task->name[3]); }
static void __fastcall__ stopped(const qp_task *task) { note(task->name[4]); }
static qp_status __fastcall__ failed(qp_status error) { return error != 99; }

static const qp_task refused = {"refused", 0, 0, update, added};
static const qp_task input = {"input", QP_ORDER_INPUT, QP_TASK_SYSTEM, update};
static const qp_task once = {"once", QP_ORDER_LAST, QP_TASK_ONCE, update};
static const qp_task hooked = {"h1234", QP_ORDER_DRAW, 0,       update,  added,
                               started, suspended,     resumed, stopped, failed};

static void kernel(void) {
    CHECK(qp_task_add(&refused) == QP_DENIED && qp_task_add(&hooked) == QP_OK);
    CHECK(qp_task_add(&input) == QP_OK && qp_task_add(&once) == QP_OK);
    CHECK(qp_task_start(&hooked) == QP_OK && qp_task_suspend(&hooked) == QP_OK);
    CHECK(qp_task_state(&hooked) == QP_TASK_SUSPENDED && qp_task_resume(&hooked) == QP_OK);
    CHECK(qp_task_start(&input) == QP_OK && qp_task_start(&once) == QP_OK);
    CHECK(qp_task_by_name("input") == &input && qp_task_by_id(qp_task_id(&once)) == &once);
    CHECK(qp_task_depend_name(&hooked, "once") == QP_OK);
    CHECK(qp_task_depend(&once, &hooked) == QP_CYCLE);
    CHECK(qp_task_depend_id(&once, 9) == QP_NOT_FOUND);
    CHECK(qp_kernel_update() == QP_OK && qp_kernel_update() == QP_OK);
    CHECK(trail_is("++123iohih"));

    CHECK(qp_task_remove(&input) == QP_DENIED && qp_task_stop(&input) == QP_OK);
    failure = 99;
    CHECK(qp_kernel_update() == QP_OK);
    failure = 100;
    CHECK(qp_kernel_update() == 100 && qp_kernel_failed == &hooked);
    CHECK(trail_is("hh4") && qp_task_state(&hooked) == QP_TASK_UNKNOWN);
}

void main(void) {
    timers();
    sleepers();
    kernel();
    QP_DEBUG_EXIT = 0;
}
