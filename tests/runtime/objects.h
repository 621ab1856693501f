/* Calls on object tables, for their suites. */
#ifndef QPROF_TESTS_OBJECTS_H
#define QPROF_TESTS_OBJECTS_H

#include "tests/runtime/memory.h"

#include <string.h>

enum { MOVE = 1, WRAP = 2, KILL = 4, GAME = 8, STOP = 16, GRAVITY = 32, ANIMATE = 64, LIVE = 128 };
enum { DIE = 1, ASK = 2, OFFSET = 8, PLOT = 16, USER_DRAW = 32, DRAW = 64, COLLIDE = 128 };
enum { WIDE = 1, LONG = 2 };
enum { WHY_TIMER = 1, WHY_GAME = 2, WHY_TRIGGER = 4, WHY_DRAW = 8 };
enum { NO_DRAW = 0x80, NONE = 0xFF, TABLE_BYTES = 17, COLUMN_X = 1, COLUMN_EXTRA = 18 };

/* As qp_object. */
typedef struct __attribute__((packed)) {
    uint8_t flags, options, type;
    uint16_t x, y;
    int16_t vx, vy;
    uint8_t timer, decrement, width, height, scale, frame, triggers;
} Object;

static inline int build(void **state) {
    (void)state;
    rig = rig_new("tests/runtime/programs/objects.s");
    rig_save(rig);
    return 0;
}

static inline unsigned table(unsigned n) { return rig_address(rig, "tables") + n * TABLE_BYTES; }

/* `support` may also have WIDE and LONG. */
static inline RigResult claim_table(unsigned n, unsigned capacity, unsigned extra,
                                    unsigned support) {
    uint8_t *fields = ram(table(n));
    fields[2] = (uint8_t)capacity;
    fields[3] = (uint8_t)extra;
    fields[4] = support & COLLIDE;
    if (support & LONG)
        assert_int_equal(status(call("qp_table_use_long_timers", table(n), 0)), OK);
    if (support & WIDE)
        assert_int_equal(status(call("qp_table_use_wide_world", table(n), 0)), OK);
    g_snprintf((char *)fields + 5, 9, "table %u", n);
    return call("qp_table_claim", table(n), 0);
}

static inline RigResult select_table(unsigned n) { return call("qp_table_select", table(n), 0); }

static inline RigResult make(Object object) {
    memcpy(rig_ram(rig, "the_values"), &object, sizeof object);
    return call("qp_object_make", rig_address(rig, "the_values"), 0);
}

/* All zero if the slot is empty. */
static inline Object read_object(unsigned slot) {
    Object object = {0};
    if (status(call("qp_object_read", rig_address(rig, "the_values"), slot)) == OK)
        memcpy(&object, rig_ram(rig, "the_values"), sizeof object);
    return object;
}

static inline uint8_t *column(unsigned n) { return ram(call("qp_table_column", n, 0).ax); }

static inline uint8_t *x_highs(void) { return ram(rig_peek16(rig, "qp_object_x_high")); }
static inline uint8_t *y_highs(void) { return ram(rig_peek16(rig, "qp_object_y_high")); }

static inline RigResult claim_spare(unsigned size) {
    rig_poke16(rig, "qp_heap_owner", rig_address(rig, "spare"));
    rig_poke16(rig, "qp_heap_size", (uint16_t)size);
    return call("qp_heap_claim", 0, 0);
}

static inline RigResult release_spare(void) {
    rig_poke16(rig, "qp_heap_owner", rig_address(rig, "spare"));
    return call("qp_heap_release", 0, 0);
}

/* Whether two spans of the 256-pixel world share a pixel, found by trying each one. */
static inline bool spans_meet(unsigned a, unsigned a_size, unsigned b, unsigned b_size) {
    for (unsigned i = 0; i < a_size; i++)
        if ((uint8_t)(a + i - b) < b_size)
            return true;
    return false;
}

/* The same in the wide world. */
static inline bool wide_spans_meet(unsigned a, unsigned a_size, unsigned b, unsigned b_size) {
    for (unsigned i = 0; i < a_size; i++)
        if ((uint16_t)(a + i - b) < b_size)
            return true;
    return false;
}

#endif
