/* What the parts of the sprite engine share. */
#ifndef QPROF_SUZY_ENGINE_H
#define QPROF_SUZY_ENGINE_H

#include "sim/boards/lynx/suzy/sharing.h"
#include "sim/cpu/cpu.h"

#include <glib.h>

enum { CONTROL0_FLIP_UP = 0x10, CONTROL0_FLIP_LEFT = 0x20 };

enum {
    CONTROL1_START = 0x03, /* the first quadrant */
    CONTROL1_SKIP = 0x04,
    CONTROL1_KEEP_PALETTE = 0x08,
    CONTROL1_LITERAL = 0x80,
};

/* What a control block reloads. Each level includes those before it. */
enum { RELOAD_SIZE = 1, RELOAD_STRETCH, RELOAD_TILT };

enum { COLLISION_NUMBER = 0x0F, COLLISION_OFF = 0x20, DEPOSITORY_NEVER_ON = 0x80 };

/* A quadrant is named as SPRCTL1 names the first. */
enum { QUADRANT_LEFT = 1, QUADRANT_UP = 2 };

enum { RECORD_END_SPRITE, RECORD_END_QUADRANT };

static inline unsigned reload_level(const Engine *engine) { return engine->control1 >> 4 & 3; }

static inline bool collides(const Suzy *suzy) {
    unsigned type = suzy->engine.control0 & MODE_TYPE;
    return type != TYPE_BACKGROUND_NO_COLLISION && type != TYPE_NO_COLLISION &&
           !(suzy->engine.collision & COLLISION_OFF) && !(suzy->system & SYS_NO_COLLISIONS);
}

/* A quadrant that heads away from the first on an axis starts one pixel along it. */
static inline int quadrant_shift(const Engine *engine, unsigned axis) {
    return (engine->quadrant ^ engine->control1) & axis ? 1 : 0;
}

static inline bool heads_left(const Engine *engine) {
    return !(engine->quadrant & QUADRANT_LEFT) != !(engine->control0 & CONTROL0_FLIP_LEFT);
}

static inline int vertical_step(const Engine *engine) {
    return !(engine->quadrant & QUADRANT_UP) != !(engine->control0 & CONTROL0_FLIP_UP) ? -1 : 1;
}

/* Makes the high bits depend on all. */
static inline uint64_t hash_stir(uint64_t bits) {
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    return (bits ^ bits >> 32) * golden_ratio;
}

/* Suzy's addresses wrap at 64 KiB. Returns `size` bytes in one piece, copied if they must be. */
static inline uint8_t *unwrap(const Suzy *suzy, uint16_t address, unsigned size, uint8_t *copy) {
    if (G_LIKELY(address + size <= MEMORY_SIZE))
        return suzy->memory + address;
    for (unsigned i = 0; i < size; i++)
        copy[i] = suzy->memory[(uint16_t)(address + i)];
    return copy;
}

/* Draws while there is credit, and takes the cost from it. True if the quadrant has ended; SPRDOFF
 * then holds the record that ended it. */
bool quadrant_draw(Suzy *suzy, int64_t *credit);

#endif
