/* Draws the lines of one quadrant: where each row goes, and what it costs. */
#include "sim/boards/lynx/suzy/engine.h"
#include "sim/boards/lynx/suzy/paint.h"

/* The loop is compiled twice, so that ordinary sprites do not pay for the others. */
#define SPECIALISED static inline __attribute__((always_inline))

/* Chunks reach a little way beyond the pixels that they change. */
enum { MARGIN = CHUNK_BYTES, BUFFER_BYTES = BUFFER_ROWS * ROW_BYTES };

/* Where rows go, from left to right. Only stretch and tilt change this within a quadrant. */
typedef struct {
    RowStyle style;
    uint64_t shape; /* of that style */
    unsigned room;  /* pixels up to the far edge; 0 if the row starts beyond it */
    int offset;     /* of the first chunk, within a row of the buffer */
    int stride;     /* from one chunk to the next */
    unsigned slot;  /* with a record's address, picks one of the kept rows */
} Placement;

/* A copy of the busiest registers, which stores to the Lynx's memory cannot alias. */
typedef struct {
    uint16_t record, next_record, sum;
    int16_t y;
    unsigned rows;
    int64_t credit;
} RowCursor;

static inline RowStyle quadrant_style(const Suzy *suzy) {
    const Engine *engine = &suzy->engine;
    return (RowStyle){
        .palette = engine->palette,
        .size = suzy->words[SPRHSIZ],
        .phase = engine->quadrant & QUADRANT_LEFT ? 0 : suzy->words[HSIZOFF],
        .mode = (uint8_t)((engine->control0 & (MODE_TYPE | MODE_DEPTH)) |
                          (engine->control1 & CONTROL1_LITERAL ? MODE_LITERAL : 0) |
                          (collides(suzy) ? MODE_COLLIDES : 0) |
                          (heads_left(engine) ? MODE_LEFTWARD : 0)),
    };
}

static inline unsigned hash(RowStyle style) {
    return (unsigned)(hash_stir(hash_stir(row_style_shape(style)) ^ style.palette) >>
                      (64 - KEPT_ROW_BITS));
}

/* Chunks start on a byte, or for a sprite that collides on one of the screen's groups of 8. */
SPECIALISED Placement place(const Suzy *suzy, RowStyle style) {
    bool leftward = style.mode & MODE_LEFTWARD;
    int x = (int16_t)(suzy->words[HPOSSTRT] - suzy->words[HOFF]);
    int along = (leftward ? ROW_PIXELS - 1 - x : x) + quadrant_shift(&suzy->engine, QUADRANT_LEFT);
    int first = MAX(along, 0);
    style.hidden = (uint16_t)(first - along);
    style.lead = (uint8_t)(first & (style.mode & MODE_COLLIDES ? 7 : 1));
    int bytes = (first - style.lead) >> 1;
    return (Placement){
        .style = style,
        .shape = row_style_shape(style),
        .room = (unsigned)MAX(ROW_PIXELS - first, 0),
        .offset = leftward ? ROW_BYTES - CHUNK_BYTES - bytes : bytes,
        .stride = leftward ? -CHUNK_BYTES : CHUNK_BYTES,
        .slot = hash(style),
    };
}

/* Polygons are made by stretching a line of one pixel. Only its width in whole pixels matters, so
 * rounding the size lets many more rows be found among those kept. */
SPECIALISED RowStyle resize(const Suzy *suzy, RowStyle style, uint16_t record) {
    style.size = suzy->words[SPRHSIZ];
    if (suzy->memory[record] == 2 && !(~style.mode & (MODE_DEPTH | MODE_LITERAL))) {
        style.size = (style.size + style.phase) & 0xFF00;
        style.phase = 0;
    }
    return style;
}

/* Applies the stretch and tilt of some rows. */
SPECIALISED void transform(Suzy *suzy, unsigned rows) {
    uint16_t *words = suzy->words;
    if (reload_level(&suzy->engine) < RELOAD_STRETCH)
        return;
    words[SPRHSIZ] = (uint16_t)(words[SPRHSIZ] + rows * words[STRETCH]);
    if (suzy->system & SYS_VERTICAL_STRETCH)
        words[SPRVSIZ] = (uint16_t)(words[SPRVSIZ] + rows * words[STRETCH]);
    if (reload_level(&suzy->engine) == RELOAD_TILT) {
        unsigned sum = words[TILTACUM] + rows * (unsigned)(int16_t)words[TILT];
        words[HPOSSTRT] = (uint16_t)(words[HPOSSTRT] + (sum >> 8));
        words[TILTACUM] = sum & 0xFF;
    }
}

/* Finds or builds a row that is not in its first place. Each has a second, which it takes if it is
 * cut short by the far edge and would displace the whole row, and otherwise now and then, so that
 * rivals settle apart. NULL if the line has been overwritten by an end. */
static const DrawnRow *make_row(Suzy *suzy, DrawnRow *row, const Placement *placement,
                                uint16_t address) {
    RowStyle style = placement->style;
    unsigned room = placement->room;
    uint8_t copy[RECORD_REACH];
    const uint8_t *record = unwrap(suzy, address, sizeof copy, copy);
    if (record[0] <= RECORD_END_QUADRANT)
        return NULL;
    bool cut = room < row->least_room && row_has_style(row, style.palette, placement->shape);
    unsigned distance = cut ? 97 * room : 97 * style.size + 1001U;
    DrawnRow *second = &suzy->rows[((size_t)(row - suzy->rows) + distance) % KEPT_ROWS];
    if (row_matches(second, style.palette, placement->shape, room, record))
        return second;
    if (cut || ++suzy->rows_built % 5 == 0)
        row = second;
    row_build(row, style, room, record);
    return row;
}

SPECIALISED const DrawnRow *find_row(Suzy *suzy, const Placement *placement, uint16_t address) {
    DrawnRow *row = &suzy->rows[(placement->slot + address / 2U) % KEPT_ROWS];
    if (G_LIKELY(address <= MEMORY_SIZE - RECORD_REACH &&
                 row_matches(row, placement->style.palette, placement->shape, placement->room,
                             suzy->memory + address)))
        return row;
    return make_row(suzy, row, placement, address);
}

static inline bool buffer_wraps(uint16_t base) {
    return (uint16_t)(base - MARGIN) > MEMORY_SIZE - BUFFER_BYTES - 2 * MARGIN;
}

static inline bool buffer_meets(uint16_t base, uint16_t address, unsigned size) {
    return (uint16_t)(address + size - 1 - base) < BUFFER_BYTES + size - 1;
}

static inline bool buffers_wrap(const Suzy *suzy, RowStyle style) {
    return buffer_wraps(suzy->words[VIDBAS]) ||
           (style.mode & MODE_COLLIDES && buffer_wraps(suzy->words[COLLBAS]));
}

SPECIALISED void paint_buffer(Engine *engine, Word buffer, Target target, const DrawnRow *row) {
    if (buffer == VIDBAS)
        paint_video(target, row);
    else
        engine->highest =
            paint_collisions(target, row, engine->collision & COLLISION_NUMBER, engine->highest);
}

/* Paints one row, through a copy, into buffers that run over the end of memory. */
static void paint_wrapped(Suzy *suzy, int offset, int stride, const DrawnRow *row, int y) {
    Word last = collides(suzy) ? COLLBAS : VIDBAS;
    for (Word buffer = VIDBAS; buffer <= last; buffer++) {
        uint8_t copy[ROW_BYTES + 2 * MARGIN];
        uint16_t address = (uint16_t)(suzy->words[buffer] + y * ROW_BYTES - MARGIN);
        uint8_t *bytes = unwrap(suzy, address, sizeof copy, copy);
        paint_buffer(&suzy->engine, buffer, (Target){bytes + MARGIN + offset, stride, 0, 1}, row);
        for (unsigned i = 0; bytes == copy && i < sizeof copy; i++)
            suzy->memory[(uint16_t)(address + i)] = copy[i];
    }
}

SPECIALISED void paint(Suzy *suzy, const Placement *placement, const DrawnRow *row, int y, int step,
                       unsigned rows) {
    int offset = y * ROW_BYTES + placement->offset;
    Target target = {suzy->memory + (suzy->words[VIDBAS] + offset), placement->stride,
                     step * ROW_BYTES, rows};
    paint_buffer(&suzy->engine, VIDBAS, target, row);
    if (placement->style.mode & MODE_COLLIDES) {
        target.start = suzy->memory + (suzy->words[COLLBAS] + offset);
        paint_buffer(&suzy->engine, COLLBAS, target, row);
    }
}

G_GNUC_NO_INLINE static void tell_pixels(const Suzy *suzy, int offset, int stride,
                                         const DrawnRow *row, int y) {
    for (int i = 0; i < row->chunk_count; i++) {
        uint64_t written =
            chunk_swap_nibbles(GUINT64_FROM_LE(~row->chunks[i].keep | row->chunks[i].flip));
        for (int pixel = y * ROW_PIXELS + 2 * (offset + i * stride); written;
             written >>= 4, pixel++)
            if (written & 15)
                suzy->watcher.take(suzy->watcher.context, suzy->engine.block.address,
                                   (size_t)pixel);
    }
}

/* How many of the line's rows can be painted together: all that are sure to start in time and on
 * the screen, unless painting one could change the next. */
SPECIALISED unsigned rows_together(const Suzy *suzy, const RowCursor *cursor, RowStyle style,
                                   int step, int64_t cost) {
    enum { CLOSEST_REQUESTS = 96 };
    cost += HANDOVER_TICKS * (cost / CLOSEST_REQUESTS + 1);
    const uint16_t *words = suzy->words;
    if (buffer_meets(words[VIDBAS], cursor->record, suzy->memory[cursor->record]) ||
        (style.mode & MODE_COLLIDES &&
         (buffer_meets(words[COLLBAS], cursor->record, suzy->memory[cursor->record]) ||
          buffer_meets(words[COLLBAS], words[VIDBAS], BUFFER_BYTES))))
        return 1;
    unsigned rows = (unsigned)(step > 0 ? BUFFER_ROWS - cursor->y : cursor->y + 1);
    rows = MIN(rows, cursor->rows);
    if (G_LIKELY((rows - 1) * cost < cursor->credit))
        return rows;
    return (unsigned)(MAX(cursor->credit - 1, 0) / cost + 1);
}

/* Fetches a record's length and scales it. False if the record is not a line. */
SPECIALISED bool next_line(Suzy *suzy, RowCursor *cursor) {
    uint8_t length = suzy->memory[cursor->next_record];
    suzy->words[SPRDOFF] = length;
    cursor->record = cursor->next_record;
    if (length <= RECORD_END_QUADRANT) {
        cursor->next_record++;
        return false;
    }
    cursor->next_record += length;
    cursor->sum += suzy->words[SPRVSIZ];
    cursor->rows = cursor->sum >> 8;
    cursor->sum &= 0xFF;
    return true;
}

static inline unsigned transform_ticks(const Engine *engine) {
    static const unsigned ticks[] = {
        [RELOAD_STRETCH] = STRETCH_TICKS, [RELOAD_TILT] = STRETCH_TICKS + TILT_TICKS};
    return ticks[reload_level(engine)];
}

/* An `ordinary` quadrant has no stretch, tilt or watcher, and buffers that are each in one piece.
 */
SPECIALISED bool draw_lines(Suzy *suzy, RowCursor *cursor, RowStyle style, bool ordinary) {
    unsigned surcharge = transform_ticks(&suzy->engine);
    int step = vertical_step(&suzy->engine);
    Placement placement = place(suzy, style);
    while (cursor->credit > 0) {
        if (cursor->rows == 0) {
            if (!next_line(suzy, cursor))
                return true;
            if (cursor->rows == 0) {
                cursor->credit = sharing_pay(suzy, cursor->credit, WORK_UNUSED_LINE);
                continue;
            }
        }
        if (!ordinary)
            placement = place(suzy, resize(suzy, style, cursor->record));
        int y = cursor->y;
        bool inside = y >= 0 && y < BUFFER_ROWS;
        const DrawnRow *row =
            inside && placement.room ? find_row(suzy, &placement, cursor->record) : NULL;
        unsigned rows = 1;
        if (G_LIKELY(row)) {
            if (!ordinary && suzy->watcher.take)
                tell_pixels(suzy, placement.offset, placement.stride, row, y);
            if (!ordinary && buffers_wrap(suzy, style)) {
                paint_wrapped(suzy, placement.offset, placement.stride, row, y);
            } else if (!ordinary || cursor->rows == 1) {
                paint(suzy, &placement, row, y, 0, 1);
            } else {
                rows = rows_together(suzy, cursor, style, step, row->work.ticks + surcharge);
                paint(suzy, &placement, row, y, step, rows);
            }
            suzy->engine.tally += rows * row->tally;
            cursor->credit = sharing_repeat(suzy, cursor->credit, &row->work, rows, surcharge,
                                            rows == cursor->rows ? NEXT_LINE_TICKS : 0);
        } else if (inside || (y < 0) == (step > 0)) {
            cursor->credit = sharing_pay(
                suzy, cursor->credit,
                timing_lengthen(WORK_CLIPPED_ROW, cursor->rows == 1 ? NEXT_LINE_TICKS : 0));
        } else {
            rows = cursor->rows; /* those that have left the screen take no time */
            cursor->credit = sharing_pay(suzy, cursor->credit, WORK_PASSED_LINE);
        }
        cursor->rows -= rows;
        cursor->y = (int16_t)(y + (int)rows * step);
        if (!ordinary)
            transform(suzy, rows);
    }
    return false;
}

SPECIALISED bool draw_from_registers(Suzy *suzy, RowStyle style, int64_t *credit, bool ordinary) {
    uint16_t *words = suzy->words;
    RowCursor cursor = {
        .record = words[PROCADR],
        .next_record = words[SPRDLINE],
        .sum = words[VSIZACUM],
        .y = (int16_t)(words[SPRVPOS] - words[VOFF]),
        .rows = suzy->engine.rows,
        .credit = *credit,
    };
    bool ended = draw_lines(suzy, &cursor, style, ordinary);
    words[PROCADR] = cursor.record;
    words[SPRDLINE] = cursor.next_record;
    words[VSIZACUM] = cursor.sum;
    words[SPRVPOS] = (uint16_t)(cursor.y + words[VOFF]);
    suzy->engine.rows = cursor.rows;
    *credit = cursor.credit;
    return ended;
}

bool quadrant_draw(Suzy *suzy, int64_t *credit) {
    RowStyle style = quadrant_style(suzy);
    unsigned level = reload_level(&suzy->engine);
    if ((level >= RELOAD_STRETCH && suzy->words[STRETCH]) ||
        (level == RELOAD_TILT && suzy->words[TILT]) || buffers_wrap(suzy, style) ||
        suzy->watcher.take)
        return draw_from_registers(suzy, style, credit, false);
    return draw_from_registers(suzy, style, credit, true);
}
