/* Suzy and her memory with no CPU, and a way to describe sprites. */
#ifndef QPROF_TESTS_EASEL_H
#define QPROF_TESTS_EASEL_H

#include "sim/boards/lynx/suzy/suzy.h"

#include <glib.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

/* Registers, as offsets from $FC00. */
enum {
    HOFF = 0x04,
    VOFF = 0x06,
    VIDBAS = 0x08,
    COLLBAS = 0x0A,
    SCBNEXT = 0x10,
    COLLOFF = 0x24,
    HSIZOFF = 0x28,
    VSIZOFF = 0x2A,
    SUZYBUSEN = 0x90,
    SPRGO = 0x91,
    SPRSYS = 0x92,
};

enum { BACKGROUND, BACKNONCOLL, BSHADOW, BOUNDARY, NORMAL, NONCOLL, XOR, SHADOW };
enum { VFLIP = 0x10, HFLIP = 0x20, BPP1 = 0, BPP2 = 0x40, BPP3 = 0x80, BPP4 = 0xC0 };
enum { LEFT = 1, UP = 2, SKIP = 4, KEEP_PALETTE = 8, LITERAL = 0x80 };
enum { SIZED = 0x10, STRETCHED = 0x20, TILTED = 0x30 };
enum { STOP = 0x02, VSTRETCH = 0x10, NO_COLLIDE = 0x20 };
enum { GO = 1, EVERON = 4 };

/* Where things are unless a test moves them. */
enum { BLOCK = 0x1000, DEPOSITORY = 0x20, DATA = 0x2000, VIDEO = 0x8000, COLLISIONS = 0xA000 };

typedef struct {
    Suzy *suzy;
    uint8_t memory[0x10000];
    bool display;        /* whether Mikey makes video bursts, or only refreshes */
    uint64_t ticks, now; /* Suzy's own so far, and the real ones */
    GArray *blocks;      /* of DrawnBlock */
} Easel;

typedef struct {
    uint8_t control0, control1, collision;
    uint16_t next, data;
    int x, y, width, height, stretch, tilt;
    const char *palette; /* 8 bytes; NULL gives each index its own pen */
} Sprite;

static inline void set_word(Suzy *suzy, uint8_t offset, unsigned value) {
    suzy_write(suzy, offset, (uint8_t)value, 0);
    suzy_write(suzy, offset + 1, (uint8_t)(value >> 8), 0);
}

static inline void keep_block(void *context, const DrawnBlock *block) {
    g_array_append_vals(context, block, 1);
}

static inline Easel *easel_new(void) {
    Easel *easel = g_new0(Easel, 1);
    easel->blocks = g_array_new(false, false, sizeof(DrawnBlock));
    easel->suzy = suzy_new(easel->memory, keep_block, easel->blocks);
    suzy_write(easel->suzy, SPRSYS, 0, 0);
    set_word(easel->suzy, VIDBAS, VIDEO);
    set_word(easel->suzy, COLLBAS, COLLISIONS);
    set_word(easel->suzy, COLLOFF, DEPOSITORY);
    suzy_write(easel->suzy, SUZYBUSEN, 1, 0);
    return easel;
}

static inline void easel_free(Easel *easel) {
    suzy_free(easel->suzy);
    g_array_unref(easel->blocks);
    g_free(easel);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Easel, easel_free)

static inline void put_sprite(Easel *easel, uint16_t address, Sprite sprite) {
    const int words[] = {sprite.next,  sprite.data,   sprite.x,       sprite.y,
                         sprite.width, sprite.height, sprite.stretch, sprite.tilt};
    const char *palette = sprite.palette ? sprite.palette : "\x01\x23\x45\x67\x89\xAB\xCD\xEF";
    int reload = sprite.control1 >> 4 & 3;
    easel->memory[address++] = sprite.control0;
    easel->memory[address++] = sprite.control1;
    easel->memory[address++] = sprite.collision;
    for (int i = 0; i < 2 * (reload ? 5 + reload : 4); i++)
        easel->memory[address++] = (uint8_t)(words[i / 2] >> i % 2 * 8);
    for (int i = 0; i < 8; i++)
        easel->memory[address++] = (uint8_t)palette[i];
}

/* Puts a string literal at DATA. Its final zero ends the sprite. */
#define PUT_DATA(easel, bytes) memcpy((easel)->memory + DATA, bytes, sizeof(bytes))

static inline void start(Easel *easel, uint16_t block, uint8_t go) {
    set_word(easel->suzy, SCBNEXT, block);
    suzy_write(easel->suzy, SPRGO, go, 0);
}

/* In Suzy's own ticks: a line of 159 us less its ten bursts, and the time between refreshes. */
enum {
    LINE_FREE_TICKS = 2544 - 10 * 28,
    BURST_FREE_TICKS = 192 - 28,
    REFRESH_FREE_TICKS = 256 - 4
};

/* For how long Mikey asks for the bus at one of Suzy's own ticks. */
static inline unsigned request_at(bool display, uint64_t tick) {
    if (!display)
        return tick % REFRESH_FREE_TICKS == 101 ? 4 : 0;
    int since_first = (int)(tick % LINE_FREE_TICKS) - 619;
    return since_first >= 0 && since_first % BURST_FREE_TICKS == 0 &&
                   since_first < 10 * BURST_FREE_TICKS
               ? 28
               : 0;
}

/* Gives Suzy the bus for up to `ticks` of her own, and returns those that she used. */
static inline uint64_t give(Easel *easel, uint64_t ticks) {
    enum { MOST = 1 << 14, REAL_TICKS = 2 * MOST };
    static StallTable tables[2];
    StallTable *table = &tables[easel->display];
    if (!table->stalls) {
        stall_table_init(table, REAL_TICKS);
        stall_table_clear(table);
        for (unsigned tick = 0, stolen = 0; tick + stolen + 28 < REAL_TICKS;
             stolen += request_at(easel->display, tick++))
            if (request_at(easel->display, tick))
                stall_table_add(table, tick + stolen, request_at(easel->display, tick));
        stall_table_fill(table, REAL_TICKS);
    }
    uint64_t start = easel->ticks;
    while (easel->ticks - start < ticks && suzy_wants_bus(easel->suzy)) {
        size_t phase = easel->ticks % (easel->display ? LINE_FREE_TICKS : REFRESH_FREE_TICKS);
        BusWindow window = {table, phase, MIN(ticks - (easel->ticks - start), MOST)};
        uint32_t used = suzy_draw(easel->suzy, window, easel->now);
        easel->ticks += used;
        easel->now += window_length(window, used);
    }
    return easel->ticks - start;
}

/* Returns the real ticks that the rest of the list takes. */
static inline uint64_t finish(Easel *easel) {
    uint64_t start = easel->now;
    give(easel, 1000000);
    assert_false(suzy_wants_bus(easel->suzy));
    return easel->now - start;
}

/* Draws the data at DATA. */
static inline uint64_t draw(Easel *easel, Sprite sprite) {
    sprite.data = DATA;
    put_sprite(easel, BLOCK, sprite);
    start(easel, BLOCK, GO);
    return finish(easel);
}

static inline unsigned get_nibble(const uint8_t *memory, unsigned base, int x, int y) {
    return memory[(uint16_t)(base + y * 80 + x / 2)] >> (x % 2 ? 0 : 4) & 15;
}

#endif
