/* Finds the tables by their headers, and turns each mark into a role or a probe. */
#include "sim/analysis/guests/marks.h"

#include "sim/analysis/guests/runtime.h"

#include <string.h>

/* The high nibble of a mark's first byte. */
enum {
    MARK_SCHEDULER = 1,
    MARK_IDLE,
    MARK_POST,
    MARK_DISPATCH,
    MARK_DROP,
    MARK_FLUSH,
    MARK_CALL,
    MARK_WAKE,
    MARK_BACKGROUND,
    MARK_KEY,
    MARK_HEAP,
    MARK_THREAD,
    MARK_LOCK,
    MARK_CART,
};

/* A table begins with two magic bytes and its own address. */
enum { MARKS_MAGIC_0 = 0x71, MARKS_MAGIC_1 = 0xD0, MARKS_ADDRESS = 2, MARKS_HEADER = 4 };

enum { MARK_SIZE = 3, MARKS_PER_TABLE = 64, MARKS_IN_CART = 256, TABLE_LIMIT = 1024 };

static const struct {
    const char *name;
    bool has_jobs, needs_serving;
} queues[] = {{"jobs", true, false}, {"loader", false, true}, {"messages", false, false}};

static const Key keys[] = {
    {.source = KEY_A},
    {.source = KEY_X},
    {.source = KEY_Y},
    {.source = KEY_AX},
    {.source = KEY_BYTE},
    {.source = KEY_BYTE, .index = INDEX_X},
    {.source = KEY_BYTE, .index = INDEX_Y},
    {.source = KEY_WORD},
};

static const uint8_t steps[] = {
    [MARK_POST] = LOG_POST,
    [MARK_DISPATCH] = LOG_DISPATCH,
    [MARK_DROP] = LOG_DROP,
    [MARK_FLUSH] = LOG_FLUSH,
    [MARK_CALL] = LOG_JOB,
    [MARK_WAKE] = LOG_WAKE,
    [MARK_BACKGROUND] = LOG_BACKGROUND,
    [MARK_THREAD] = LOG_THREAD,
    [MARK_LOCK] = LOG_LOCK,
};

void marks_init(Marks *marks, Probes *probes, Functions *functions, Watchers *watchers,
                const Image *image) {
    *marks = (Marks){probes, functions, watchers, image, .tables = g_hash_table_new(NULL, NULL)};
}

void marks_deinit(Marks *marks) { g_hash_table_unref(marks->tables); }

static bool names_queue(unsigned kind) { return kind >= MARK_POST && kind <= MARK_FLUSH; }

static bool is_valid(uint8_t first) {
    unsigned kind = first >> 4, number = first & 0xF;
    size_t numbers = names_queue(kind)     ? G_N_ELEMENTS(queues)
                     : kind == MARK_KEY    ? G_N_ELEMENTS(keys)
                     : kind == MARK_THREAD ? THREAD_STACK_TOP + 1
                     : kind == MARK_LOCK   ? LOCK_GIVE + 1
                     : kind == MARK_CART   ? 16
                                           : 1;
    return kind >= MARK_SCHEDULER && kind <= MARK_CART && number < numbers;
}

/* The size of up to `most` marks; 0 if they are malformed, or are still being loaded. */
static size_t measure(const uint8_t *bytes, size_t size, size_t start, size_t most) {
    size_t end = start;
    while (end + MARK_SIZE < size && end < start + most * MARK_SIZE && is_valid(bytes[end]))
        end += MARK_SIZE;
    return end >= size || bytes[end] ? 0 : end - start;
}

static void read_table(Marks *marks, uint16_t table, const uint8_t *mark, const uint8_t *end) {
    for (Probe *last = NULL; mark < end; mark += MARK_SIZE) {
        unsigned kind = mark[0] >> 4, number = mark[0] & 0xF;
        Place place = {.address = (uint16_t)(mark[2] << 8 | mark[1])};
        if (kind == MARK_SCHEDULER || kind == MARK_IDLE) {
            functions_assign(marks->functions, place,
                             kind == MARK_IDLE ? ROLE_IDLE : ROLE_SCHEDULER);
        } else if (kind == MARK_HEAP) {
            marks->heap = place.address;
            watchers_heap(marks->watchers, place.address);
        } else if (kind != MARK_KEY && kind != MARK_CART) {
            Probe probe = {.kind = steps[kind],
                           .place = place,
                           .queue = (uint16_t)number,
                           .anchor = table + MARKS_ADDRESS};
            if (names_queue(kind)) {
                QueueKind *queue = probes_queue(marks->probes, queues[number].name);
                queue->has_jobs = queues[number].has_jobs;
                queue->needs_serving = queues[number].needs_serving;
                probe.queue = queue->index;
            }
            last = probes_add(marks->probes, probe);
        } else if (kind == MARK_KEY && last) {
            last->key = keys[number];
            last->key.address = place.address;
        }
    }
}

/* The marks in the cart apply while the table that leads to them is in RAM. */
static void read_cart(Marks *marks, uint16_t table, const uint8_t *mark) {
    const Image *image = marks->image;
    size_t start = (size_t)((mark[0] & 0xF) << 16 | mark[2] << 8 | mark[1]);
    size_t size = measure(image->body, image->body_size, start, MARKS_IN_CART);
    if (size)
        read_table(marks, table, image->body + start, image->body + start + size);
}

static bool is_table(const uint8_t *memory, uint16_t address) {
    const uint8_t *table = memory + address;
    return table[1] == MARKS_MAGIC_1 && (table[3] << 8 | table[2]) == address;
}

void marks_scan(Marks *marks, const uint8_t *memory) {
    const uint8_t *const end = memory + MEMORY_SIZE - MARKS_HEADER;
    for (const uint8_t *at = memory + STACK_PAGE;
         (at = memchr(at, MARKS_MAGIC_0, (size_t)(end - at))); at++) {
        uint16_t table = (uint16_t)(at - memory);
        size_t size = is_table(memory, table)
                          ? measure(memory, MEMORY_SIZE, table + MARKS_HEADER, MARKS_PER_TABLE)
                          : 0;
        if (!size || g_hash_table_size(marks->tables) >= TABLE_LIMIT)
            continue;
        guint checksum = table;
        for (size_t i = 0; i < size; i++)
            checksum = checksum * 65599 + at[MARKS_HEADER + i];
        if (!g_hash_table_add(marks->tables, GUINT_TO_POINTER(checksum)))
            continue;
        if (at[MARKS_HEADER] >> 4 == MARK_CART)
            read_cart(marks, table, at + MARKS_HEADER);
        else
            read_table(marks, table, at + MARKS_HEADER, at + MARKS_HEADER + size);
    }
}
