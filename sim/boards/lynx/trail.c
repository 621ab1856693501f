/* Keeps the trail within a fixed size, by adding neighbouring marks together when it is full. */
#include "sim/boards/lynx/trail.h"

#include "sim/machine.h"

#include <string.h>

enum { PICTURE_BYTES = SCREEN_WIDTH * SCREEN_HEIGHT / 2, LANES = 4, MARK_MASK = 0xFFF };

/* A program's first swap often only sets the display up, on memory that holds no picture yet. */
enum { FIRST_PICTURE = 2 };

/* In several lanes, so that no multiplication waits for the one before it. */
static uint16_t checksum(const uint8_t *bytes, size_t size) {
    static const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t lanes[LANES] = {0}, words[LANES], sum = 0;
    for (size_t at = 0; at + sizeof words <= size; at += sizeof words) {
        memcpy(words, bytes + at, sizeof words);
        for (size_t i = 0; i < LANES; i++) {
            uint64_t mixed = (lanes[i] ^ GUINT64_FROM_LE(words[i])) * odd;
            lanes[i] = mixed << 31 | mixed >> 33;
        }
    }
    for (size_t i = 0; i < LANES; i++)
        sum = (sum ^ sum >> 32 ^ lanes[i]) * odd;
    return (uint16_t)(sum >> 48);
}

void trail_add(Trail *trail, const uint8_t *memory, uint16_t buffer) {
    uint64_t picture = trail->swaps++; /* the number of the one that is leaving the screen */
    if (picture < FIRST_PICTURE)
        return;
    if ((picture - 1) >> trail->shift == TRAIL_MARKS) {
        for (size_t i = 0; i < TRAIL_MARKS / 2; i++)
            trail->marks[i] = trail->marks[2 * i] + trail->marks[2 * i + 1];
        memset(trail->marks + TRAIL_MARKS / 2, 0, sizeof trail->marks / 2);
        trail->shift++;
    }
    trail->marks[(picture - 1) >> trail->shift] +=
        checksum(memory + buffer, MIN(PICTURE_BYTES, MEMORY_SIZE - (size_t)buffer));
}

char *trail_text(const Trail *trail) {
    GString *text = g_string_new(NULL);
    for (uint64_t i = 0; trail->swaps && i < (trail->swaps - 1) >> trail->shift; i++)
        g_string_append_printf(text, "%03x", trail->marks[i] & MARK_MASK);
    return g_string_free(text, false);
}
