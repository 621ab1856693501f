/* The sprite engine: the list of control blocks, and the quadrants of each sprite. */
#include "sim/boards/lynx/suzy/engine.h"

/* A palette that starts here in a page loses its last two bytes. */
enum { PALETTE_BUG_OFFSET = 0xFA };

enum { NEXT_WORDS = 1, PLACE_WORDS = 3 };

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

static uint32_t hash_look(const Suzy *suzy) {
    const uint16_t *words = suzy->words;
    const Engine *engine = &suzy->engine;
    uint64_t place = (uint16_t)(words[HPOSSTRT] - words[HOFF]) |
                     (uint64_t)(uint16_t)(words[VPOSSTRT] - words[VOFF]) << 16 |
                     (uint64_t)words[SPRDLINE] << 32 | (uint64_t)words[VIDBAS] << 48;
    uint64_t form = words[SPRHSIZ] | (uint64_t)words[SPRVSIZ] << 16 |
                    (uint64_t)engine->control0 << 32 | (uint64_t)engine->control1 << 40;
    if (reload_level(engine) >= RELOAD_STRETCH)
        form = hash_stir(form) ^ (words[STRETCH] | (uint64_t)words[TILT] << 16);
    return (uint32_t)(hash_stir(hash_stir(hash_stir(place) ^ form) ^ engine->palette) >> 32);
}

static Work start_sprite(Suzy *suzy) {
    Engine *engine = &suzy->engine;
    unsigned size_words = reload_level(engine) >= RELOAD_SIZE ? reload_level(engine) + 1 : 0;
    bool palette = !(engine->control1 & CONTROL1_KEEP_PALETTE);
    fetch_words(suzy, SPRDLINE, PLACE_WORDS);
    if (size_words)
        fetch_words(suzy, SPRHSIZ, size_words);
    if (palette)
        fetch_palette(suzy);
    engine->block.look = hash_look(suzy);
    suzy->words[TILTACUM] = 0;
    engine->highest = 0;
    engine->stage = STAGE_LINES;
    start_quadrant(suzy, engine->control1 & CONTROL1_START);
    return timing_block(suzy->words[SCBADR], NEXT_WORDS + PLACE_WORDS + size_words, false, palette);
}

static void report_block(Suzy *suzy, int64_t credit) {
    Engine *engine = &suzy->engine;
    if (!engine->has_block)
        return;
    engine->block.ticks = (uint64_t)(engine->block_credit - credit);
    engine->block.off_screen = !engine->tally && !engine->block.skipped;
    engine->block.pixels = engine->tally % ROW_SEEN;
    suzy->handler(suzy->context, &engine->block);
    engine->block_credit = credit;
    engine->has_block = false;
}

static Work next_block(Suzy *suzy, int64_t credit) {
    Engine *engine = &suzy->engine;
    if (suzy->words[SCBNEXT] >> 8 == 0 || suzy->system & SYS_STOP) {
        engine->stage = STAGE_ENDING;
        return WORK_LIST_END;
    }
    report_block(suzy, credit);
    suzy->words[TMPADR] = suzy->words[SCBADR] = suzy->words[SCBNEXT];
    uint64_t header = fetch_block(suzy, 5);
    engine->control0 = (uint8_t)header;
    engine->control1 = (uint8_t)(header >> 8);
    engine->collision = (uint8_t)(header >> 16);
    suzy->words[SCBNEXT] = (uint16_t)(header >> 24);
    engine->block = (DrawnBlock){suzy->words[SCBADR], .skipped = engine->control1 & CONTROL1_SKIP};
    engine->has_block = true;
    engine->tally = 0;
    return engine->block.skipped ? timing_block(suzy->words[SCBADR], NEXT_WORDS, true, false)
                                 : start_sprite(suzy);
}

static Work end_quadrant(Suzy *suzy) {
    Engine *engine = &suzy->engine;
    if (suzy->words[SPRDOFF] == RECORD_END_QUADRANT) {
        start_quadrant(suzy, next_quadrant(engine->quadrant));
        return WORK_QUADRANT_END;
    }
    uint8_t *depository = &suzy->memory[(uint16_t)(suzy->words[SCBADR] + suzy->words[COLLOFF])];
    if (collides(suzy) && (engine->control0 & MODE_TYPE) != TYPE_BACKGROUND)
        *depository = (uint8_t)engine->highest;
    if (engine->everon)
        *depository = (uint8_t)((*depository & ~DEPOSITORY_NEVER_ON) |
                                (engine->tally ? 0 : DEPOSITORY_NEVER_ON));
    engine->stage = STAGE_BLOCK;
    return suzy->words[SCBNEXT] >> 8 ? WORK_SPRITE_END : WORK_LAST_SPRITE_END;
}

/* Her clock has half the machine's rate, and she starts on an even tick. */
G_GNUC_NO_INLINE uint32_t suzy_draw(Suzy *suzy, BusWindow window, uint64_t now) {
    Engine *engine = &suzy->engine;
    if (!suzy_wants_bus(suzy) || !window.ticks)
        return 0;
    int64_t credit = sharing_open(suzy, window);
    if (engine->stage == STAGE_WAKING) {
        Work waking = timing_lengthen((Work){0}, WAKING_TICKS - EARLY_TICKS - now % 2);
        credit = sharing_pay(suzy, credit, waking);
        engine->stage = STAGE_BLOCK;
    }
    while (credit > 0 && engine->stage != STAGE_ENDING) {
        if (engine->stage == STAGE_BLOCK)
            credit = sharing_pay(suzy, credit, next_block(suzy, credit));
        else if (quadrant_draw(suzy, &credit))
            credit = sharing_pay(suzy, credit, end_quadrant(suzy));
    }
    engine->credit = credit;
    if (engine->stage != STAGE_ENDING || credit < 0)
        return window.ticks;
    report_block(suzy, credit);
    engine->stage = STAGE_IDLE;
    return window.ticks - (uint32_t)credit;
}
