/* Records what the display fetches, and makes pixels of it on request. */
#include "sim/boards/lynx/display.h"

#include <string.h>

enum {
    PIXELS = SCREEN_WIDTH * SCREEN_HEIGHT,
    FRAME_BYTES = PIXELS / 2,
    GROUP_BYTES = SCREEN_WIDTH / 2 / LINE_GROUPS,
    PIXEL_TICKS = GROUP_TICKS / (2 * GROUP_BYTES),
    MAX_CHANGES = 1 << 15, /* more than a CPU can make in a frame at 50 Hz */
};

enum { ROTATE_LEFT = 1, ROTATE_RIGHT = 2 };

typedef struct {
    uint32_t at; /* ticks into the frame; once placed, the first pixel that it affects */
    uint8_t index, value;
} PaletteChange;

typedef struct {
    bool latched, flipped;
    uint16_t address;
    size_t fetched, change_count;
    size_t placed; /* of the changes; the rest were made under `raster` */
    Raster raster;
    uint8_t palette[PALETTE_SIZE]; /* at the first pixel */
    uint8_t bytes[FRAME_BYTES];    /* in the order of memory, so from the end if flipped */
    PaletteChange changes[MAX_CHANGES];
} Frame;

struct FrameRecording {
    Frame frames[2];
    Frame *current, *shown;
    bool raced;
};

void display_init(Display *display, bool pictures) {
    *display = (Display){0};
    memset(display->palette, GREEN_MASK, PENS);
    memset(display->palette + PENS, 0xFF, PENS);
    if (pictures) {
        FrameRecording *recording = display->recording = g_new0(FrameRecording, 1);
        recording->current = &recording->frames[0];
        recording->shown = &recording->frames[1];
        memcpy(recording->current->palette, display->palette, PALETTE_SIZE);
    }
}

void display_deinit(Display *display) { g_free(display->recording); }

static void transfer_frame(Frame *frame, Transfer *transfer) {
    TRANSFER_MEMBERS(transfer, frame, latched, changes);
    transfer_bytes(transfer, frame->changes, frame->change_count * sizeof(PaletteChange));
}

void display_transfer(Display *display, Transfer *transfer) {
    TRANSFER_MEMBERS(transfer, display, palette, recording);
    if (!display->recording)
        return;
    transfer_frame(display->recording->current, transfer);
    transfer_frame(display->recording->shown, transfer);
    TRANSFER(transfer, display->recording->raced);
}

/* How many things have begun, if each visible line has `per_line` of them, `period` ticks apart and
 * starting `delay` ticks after its first pixel. */
static size_t count_begun(Beam beam, unsigned per_line, unsigned period, unsigned delay) {
    const Raster *raster = beam.raster;
    unsigned line = beam.offset / raster->line_ticks, x = beam.offset % raster->line_ticks;
    if (line < raster->blank_lines)
        return 0;
    unsigned first = raster->pixels_start + delay;
    unsigned in_line = x < first ? 0 : (x - first) / period + 1;
    return (line - raster->blank_lines) * per_line + MIN(in_line, per_line);
}

/* Copies from memory, which wraps around. */
static void copy_out(uint8_t *to, const uint8_t *memory, uint16_t address, size_t size) {
    size_t head = MIN(size, (size_t)MEMORY_SIZE - address);
    memcpy(to, memory + address, head);
    memcpy(to + head, memory, size - head);
}

static void fetch(Frame *frame, const uint8_t *memory, size_t until, bool dma) {
    if (until <= frame->fetched)
        return;
    size_t start = frame->flipped ? FRAME_BYTES - until : frame->fetched;
    size_t size = until - frame->fetched;
    if (dma)
        copy_out(frame->bytes + start, memory, (uint16_t)(frame->address + start), size);
    else
        memset(frame->bytes + start, 0, size);
    frame->fetched = until;
}

static void latch(const Display *display, Frame *frame) {
    frame->latched = true;
    frame->flipped = display->control & DISPCTL_FLIP;
    frame->address = frame->flipped ? (uint16_t)((display->address | 3) - (FRAME_BYTES - 1))
                                    : display->address & 0xFFFC;
}

void display_scan(Display *display, Beam beam) {
    const Raster *raster = beam.raster;
    Frame *frame = display->recording->current;
    if (raster->lines == raster->blank_lines)
        return;
    uint32_t picture_start = raster->blank_lines * raster->line_ticks;
    if (!frame->latched && beam.offset + raster->line_ticks >= picture_start)
        latch(display, frame);
    if (beam.offset < picture_start)
        return;
    size_t groups = 1 + count_begun(beam, LINE_GROUPS, GROUP_TICKS, BURST_DELAY_TICKS);
    size_t visible = (size_t)(raster->lines - raster->blank_lines) * LINE_GROUPS;
    fetch(frame, beam.memory, MIN(groups, visible) * GROUP_BYTES, raster->dma);
}

static uint32_t pixel_of(const Frame *frame, const PaletteChange *change) {
    if (change < frame->changes + frame->placed)
        return change->at;
    Beam beam = {&frame->raster, change->at, NULL};
    return (uint32_t)count_begun(beam, SCREEN_WIDTH, PIXEL_TICKS, 0);
}

G_GNUC_NO_INLINE static void change_raster(Frame *frame, const Raster *raster) {
    for (; frame->placed < frame->change_count; frame->placed++)
        frame->changes[frame->placed].at = pixel_of(frame, &frame->changes[frame->placed]);
    frame->raster = *raster;
}

void display_note_color(Display *display, Beam beam, unsigned index) {
    Frame *frame = display->recording->current;
    const Raster *raster = beam.raster;
    uint8_t value = display->palette[index];
    if (!frame->change_count &&
        beam.offset < raster->blank_lines * raster->line_ticks + raster->pixels_start) {
        frame->palette[index] = value;
        return;
    }
    if (!raster_equal(raster, &frame->raster))
        change_raster(frame, raster);
    if (frame->change_count < MAX_CHANGES)
        frame->changes[frame->change_count++] = (PaletteChange){beam.offset, (uint8_t)index, value};
}

/* Whether the buffer changed while on show: since it was fetched, or since the frame before. */
static bool was_raced(const Frame *frame, const Frame *before, const uint8_t *memory) {
    if (frame->address == before->address && memcmp(frame->bytes, before->bytes, FRAME_BYTES) != 0)
        return true;
    size_t size = MIN(FRAME_BYTES, (size_t)MEMORY_SIZE - frame->address);
    return memcmp(frame->bytes, memory + frame->address, size) != 0;
}

void display_end_frame(Display *display, Beam beam) {
    FrameRecording *recording = display->recording;
    Frame *frame = recording->current, *next = recording->shown;
    beam.offset = beam.raster->lines * beam.raster->line_ticks;
    display_scan(display, beam);
    fetch(frame, beam.memory, FRAME_BYTES, false);
    recording->raced = beam.raster->dma && was_raced(frame, next, beam.memory);
    recording->shown = frame;
    recording->current = next;
    next->latched = false;
    next->fetched = next->change_count = next->placed = 0;
    memcpy(next->palette, display->palette, PALETTE_SIZE);
}

bool display_is_raced(const Display *display) { return display->recording->raced; }

unsigned display_width(unsigned rotation) {
    return rotation == ROTATE_LEFT || rotation == ROTATE_RIGHT ? SCREEN_HEIGHT : SCREEN_WIDTH;
}

size_t display_rotate(size_t pixel, unsigned rotation) {
    size_t x = pixel % SCREEN_WIDTH, y = pixel / SCREEN_WIDTH;
    if (rotation == ROTATE_LEFT)
        return x * SCREEN_HEIGHT + SCREEN_HEIGHT - 1 - y;
    return rotation == ROTATE_RIGHT ? (SCREEN_WIDTH - 1 - x) * SCREEN_HEIGHT + y : pixel;
}

void display_render(const Display *display, unsigned rotation, Screen *screen) {
    enum { NIBBLE_TO_BYTE = 0x11 };
    const Frame *frame = display->recording->shown;
    screen->width = display_width(rotation);
    screen->height = PIXELS / screen->width;

    uint8_t palette[PALETTE_SIZE];
    memcpy(palette, frame->palette, PALETTE_SIZE);
    const PaletteChange *change = frame->changes, *end = change + frame->change_count;
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        for (; change < end && pixel_of(frame, change) <= pixel; change++)
            palette[change->index] = change->value;
        size_t nibble = frame->flipped ? PIXELS - 1 - pixel : pixel;
        unsigned pen = frame->bytes[nibble / 2] >> (nibble % 2 ? 0 : 4) & 15;
        uint8_t *rgb = screen->rgb + 3 * display_rotate(pixel, rotation);
        rgb[0] = (uint8_t)((palette[PENS + pen] & 15) * NIBBLE_TO_BYTE);
        rgb[1] = (uint8_t)(palette[pen] * NIBBLE_TO_BYTE);
        rgb[2] = (uint8_t)((palette[PENS + pen] >> 4) * NIBBLE_TO_BYTE);
    }
}
