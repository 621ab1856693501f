/* Suzy's registers. */
#include "sim/boards/lynx/suzy/state.h"

#include "sim/tables.h"

#include <glib.h>

enum {
    MATH_PAGE = 0x40,
    SPRCTL0 = 0x80,
    SPRCTL1 = 0x81,
    SPRCOLL = 0x82,
    SUZYHREV = 0x88,
    SUZYBUSEN = 0x90,
    SPRGO = 0x91,
};

enum { READ_TICKS = 9 };

enum { GO_START = 0x01, GO_EVERON = 0x04 };

/* SPRSYS, as read. Three more bits read back as written. */
enum {
    STATUS_DRAWING = 0x01,
    STATUS_UNSAFE = 0x04,
    STATUS_CARRY = 0x20,
    STATUS_WARNING = 0x40,
    STATUS_COMPUTING = 0x80,
};

Suzy *suzy_new(uint8_t *memory, BlockHandler *handler, void *context) {
    Suzy *suzy = dense_table_new(sizeof *suzy);
    suzy->memory = memory;
    suzy->handler = handler;
    suzy->context = context;
    suzy->system = SYS_LEFT_HAND;
    return suzy;
}

void suzy_watch_pixels(Suzy *suzy, PixelWatcher watcher) { suzy->watcher = watcher; }

void suzy_free(Suzy *suzy) { dense_table_free(suzy, sizeof *suzy); }

/* The rows that she keeps only save time. */
void suzy_transfer(Suzy *suzy, Transfer *transfer) {
    TRANSFER_MEMBERS(transfer, suzy, words, rows_built);
}

/* WORD_COUNT or more if the offset is not in a word. */
static unsigned word_number(uint8_t offset) { return (offset & ~(unsigned)MATH_PAGE) / 2; }

/* A read sees the math unit as it is at the end of its cycle. */
static uint64_t computing_until(const Suzy *suzy) {
    return MAX(suzy->math.busy_until, READ_TICKS) - READ_TICKS;
}

static uint8_t read_status(const Suzy *suzy, uint64_t now) {
    return (uint8_t)((suzy->system & (SYS_STOP | SYS_LEFT_HAND | SYS_VERTICAL_STRETCH)) |
                     (suzy->engine.stage != STAGE_IDLE ? STATUS_DRAWING : 0) |
                     (suzy->unsafe ? STATUS_UNSAFE : 0) | (suzy->math.carry ? STATUS_CARRY : 0) |
                     (suzy->math.warning ? STATUS_WARNING : 0) |
                     (now < computing_until(suzy) ? STATUS_COMPUTING : 0));
}

uint8_t suzy_read(const Suzy *suzy, uint8_t offset, uint64_t now) {
    if (word_number(offset) < WORD_COUNT)
        return (uint8_t)(suzy->words[word_number(offset)] >> offset % 2 * 8);
    if (offset == SUZY_SPRSYS)
        return read_status(suzy, now);
    return offset == SUZYHREV ? 1 : 0xFF;
}

bool suzy_is_idle(const Suzy *suzy) { return suzy->engine.stage == STAGE_IDLE; }

uint64_t suzy_steady_until(const Suzy *suzy, uint8_t offset, uint64_t now) {
    return offset == SUZY_SPRSYS && now < computing_until(suzy) ? computing_until(suzy)
                                                                : UINT64_MAX;
}

/* Writing a low byte clears the high one. */
static void write_word(Suzy *suzy, uint8_t offset, uint8_t value, uint64_t now) {
    uint16_t *word = &suzy->words[word_number(offset)];
    *word = (uint16_t)(offset % 2 ? (*word & 0xFF) | value << 8 : value);
    if (!suzy_is_idle(suzy))
        suzy->unsafe = true;
    if (math_heeds(offset))
        math_written(suzy, offset, now);
}

/* The start bit is a level: setting it again changes nothing, and clearing it drops the list. */
static void write_go(Suzy *suzy, uint8_t value) {
    Engine *engine = &suzy->engine;
    suzy->system &= (uint8_t)~SYS_STOP;
    engine->everon = value & GO_EVERON;
    if (!(value & GO_START)) {
        engine->stage = STAGE_IDLE;
    } else if (engine->stage == STAGE_IDLE) {
        engine->stage = STAGE_WAKING;
        engine->credit = engine->block_credit = 0;
        engine->has_block = false;
    }
}

void suzy_write(Suzy *suzy, uint8_t offset, uint8_t value, uint64_t now) {
    switch (offset) {
    case SPRCTL0:
        suzy->engine.control0 = value;
        break;
    case SPRCTL1:
        suzy->engine.control1 = value;
        break;
    case SPRCOLL:
        suzy->engine.collision = value;
        break;
    case SUZYBUSEN:
        suzy->bus_allowed = value & 1;
        break;
    case SPRGO:
        write_go(suzy, value);
        break;
    case SUZY_SPRSYS:
        suzy->system = value;
        if (value & SYS_CLEAR_UNSAFE)
            suzy->unsafe = false;
        break;
    default:
        if (word_number(offset) < WORD_COUNT)
            write_word(suzy, offset, value, now);
    }
}

bool suzy_left_handed(const Suzy *suzy) { return suzy->system & SYS_LEFT_HAND; }

bool suzy_wants_bus(const Suzy *suzy) {
    return suzy->bus_allowed && suzy->engine.stage != STAGE_IDLE;
}
