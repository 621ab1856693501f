/* The sprite engine: the list of control blocks, and the quadrants of each sprite. */
#include "sim/boards/lynx/suzy/engine.h"

/* A palette that starts here in a page loses its last two bytes. */
enum { PALETTE_BYTES = 8, PALETTE_BUG_OFFSET = 0xFA };

static inline void start_quadrant(Suzy *suzy, unsigned quadrant) {
    Engine *engine = &suzy->engine;
    engine->quadrant = (uint8_t)quadrant;
    engine->rows = 0;
    suzy->words[VSIZACUM] = quadrant & QUADRANT_UP ? 0 : suzy->words[VSIZOFF];
    suzy->words[SPRVPOS] = (uint16_t)(suzy->words[VPOSSTRT] +
                                      quadrant_shift(engine, QUADRANT_UP) * vertical_step(engine));
}

/* Anticlockwise: down and right, up and right, up and left, down and left. */
static unsigned next_quadrant(unsigned quadrant) {
    static const uint8_t next[] = {QUADRANT_UP, 0, QUADRANT_UP | QUADRANT_LEFT, QUADRANT_LEFT};
    return next[quadrant];
}

/* Takes up to 8 bytes of the control block, the first in the low bits. */
static inline uint64_t fetch_block(Suzy *suzy, unsigned size) {
    uint16_t address = suzy->words[TMPADR];
    suzy->words[TMPADR] = (uint16_t)(address + size);
    uint8_t copy[CHUNK_BYTES];
    return GUINT64_FROM_LE(chunk_load(unwrap(suzy, address, sizeof copy, copy)));
}

static inline void fetch_words(Suzy *suzy, Word first, unsigned count) {
    uint64_t bytes = fetch_block(suzy, 2 * count);
    for (unsigned i = 0; i < count; i++)
        suzy->words[first + i] = (uint16_t)(bytes >> 16 * i);
}

static void fetch_palette(Suzy *suzy) {
    uint64_t lost = (uint8_t)suzy->words[TMPADR] == PALETTE_BUG_OFFSET ? UINT64_MAX << 48 : 0;
    uint64_t pens = chunk_swap_nibbles(fetch_block(suzy, PALETTE_BYTES));
    suzy->engine.palette = (suzy->engine.palette & lost) | (pens & ~lost);
}

/* Returns the work done, as do the next two. */
static unsigned start_sprite(Suzy *suzy) {
    Engine *engine = &suzy->engine;
    unsigned work = WORK_SPRITE;
    fetch_words(suzy, SPRDLINE, 3);
    if (reload_level(engine) >= RELOAD_SIZE) {
        fetch_words(suzy, SPRHSIZ, reload_level(engine) + 1);
        work += WORK_WORD * (reload_level(engine) + 1);
    }
    if (!(engine->control1 & CONTROL1_KEEP_PALETTE)) {
        fetch_palette(suzy);
        work += WORK_PALETTE;
    }
    suzy->words[TILTACUM] = 0;
    engine->highest = 0;
    engine->seen = 0;
    engine->stage = STAGE_LINES;
    start_quadrant(suzy, engine->control1 & CONTROL1_START);
    return work;
}

static unsigned next_block(Suzy *suzy) {
    Engine *engine = &suzy->engine;
    if (suzy->words[SCBNEXT] >> 8 == 0 || suzy->system & SYS_STOP) {
        engine->stage = STAGE_ENDING;
        return WORK_LIST;
    }
    suzy->words[TMPADR] = suzy->words[SCBADR] = suzy->words[SCBNEXT];
    uint64_t header = fetch_block(suzy, 5);
    engine->control0 = (uint8_t)header;
    engine->control1 = (uint8_t)(header >> 8);
    engine->collision = (uint8_t)(header >> 16);
    suzy->words[SCBNEXT] = (uint16_t)(header >> 24);
    return WORK_HEADER + (engine->control1 & CONTROL1_SKIP ? 0 : start_sprite(suzy));
}

static unsigned end_quadrant(Suzy *suzy) {
    Engine *engine = &suzy->engine;
    if (suzy->words[SPRDOFF] == RECORD_END_QUADRANT) {
        start_quadrant(suzy, next_quadrant(engine->quadrant));
        return WORK_QUADRANT;
    }
    uint8_t *depository = &suzy->memory[(uint16_t)(suzy->words[SCBADR] + suzy->words[COLLOFF])];
    if (collides(suzy) && (engine->control0 & MODE_TYPE) != TYPE_BACKGROUND)
        *depository = (uint8_t)engine->highest;
    if (engine->everon)
        *depository = (uint8_t)((*depository & ~DEPOSITORY_NEVER_ON) |
                                (engine->seen ? 0 : DEPOSITORY_NEVER_ON));
    engine->stage = STAGE_BLOCK;
    return 0;
}

G_GNUC_NO_INLINE uint64_t suzy_draw(Suzy *suzy, uint64_t ticks, bool display) {
    Engine *engine = &suzy->engine;
    if (!suzy_wants_bus(suzy))
        return 0;
    ticks = MIN(ticks, INT64_MAX / PARTS_PER_TICK);
    Pace pace = timing_pace(display);
    int64_t credit = engine->credit + (int64_t)ticks * PARTS_PER_TICK;
    while (credit > 0 && engine->stage != STAGE_ENDING) {
        if (engine->stage == STAGE_BLOCK)
            credit -= next_block(suzy) * pace.on_bus;
        else if (quadrant_draw(suzy, pace, &credit))
            credit -= end_quadrant(suzy) * pace.on_bus;
    }
    engine->credit = credit;
    if (engine->stage != STAGE_ENDING || credit < 0)
        return ticks;
    engine->stage = STAGE_IDLE;
    return ticks - (uint64_t)credit / PARTS_PER_TICK;
}
