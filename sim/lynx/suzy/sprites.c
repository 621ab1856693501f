/* The sprite engine: control blocks, quadrants, and where each row goes. */
#include "sim/cpu/cpu.h"
#include "sim/lynx/suzy/paint.h"
#include "sim/lynx/suzy/state.h"
#include "sim/lynx/suzy/timing.h"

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

/* A palette that starts here in a page loses its last two bytes. */
enum { PALETTE_BYTES = 8, PALETTE_BUG_OFFSET = 0xFA };

enum { RECORD_END_SPRITE, RECORD_END_QUADRANT };

static unsigned reload_level(const Engine *engine) { return engine->control1 >> 4 & 3; }

static bool collides(const Suzy *suzy) {
    unsigned type = suzy->engine.control0 & MODE_TYPE;
    return type != TYPE_BACKGROUND_NO_COLLISION && type != TYPE_NO_COLLISION &&
           !(suzy->engine.collision & COLLISION_OFF) && !(suzy->system & SYS_NO_COLLISIONS);
}

/* A quadrant that heads away from the first on an axis starts one pixel along it. */
static int quadrant_shift(const Engine *engine, unsigned axis) {
    return (engine->quadrant ^ engine->control1) & axis ? 1 : 0;
}

static bool heads_left(const Engine *engine) {
    return !(engine->quadrant & QUADRANT_LEFT) != !(engine->control0 & CONTROL0_FLIP_LEFT);
}

static int vertical_step(const Engine *engine) {
    return !(engine->quadrant & QUADRANT_UP) != !(engine->control0 & CONTROL0_FLIP_UP) ? -1 : 1;
}

static void start_quadrant(Suzy *suzy, unsigned quadrant) {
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

/* Suzy's addresses wrap at 64 KiB. Returns `size` bytes in one piece, copied if they must be. */
static inline uint8_t *unwrap(const Suzy *suzy, uint16_t address, unsigned size, uint8_t *copy) {
    if (G_LIKELY(address + size <= MEMORY_SIZE))
        return suzy->memory + address;
    for (unsigned i = 0; i < size; i++)
        copy[i] = suzy->memory[(uint16_t)(address + i)];
    return copy;
}

/* Takes up to 8 bytes of the control block, the first in the low bits. */
static inline uint64_t fetch(Suzy *suzy, unsigned size) {
    uint16_t address = suzy->words[TMPADR];
    suzy->words[TMPADR] = (uint16_t)(address + size);
    uint8_t copy[CHUNK_BYTES];
    return GUINT64_FROM_LE(chunk_load(unwrap(suzy, address, sizeof copy, copy)));
}

static inline void fetch_words(Suzy *suzy, Word first, unsigned count) {
    uint64_t bytes = fetch(suzy, 2 * count);
    for (unsigned i = 0; i < count; i++)
        suzy->words[first + i] = (uint16_t)(bytes >> 16 * i);
}

static void fetch_palette(Suzy *suzy) {
    uint64_t lost = (uint8_t)suzy->words[TMPADR] == PALETTE_BUG_OFFSET ? UINT64_MAX << 48 : 0;
    uint64_t pens = chunk_swap_nibbles(fetch(suzy, PALETTE_BYTES));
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
    engine->seen = false;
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
    uint64_t header = fetch(suzy, 5);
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

/* Where rows go, from left to right. Only stretch and tilt change this within a quadrant. */
typedef struct {
    RowStyle style;
    unsigned room; /* pixels up to the far edge; 0 if the row starts beyond it */
    int offset;    /* of the first chunk, within a row of the buffer */
    int stride;    /* from one chunk to the next */
    unsigned slot; /* with a record's address, picks one of the kept rows */
} Placement;

static RowStyle quadrant_style(const Suzy *suzy) {
    const Engine *engine = &suzy->engine;
    return (RowStyle){
        .palette = engine->palette,
        .phase = engine->quadrant & QUADRANT_LEFT ? 0 : suzy->words[HSIZOFF],
        .mode = (uint8_t)((engine->control0 & (MODE_TYPE | MODE_DEPTH)) |
                          (engine->control1 & CONTROL1_LITERAL ? MODE_LITERAL : 0) |
                          (collides(suzy) ? MODE_COLLIDES : 0) |
                          (heads_left(engine) ? MODE_LEFTWARD : 0)),
    };
}

/* Chunks start on a byte, or for a sprite that collides on one of the screen's groups of 8. */
static inline Placement place(const Suzy *suzy, RowStyle style) {
    bool leftward = style.mode & MODE_LEFTWARD;
    int x = (int16_t)(suzy->words[HPOSSTRT] - suzy->words[HOFF]);
    int along = (leftward ? ROW_PIXELS - 1 - x : x) + quadrant_shift(&suzy->engine, QUADRANT_LEFT);
    int first = MAX(along, 0);
    style.size = suzy->words[SPRHSIZ];
    style.hidden = (uint16_t)(first - along);
    style.lead = (uint8_t)(first & (style.mode & MODE_COLLIDES ? 7 : 1));
    int bytes = (first - style.lead) / 2;
    uint64_t mix = style.palette + (style.size | (uint64_t)style.hidden << 16 |
                                    (uint64_t)style.mode << 32 | (uint64_t)style.lead << 40);
    return (Placement){
        .style = style,
        .room = (unsigned)MAX(ROW_PIXELS - first, 0),
        .offset = leftward ? ROW_BYTES - CHUNK_BYTES - bytes : bytes,
        .stride = leftward ? -CHUNK_BYTES : CHUNK_BYTES,
        .slot = (unsigned)(mix * UINT64_C(0x9E3779B97F4A7C15) >> 52),
    };
}

/* Applies the stretch and tilt of some rows. */
static inline void transform(Suzy *suzy, unsigned rows) {
    uint16_t *words = suzy->words;
    words[SPRHSIZ] = (uint16_t)(words[SPRHSIZ] + rows * words[STRETCH]);
    if (suzy->system & SYS_VERTICAL_STRETCH)
        words[SPRVSIZ] = (uint16_t)(words[SPRVSIZ] + rows * words[STRETCH]);
    if (reload_level(&suzy->engine) == RELOAD_TILT) {
        unsigned sum = words[TILTACUM] + rows * (unsigned)(int16_t)words[TILT];
        words[HPOSSTRT] = (uint16_t)(words[HPOSSTRT] + (sum >> 8));
        words[TILTACUM] = sum & 0xFF;
    }
}

static inline const Row *find_row(Suzy *suzy, const Placement *placement) {
    uint16_t address = suzy->engine.record;
    uint8_t copy[RECORD_REACH];
    const uint8_t *record = unwrap(suzy, address, sizeof copy, copy);
    /* The record's length may have been overwritten since its first row. */
    if (G_UNLIKELY(record[0] <= RECORD_END_QUADRANT))
        return NULL;
    Row *row = &suzy->rows[(placement->slot + address / 2U) % KEPT_ROWS];
    if (!row_matches(row, placement->style, placement->room, record))
        row_build(row, placement->style, placement->room, record);
    return row;
}

/* Chunks reach a little way beyond the pixels that they change. */
enum { MARGIN = CHUNK_BYTES, BUFFER_REACH = BUFFER_ROWS * ROW_BYTES + 2 * MARGIN };

static inline bool buffer_wraps(uint16_t base) {
    return (uint16_t)(base - MARGIN) > MEMORY_SIZE - BUFFER_REACH;
}

static inline bool buffer_meets(uint16_t base, uint16_t address, unsigned size) {
    return (uint16_t)(address + size - 1 - base) < BUFFER_ROWS * ROW_BYTES + size - 1;
}

/* Paints one row, through a copy, into buffers that run over the end of memory. */
static void paint_wrapped(Suzy *suzy, int offset, int stride, const Row *row, int y) {
    Engine *engine = &suzy->engine;
    for (Word base = VIDBAS; base <= (row->style.mode & MODE_COLLIDES ? COLLBAS : VIDBAS); base++) {
        uint8_t copy[ROW_BYTES + 2 * MARGIN];
        uint16_t address = (uint16_t)(suzy->words[base] + y * ROW_BYTES - MARGIN);
        uint8_t *bytes = unwrap(suzy, address, sizeof copy, copy);
        Target target = {bytes + MARGIN + offset, stride, 0, 1};
        if (base == VIDBAS)
            paint_video(target, row);
        else
            engine->highest = paint_collisions(target, row, engine->collision & COLLISION_NUMBER,
                                               engine->highest);
        for (unsigned i = 0; i < sizeof copy; i++)
            suzy->memory[(uint16_t)(address + i)] = bytes[i];
    }
}

static inline void paint(Suzy *suzy, const Placement *placement, const Row *row, int y, int step,
                         unsigned rows) {
    Engine *engine = &suzy->engine;
    uint8_t *start = suzy->memory + (y * ROW_BYTES + placement->offset + suzy->words[VIDBAS]);
    Target target = {start, placement->stride, step * ROW_BYTES, rows};
    paint_video(target, row);
    if (placement->style.mode & MODE_COLLIDES) {
        target.start += suzy->words[COLLBAS] - suzy->words[VIDBAS];
        engine->highest =
            paint_collisions(target, row, engine->collision & COLLISION_NUMBER, engine->highest);
    }
}

/* How many of the line's rows, from `y` on, can be painted together: all that start in time and
 * on the screen, unless painting one could change the next. */
static inline unsigned rows_together(const Suzy *suzy, const Row *row, int y, int step,
                                     int64_t cost, int64_t credit) {
    const uint16_t *words = suzy->words;
    uint16_t record = suzy->engine.record;
    if (buffer_meets(words[VIDBAS], record, RECORD_BYTES) ||
        (row->style.mode & MODE_COLLIDES &&
         (buffer_meets(words[COLLBAS], record, RECORD_BYTES) ||
          buffer_meets(words[COLLBAS], words[VIDBAS], BUFFER_ROWS * ROW_BYTES))))
        return 1;
    unsigned rows = MIN(suzy->engine.rows, (unsigned)(step > 0 ? BUFFER_ROWS - y : y + 1));
    return (rows - 1) * cost < credit ? rows : (unsigned)(MAX(credit - 1, 0) / cost + 1);
}

/* Fetches a record's length and scales it. False if the record is not a line. */
static inline bool next_line(Suzy *suzy) {
    uint16_t *words = suzy->words;
    uint8_t length = suzy->memory[words[SPRDLINE]];
    suzy->engine.record = words[PROCADR] = words[SPRDLINE];
    words[SPRDOFF] = length;
    words[SPRDLINE] = (uint16_t)(words[SPRDLINE] + MAX(length, 1));
    if (length <= RECORD_END_QUADRANT)
        return false;
    uint16_t sum = (uint16_t)(words[VSIZACUM] + words[SPRVSIZ]);
    suzy->engine.rows = sum >> 8;
    words[VSIZACUM] = sum & 0xFF;
    return true;
}

/* Draws until the quadrant ends or the credit runs out, and returns what is left of it. */
static int64_t draw_quadrant(Suzy *suzy, Pace pace, int64_t credit) {
    Engine *engine = &suzy->engine;
    unsigned level = reload_level(engine);
    int64_t per_row = WORK_ROW_OFF_BUS * (pace.off_bus - pace.on_bus) +
                      (level >= RELOAD_STRETCH ? WORK_STRETCH * pace.off_bus : 0) +
                      (level >= RELOAD_TILT ? WORK_TILT * pace.off_bus : 0);
    int step = vertical_step(engine);
    Placement placement = place(suzy, quadrant_style(suzy));
    bool changing = level >= RELOAD_STRETCH &&
                    (suzy->words[STRETCH] || (level == RELOAD_TILT && suzy->words[TILT]));
    bool wrapped = buffer_wraps(suzy->words[VIDBAS]) ||
                   (placement.style.mode & MODE_COLLIDES && buffer_wraps(suzy->words[COLLBAS]));
    while (credit > 0) {
        if (engine->rows == 0) {
            credit -= WORK_RECORD * pace.on_bus;
            if (!next_line(suzy))
                return credit - end_quadrant(suzy) * pace.on_bus;
            if (engine->rows == 0) {
                credit -= WORK_UNUSED_LINE * pace.off_bus;
                continue;
            }
        }
        int y = (int16_t)(suzy->words[SPRVPOS] - suzy->words[VOFF]);
        bool inside = y >= 0 && y < BUFFER_ROWS;
        const Row *row = inside && placement.room ? find_row(suzy, &placement) : NULL;
        unsigned rows = 1;
        if (row) {
            int64_t cost = row->work * pace.on_bus + per_row;
            engine->seen |= row->chunk_count != 0;
            if (G_UNLIKELY(wrapped))
                paint_wrapped(suzy, placement.offset, placement.stride, row, y);
            else if (engine->rows == 1 || changing)
                paint(suzy, &placement, row, y, 0, 1);
            else
                paint(suzy, &placement, row, y, step,
                      rows = rows_together(suzy, row, y, step, cost, credit));
            credit -= rows * cost;
        } else if (inside || (y < 0) == (step > 0)) {
            credit -= WORK_CLIPPED_ROW * pace.off_bus;
        } else {
            rows = engine->rows; /* those that have left the screen take no time */
        }
        engine->rows -= rows;
        suzy->words[SPRVPOS] = (uint16_t)(suzy->words[SPRVPOS] + (int)rows * step);
        if (changing) {
            transform(suzy, rows);
            placement = place(suzy, placement.style);
        }
    }
    return credit;
}

uint64_t suzy_draw(Suzy *suzy, uint64_t ticks, bool display) {
    Engine *engine = &suzy->engine;
    if (!suzy_wants_bus(suzy))
        return 0;
    ticks = MIN(ticks, INT64_MAX / PARTS_PER_TICK);
    Pace pace = timing_pace(display);
    int64_t credit = engine->credit + (int64_t)ticks * PARTS_PER_TICK;
    while (credit > 0 && engine->stage != STAGE_ENDING) {
        if (engine->stage == STAGE_BLOCK)
            credit -= next_block(suzy) * pace.on_bus;
        else
            credit = draw_quadrant(suzy, pace, credit);
    }
    engine->credit = credit;
    if (engine->stage != STAGE_ENDING || credit < 0)
        return ticks;
    engine->stage = STAGE_IDLE;
    return ticks - (uint64_t)credit / PARTS_PER_TICK;
}
