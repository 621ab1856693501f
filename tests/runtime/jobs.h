/* What the suites for the queue, timers, sleepers and controls share: the guest program
 * programs/jobs.s, and its log of the jobs that ran. */
#ifndef QPROF_TESTS_JOBS_H
#define QPROF_TESTS_JOBS_H

#include "tests/support/rig.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define JOBS_PROGRAM "tests/runtime/programs/jobs.s"

enum { CAPACITY = 12, TIMERS = 16, SLEEPERS = 3 };
enum { QP_OK, QP_FULL, QP_INVALID = 4 };

static inline int jobs_build(void **state) {
    Rig *rig = rig_new(JOBS_PROGRAM);
    rig_save(rig);
    *state = rig;
    return 0;
}

static inline int jobs_free(void **state) {
    rig_free(*state);
    return 0;
}

static inline Rig *jobs_fresh(void **state) {
    rig_restore(*state);
    return *state;
}

/* Whether the routine returned with carry clear. */
static inline bool succeeds(Rig *rig, const char *name, RigCall call) {
    return !(rig_call(rig, name, call).p & FLAG_C);
}

/* The timer routines' registers. */
static inline RigCall timer_word(unsigned timer, unsigned word) {
    return (RigCall){.x = (uint8_t)timer, .a = (uint8_t)word, .y = (uint8_t)(word >> 8)};
}

/* Starts a timer that posts `record` with its own number. */
static inline void jobs_arm(Rig *rig, unsigned timer, bool repeats, unsigned period) {
    const char *set = repeats ? "qp_timer_set_repeating" : "qp_timer_set_once";
    assert_true(succeeds(rig, set, timer_word(timer, rig_address(rig, "record"))));
    assert_true(succeeds(rig, "qp_timer_set_argument", timer_word(timer, timer)));
    assert_true(succeeds(rig, "qp_timer_start", timer_word(timer, period)));
}

static inline bool jobs_post(Rig *rig, const char *job, uint16_t argument) {
    rig_poke16(rig, "pointer", rig_address(rig, job));
    return succeeds(rig, "post_pointer", rig_ax(argument));
}

static inline uint8_t jobs_drain(Rig *rig) { return rig_call(rig, "drain", (RigCall){0}).a; }

/* Ticks, running the jobs after each tick. */
static inline void jobs_advance(Rig *rig, unsigned ticks) {
    for (unsigned step; ticks > 0; ticks -= step) {
        step = MIN(ticks, 255);
        rig_call(rig, "advance", (RigCall){.a = (uint8_t)step});
    }
}

/* Ticks without running any job. */
static inline void jobs_tick(Rig *rig, unsigned ticks) {
    while (ticks-- > 0)
        rig_call(rig, "qp_timers_tick", (RigCall){.p = FLAG_I});
}

/* Empties the log into "TAG:ARGUMENT@TICK ...", in hex. The tick is left out while it is 0. */
static inline char *jobs_log(Rig *rig) {
    GString *text = g_string_new(NULL);
    const uint8_t *tag = rig_ram(rig, "log_tag"), *tick = rig_ram(rig, "log_tick");
    const uint8_t *low = rig_ram(rig, "log_low"), *high = rig_ram(rig, "log_high");
    for (unsigned i = 0, count = rig_peek(rig, "log_count"); i < count; i++) {
        g_string_append_printf(text, "%s%x:%x", i ? " " : "", tag[i], high[i] << 8 | low[i]);
        if (tick[i] != 0)
            g_string_append_printf(text, "@%x", tick[i]);
    }
    rig_poke(rig, "log_count", 0);
    return g_string_free(text, FALSE);
}

#define assert_log(rig, expected)                                                                  \
    do {                                                                                           \
        g_autofree char *logged = jobs_log(rig);                                                   \
        assert_string_equal(logged, expected);                                                     \
    } while (0)

#endif
