/* Reads the layout that runtime/heap/heap.inc defines, by the rules of qp_heap_load. */
#include "sim/analysis/guests/heap.h"

#include <glib.h>

enum { DESCRIPTOR_MODE = 2, DESCRIPTOR_ENDS = 3 };
enum { NEXT = 2, PLAIN_HEADER = 4, NAME = 4, NAME_BYTES = 8, LONG_HEADER = 16 };
enum { OWNER_BEFORE_DATA = 4, FLAGS_BEFORE_DATA = 2, ALIGN_BEFORE_DATA = 1 };
enum { LONG_GUARD = 0xFCA5, RELEASED = 0xFD, RAM_START = 0x200, RAM_END = 0xFC00 };
enum { ZERO_PAGE_BYTES = 18 };
enum { FIXED = 1, INTERRUPT = 2 };

typedef struct {
    const uint8_t *memory;
    unsigned start, top, limit;
} Heap;

typedef struct {
    unsigned at, data, next, owner, flags, align;
    bool is_long;
} HeapBlock;

static unsigned byte_at(const Heap *heap, unsigned address) {
    return heap->memory[address & 0xFFFF];
}

static unsigned word_at(const Heap *heap, unsigned address) {
    return byte_at(heap, address) | byte_at(heap, address + 1) << 8;
}

static HeapBlock block_read(const Heap *heap, unsigned at, bool is_long) {
    unsigned data = at + (is_long ? LONG_HEADER : PLAIN_HEADER);
    return (HeapBlock){.at = at,
                       .data = data,
                       .next = word_at(heap, at + NEXT),
                       .owner = word_at(heap, data - OWNER_BEFORE_DATA),
                       .flags = is_long ? byte_at(heap, data - FLAGS_BEFORE_DATA) : 0,
                       .align = is_long ? byte_at(heap, data - ALIGN_BEFORE_DATA) : 0,
                       .is_long = is_long};
}

static HeapBlock block_at(const Heap *heap, unsigned at) {
    return block_read(heap, at, byte_at(heap, at + 1) == LONG_GUARD >> 8);
}

static bool is_free(const HeapBlock *block) { return block->owner >> 8 == RELEASED; }

static bool is_ownerless(const HeapBlock *block) { return block->is_long && block->owner == 0; }

static bool is_owned(const Heap *heap, const HeapBlock *block) {
    return block->owner < RAM_END && word_at(heap, block->owner) == block->data;
}

/* What is wrong with a block, or NULL. */
static const char *block_fault(const Heap *heap, const HeapBlock *block) {
    if (block->is_long && word_at(heap, block->at) != LONG_GUARD)
        return "its guard word was overwritten";
    if (!is_free(block) && !is_owned(heap, block) && !is_ownerless(block))
        return block->is_long
                   ? "its owner no longer points at it"
                   : "its guard word was overwritten, or its owner no longer points at it";
    if (block->next < block->data || block->next > heap->top)
        return "its length was overwritten";
    return NULL;
}

/* A damaged guard no longer tells which header it began, but the rest of a long one may. */
static HeapBlock block_salvage(const Heap *heap, const HeapBlock *damaged) {
    HeapBlock block = block_read(heap, damaged->at, true);
    bool ownerless = is_ownerless(&block) && (block.flags & ~(unsigned)INTERRUPT) == FIXED;
    return is_owned(heap, &block) || ownerless ? block : *damaged;
}

static cJSON *number_or_null(bool known, unsigned value) {
    return known ? cJSON_CreateNumber(value) : cJSON_CreateNull();
}

static cJSON *name_json(const Heap *heap, const HeapBlock *block) {
    char bytes[NAME_BYTES + 1] = "";
    for (unsigned i = 0; block->is_long && i < NAME_BYTES; i++)
        bytes[i] = (char)byte_at(heap, block->at + NAME + i);
    g_autofree char *name = g_utf8_make_valid(bytes, -1);
    return *name ? cJSON_CreateString(name) : cJSON_CreateNull();
}

static cJSON *identity_json(const Heap *heap, const HeapBlock *block, unsigned number) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "number", number);
    cJSON_AddNumberToObject(json, "address", block->data & 0xFFFF);
    cJSON_AddItemToObject(json, "name", name_json(heap, block));
    return json;
}

static cJSON *block_json(const Heap *heap, const HeapBlock *block, unsigned number) {
    cJSON *json = identity_json(heap, block, number);
    cJSON_AddNumberToObject(json, "size", block->next - block->data);
    cJSON_AddItemToObject(json, "owner", number_or_null(!is_ownerless(block), block->owner));
    cJSON_AddBoolToObject(json, "fixed", is_ownerless(block) || block->flags & FIXED);
    cJSON_AddBoolToObject(json, "interrupt", (block->flags & INTERRUPT) != 0);
    cJSON_AddNumberToObject(json, "alignment", block->align + 1);
    return json;
}

static cJSON *damage_json(const Heap *heap, const HeapBlock *damaged, unsigned number) {
    HeapBlock block = block_salvage(heap, damaged);
    cJSON *json = identity_json(heap, &block, number);
    cJSON_AddStringToObject(json, "message", block_fault(heap, &block));
    return json;
}

static void add_blocks(cJSON *json, const Heap *heap) {
    cJSON *blocks = cJSON_CreateArray();
    cJSON *damage = NULL;
    unsigned number = 0, used = 0;
    for (unsigned at = heap->start; at < heap->top && !damage;) {
        HeapBlock block = block_at(heap, at);
        if (block_fault(heap, &block)) {
            damage = damage_json(heap, &block, number);
        } else if (!is_free(&block)) {
            cJSON_AddItemToArray(blocks, block_json(heap, &block, number++));
            used += block.next - at;
        }
        at = block.next;
    }
    cJSON_AddNumberToObject(json, "used_bytes", used);
    cJSON_AddItemToObject(json, "free_bytes",
                          number_or_null(!damage, heap->limit - heap->start - used));
    cJSON_AddItemToObject(json, "blocks", blocks);
    cJSON_AddItemToObject(json, "damage", damage ? damage : cJSON_CreateNull());
}

/* Its limit is 0 if it is not set up. */
static Heap heap_at(const uint8_t *memory, uint16_t descriptor) {
    Heap heap = {.memory = memory};
    unsigned ends = word_at(&heap, descriptor + DESCRIPTOR_ENDS);
    heap.start = word_at(&heap, descriptor);
    heap.top = word_at(&heap, ends);
    heap.limit = word_at(&heap, ends + 2);
    if (heap.start < RAM_START || heap.limit <= heap.start)
        return (Heap){.memory = memory};
    /* With its top overwritten, the walk runs into free space and reports damage there. */
    if (heap.top < heap.start || heap.top > heap.limit)
        heap.top = heap.limit;
    return heap;
}

HeapFault heap_fault(const uint8_t *memory, uint16_t descriptor) {
    Heap heap = heap_at(memory, descriptor);
    for (unsigned at = heap.start; at < heap.top;) {
        HeapBlock block = block_at(&heap, at);
        if (block_fault(&heap, &block)) {
            block = block_salvage(&heap, &block);
            return (HeapFault){block_fault(&heap, &block), (uint16_t)at, (uint16_t)block.owner,
                               block.data - at};
        }
        at = block.next;
    }
    return (HeapFault){0};
}

bool heap_has_pointer(const uint8_t *memory, uint16_t descriptor, uint16_t pointer) {
    return pointer - word_at(&(Heap){.memory = memory}, descriptor + DESCRIPTOR_ENDS) <
           ZERO_PAGE_BYTES;
}

cJSON *heap_describe(const uint8_t *memory, uint16_t descriptor) {
    static const char *const modes[] = {"static", "messy", "tidy"};
    Heap heap = heap_at(memory, descriptor);
    if (!heap.limit)
        return cJSON_CreateNull();

    unsigned mode = byte_at(&heap, descriptor + DESCRIPTOR_MODE);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "start", heap.start);
    cJSON_AddNumberToObject(json, "size", heap.limit + PLAIN_HEADER - heap.start);
    cJSON_AddItemToObject(json, "mode",
                          mode < G_N_ELEMENTS(modes) ? cJSON_CreateString(modes[mode])
                                                     : cJSON_CreateNull());
    add_blocks(json, &heap);
    return json;
}
