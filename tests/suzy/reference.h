/* A plain sprite engine, a bit and a pixel at a time, to check the quick one against. It shares
 * only the table of costs. */
#ifndef QPROF_TESTS_REFERENCE_H
#define QPROF_TESTS_REFERENCE_H

#include "sim/boards/lynx/suzy/timing.h"
#include "tests/suzy/easel.h"

typedef struct {
    uint8_t memory[0x10000];
    uint16_t hoff, voff, vidbas, collbas, colloff, hsizoff, vsizoff;
    uint8_t system;
    bool everon;
    bool display;
    uint64_t tick, end;     /* Suzy's own */
    uint64_t pixels;        /* written */
    int unheard[102 * 160]; /* writes, less those that a watcher has been told of */

    uint8_t control0, control1, collision, palette[16];
    uint16_t next, data, x, y, width, height, stretch, tilt;
    int tilt_fraction;
    unsigned highest;
    bool seen;
} Reference;

typedef struct {
    uint8_t record[256];
    int bit;
    int left; /* pixels in the packet */
    bool repeating;
    int index;
} Reader;

/* -1 at the end of the line, as for next_index(). */
static int read_bits(Reader *reader, int count) {
    if (reader->bit + count >= (reader->record[0] - 1) * 8)
        return -1;
    int value = 0;
    for (; count > 0; count--, reader->bit++)
        value = value << 1 | (reader->record[1 + reader->bit / 8] >> (7 - reader->bit % 8) & 1);
    return value;
}

static int next_index(Reader *reader, RowCounts *counts) {
    if (!counts->packed)
        return read_bits(reader, (int)counts->depth);
    if (reader->left-- > 0)
        return reader->repeating ? reader->index : read_bits(reader, (int)counts->depth);
    int header = read_bits(reader, 5);
    if (header <= 0)
        return -1;
    reader->left = header & 15;
    reader->repeating = header < 16;
    reader->index = read_bits(reader, (int)counts->depth);
    counts->packets += reader->index >= 0;
    return reader->index;
}

static int type_of(const Reference *r) { return r->control0 & 7; }

static bool collisions_on(const Reference *r) {
    return type_of(r) != BACKNONCOLL && type_of(r) != NONCOLL &&
           !((r->collision | r->system) & NO_COLLIDE);
}

static bool is_drawn(int type, int pen) {
    if (type == BSHADOW || type == BOUNDARY)
        return pen != 0 && pen != 15;
    return pen != 0 || type == BACKGROUND || type == BACKNONCOLL;
}

static bool is_collided(int type, int pen) {
    if (type == BOUNDARY || type == NORMAL)
        return pen != 0;
    return pen != 14 && (pen != 0 || type == BACKGROUND);
}

static void set_nibble(uint8_t *memory, unsigned base, int x, int y, unsigned value) {
    memory[(uint16_t)(base + y * 80 + x / 2)] ^= (get_nibble(memory, base, x, y) ^ value)
                                                 << (x % 2 ? 0 : 4);
}

/* `pens` is -1 where the row has no pixel. Video goes first, in case the buffers overlap. */
static void paint_pens(Reference *r, const int *pens, int y) {
    for (int x = 0; x < 160; x++)
        if (pens[x] >= 0 && is_drawn(type_of(r), pens[x]))
            set_nibble(r->memory, r->vidbas, x, y,
                       pens[x] ^ (type_of(r) == XOR ? get_nibble(r->memory, r->vidbas, x, y) : 0));
    for (int x = 0; x < 160 && collisions_on(r); x++)
        if (pens[x] >= 0 && is_collided(type_of(r), pens[x])) {
            r->highest = MAX(r->highest, get_nibble(r->memory, r->collbas, x, y));
            set_nibble(r->memory, r->collbas, x, y, r->collision & 15);
        }
}

static void count_group(const Reference *r, const int *pens, int x, int step, RowCounts *counts) {
    int type = type_of(r);
    int used = 0, collided = 0, drawn[4] = {0};
    for (int i = 0; i < 8 && x >= 0 && x < 160; i++, x += step) {
        if (pens[x] < 0)
            continue;
        used++;
        drawn[i / 2] += is_drawn(type, pens[x]);
        collided += is_collided(type, pens[x]);
    }
    if (used == 0)
        return;
    counts->last_merged_bytes = 0;
    for (int i = 0; i < 4; i++) {
        counts->drawn += drawn[i];
        counts->last_merged_bytes += drawn[i] == 1 || (drawn[i] == 2 && type == XOR);
    }
    counts->merged_bytes += counts->last_merged_bytes;
    if (collided == 0 || (type == BACKGROUND && collided == used))
        counts->plain_groups++;
    else
        counts->merged_groups++;
}

static Work draw_row(Reference *r, uint16_t record, int x, int y, int step, uint16_t sum) {
    Reader reader = {0};
    for (int i = 0; i < r->memory[record]; i++)
        reader.record[i] = r->memory[(uint16_t)(record + i)];
    RowCounts counts = {.depth = (r->control0 >> 6) + 1,
                        .packed = !(r->control1 & LITERAL),
                        .collides = collisions_on(r),
                        .bytes = reader.record[0] - 1};
    int pens[160];
    memset(pens, -1, sizeof pens);
    int first = CLAMP(x, 0, 159);
    bool clipped = false;
    for (int index; !clipped && (index = next_index(&reader, &counts)) >= 0; sum &= 0xFF) {
        counts.pixels++;
        sum += r->width;
        for (int i = 0; i < sum >> 8 && !clipped; i++, x += step) {
            if (x == (step > 0 ? 160 : -1)) {
                counts.clipped = clipped = true;
                counts.bytes = (reader.bit + 7) / 8;
            } else if (x < 0 || x >= 160) {
                counts.hidden++;
            } else {
                pens[x] = r->palette[index];
                counts.visible++;
            }
        }
    }
    counts.odd_start = counts.visible && first % 2 == (step > 0);
    int alignment = counts.collides ? 7 : 1;
    for (x = step > 0 ? first & ~alignment : first | alignment; x >= 0 && x < 160; x += 8 * step)
        count_group(r, pens, x, step, &counts);
    r->pixels += counts.drawn;
    for (x = 0; x < 160; x++)
        r->unheard[y * 160 + x] += pens[x] >= 0 && is_drawn(type_of(r), pens[x]);
    r->seen |= counts.visible > 0;
    paint_pens(r, pens, y);
    return timing_row(&counts);
}

/* Takes a step a tick at a time, and meets each of Mikey's requests on the way. */
static void spend(Reference *r, Work work) {
    for (int left = (int)work.ticks; left > 0; left--) {
        int length = (int)request_at(r->display, ++r->tick);
        if (length)
            left +=
                HANDOVER_TICKS - MIN((int)timing_slack(&work, 0, left), length + HANDOVER_TICKS);
    }
}

static bool has_time(const Reference *r) { return r->tick < r->end; }

static void after_row(Reference *r) {
    if ((r->control1 & TILTED) < STRETCHED)
        return;
    r->width += r->stretch;
    r->height += r->system & VSTRETCH ? r->stretch : 0;
    if ((r->control1 & TILTED) == TILTED) {
        r->tilt_fraction += (int16_t)r->tilt;
        r->x += r->tilt_fraction >> 8;
        r->tilt_fraction &= 0xFF;
    }
}

/* Returns the record that ended it: 0 or 1, or -1 if time ran out. */
static int draw_quadrant(Reference *r, int quadrant) {
    int across = (quadrant & LEFT ? -1 : 1) * (r->control0 & HFLIP ? -1 : 1);
    int down = (quadrant & UP ? -1 : 1) * (r->control0 & VFLIP ? -1 : 1);
    int turned = quadrant ^ r->control1;
    int reload = r->control1 & TILTED;
    unsigned extra =
        (reload >= STRETCHED ? STRETCH_TICKS : 0) + (reload == TILTED ? TILT_TICKS : 0);
    int16_t y = (int16_t)(r->y - r->voff + (turned & UP ? down : 0));
    for (uint16_t sum = quadrant & UP ? 0 : r->vsizoff; has_time(r); sum &= 0xFF) {
        uint16_t record = r->data;
        int length = r->memory[record];
        r->data += MAX(length, 1);
        if (length < 2)
            return length;
        sum += r->height;
        if (sum < 0x100)
            spend(r, WORK_UNUSED_LINE);
        bool gone = false;
        for (int i = 0; i < sum >> 8; i++, y = (int16_t)(y + down), after_row(r)) {
            if (i > 0 && !gone && !has_time(r))
                return -1;
            int x = (int16_t)(r->x - r->hoff) + (turned & LEFT ? across : 0);
            unsigned after = i + 1 == sum >> 8 ? NEXT_LINE_TICKS : 0;
            if (!gone && (down > 0 ? y > 101 : y < 0)) {
                gone = true;
                spend(r, WORK_PASSED_LINE);
            }
            if (gone)
                continue;
            if (y < 0 || y > 101 || (across > 0 ? x > 159 : x < 0) || r->memory[record] < 2)
                spend(r, timing_lengthen(WORK_CLIPPED_ROW, after));
            else
                spend(r, timing_lengthen(
                             draw_row(r, record, x, y, across, quadrant & LEFT ? 0 : r->hsizoff),
                             extra + after));
        }
    }
    return -1;
}

static uint16_t take_word(const Reference *r, uint16_t *address) {
    uint16_t low = r->memory[(*address)++];
    return low | r->memory[(*address)++] << 8;
}

static void load_sprite(Reference *r, uint16_t block, uint16_t address) {
    uint16_t *const fields[] = {&r->data,   &r->x,       &r->y,   &r->width,
                                &r->height, &r->stretch, &r->tilt};
    int reload = r->control1 >> 4 & 3;
    int count = reload ? 4 + reload : 3;
    for (int i = 0; i < count; i++)
        *fields[i] = take_word(r, &address);
    spend(r, timing_block(block, 1 + count, false, !(r->control1 & KEEP_PALETTE)));
    if (!(r->control1 & KEEP_PALETTE))
        for (int i = 0; i < (address % 256 == 0xFA ? 12 : 16); i++)
            r->palette[i] = get_nibble(r->memory, address, i, 0);
    r->tilt_fraction = 0;
    r->highest = 0;
    r->seen = false;
}

static void draw_sprite(Reference *r, uint16_t block) {
    int quadrant = r->control1 & (LEFT | UP);
    int end;
    while ((end = draw_quadrant(r, quadrant)) == 1) {
        quadrant ^= quadrant == 0 || quadrant == (LEFT | UP) ? UP : LEFT;
        spend(r, WORK_QUADRANT_END);
    }
    if (end == 0)
        spend(r, r->next >= 0x100 ? WORK_SPRITE_END : WORK_LAST_SPRITE_END);
    uint8_t *depository = &r->memory[(uint16_t)(block + r->colloff)];
    if (end == 0 && collisions_on(r) && type_of(r) != BACKGROUND)
        *depository = r->highest;
    if (end == 0 && r->everon)
        *depository = r->seen ? *depository & 0x7F : *depository | 0x80;
}

/* Draws the list at `next`, for at most `ticks`, and returns the ticks used. */
static uint64_t reference_draw(Reference *r, uint64_t ticks) {
    uint64_t start = r->tick;
    r->end = start + ticks;
    spend(r, timing_lengthen((Work){0}, WAKING_TICKS - EARLY_TICKS - start % 2));
    while (r->next >= 0x100 && has_time(r)) {
        uint16_t block = r->next;
        uint16_t address = block;
        r->control0 = r->memory[address++];
        r->control1 = r->memory[address++];
        r->collision = r->memory[address++];
        r->next = take_word(r, &address);
        if (r->control1 & SKIP) {
            spend(r, timing_block(block, 1, true, false));
        } else {
            load_sprite(r, block, address);
            draw_sprite(r, block);
        }
    }
    spend(r, WORK_LIST_END);
    return MIN(r->tick - start, ticks);
}

#endif
