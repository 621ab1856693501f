/* Calls on passes, for the suites of the object tables. */
#ifndef QPROF_TESTS_PASSES_H
#define QPROF_TESTS_PASSES_H

#include "tests/runtime/objects.h"

enum { PASS_BYTES = 8, P_SLOT = 3, P_REASON, P_TRIGGERS, P_X, P_Y, SCREEN = 0xC038 };

static inline unsigned pass(unsigned n) { return rig_address(rig, "the_passes") + n * PASS_BYTES; }

static inline RigResult begin(unsigned n, unsigned over, unsigned mode) {
    rig_poke16(rig, "qp_objects_table", (uint16_t)table(over));
    return call("qp_pass_begin", pass(n), mode);
}

static inline RigResult next(unsigned n) { return call("qp_pass_next", pass(n), 0); }

static inline void expect_stop(unsigned n, unsigned slot, unsigned reason) {
    RigResult result = next(n);
    assert_int_equal(result.ax, reason);
    assert_int_equal(result.p & FLAG_C, reason ? 0 : FLAG_C);
    assert_int_equal(*ram(pass(n) + P_REASON), reason);
    if (reason) {
        assert_int_equal(result.y, slot);
        assert_int_equal(*ram(pass(n) + P_SLOT), slot);
    }
}

static inline RigResult quiet_pass(unsigned mode) {
    begin(0, 0, mode);
    RigResult result = next(0);
    assert_int_equal(result.a, 0);
    return result;
}

#endif
