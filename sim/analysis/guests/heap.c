/* Reads the layout that runtime/heap/heap.inc defines, by the rules of qp_heap_load. */
#include "sim/analysis/guests/heap.h"

#include <glib.h>

enum { DESCRIPTOR_MODE = 2, DESCRIPTOR_ENDS = 3 };
enum { NEXT = 2, PLAIN_HEADER = 4, NAME = 4, NAME_BYTES = 8, LONG_HEADER = 16 };
enum { OWNER_BEFORE_DATA = 4, FLAGS_BEFORE_DATA = 2, ALIGN_BEFORE_DATA = 1 };
enum { LONG_GUARD = 0xFCA5, RELEASED = 0xFD, RAM_START = 0x200, RAM_END = 0xFC00 };
enum { TOP = 0, OWNER = 4, BLOCK = 8, PLACE = 16, VARIABLES_BYTES = 18 };
enum { STA_POINTER_Y = 0x91, STA_POINTER = 0x92, STA_Y = 0x99, STA_X = 0x9D };
enum { LDA_NUMBER = 0xA9, LDA_Y = 0xB9 };
enum { FIXED = 1, INTERRUPT = 2 };

const char *heap_harm_text(HeapHarm harm) {
    static const char *const texts[] = {
        [HEAP_GUARD] = "its guard word was overwritten",
        [HEAP_OWNER] = "its owner no longer points at it",
        [HEAP_GUARD_OR_OWNER] =
            "its guard word was overwritten, or its owner no longer points at it",
        [HEAP_LENGTH] = "its length was overwritten",
        [HEAP_CLAIMED_TWICE] = "its owner was given a second block before it was released",
    };
    return texts[harm];
}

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

static HeapHarm block_fault(const Heap *heap, const HeapBlock *block) {
    if (block->is_long && word_at(heap, block->at) != LONG_GUARD)
        return HEAP_GUARD;
    if (!is_free(block) && !is_owned(heap, block) && !is_ownerless(block))
        return block->is_long ? HEAP_OWNER : HEAP_GUARD_OR_OWNER;
    if (block->next < block->data || block->next > heap->top)
        return HEAP_LENGTH;
    return HEAP_SOUND;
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
    cJSON_AddStringToObject(json, "message", heap_harm_text(block_fault(heap, &block)));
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
    unsigned ends = heap_variables(memory, descriptor);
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

uint16_t heap_variables(const uint8_t *memory, uint16_t descriptor) {
    return (uint16_t)word_at(&(Heap){.memory = memory}, descriptor + DESCRIPTOR_ENDS);
}

/* The place among the heap's variables of the pointer that an instruction would use. */
static unsigned pointer_of(const uint8_t *memory, uint16_t descriptor, uint16_t pc) {
    return (unsigned)memory[pc + 1] - heap_variables(memory, descriptor);
}

bool heap_lays_out(const uint8_t *memory, uint16_t descriptor, uint16_t pc) {
    return (memory[pc] == STA_POINTER || memory[pc] == STA_POINTER_Y) &&
           pointer_of(memory, descriptor, pc) < VARIABLES_BYTES;
}

/* Two stores are patched instead: the one that marks a release, and those of a long move. */
bool heap_owns_store(const uint8_t *memory, uint16_t descriptor, uint16_t pc) {
    Heap heap = {.memory = memory};
    unsigned variables = heap_variables(memory, descriptor);
    unsigned move = word_at(&heap, variables + PLACE) - word_at(&heap, variables + BLOCK);
    if (memory[pc] == STA_X)
        return word_at(&heap, pc - 2U) == (RELEASED << 8 | LDA_NUMBER);
    if (memory[pc] == STA_Y && byte_at(&heap, pc - 3U) == LDA_Y)
        return !(uint16_t)(word_at(&heap, pc + 1U) - word_at(&heap, pc - 2U) - move);
    return heap_lays_out(memory, descriptor, pc);
}

/* A header that has been moved is known by the store that ends its new length. */
HeapBytes heap_laid_out(const uint8_t *memory, uint16_t descriptor, uint16_t pc, uint8_t y) {
    Heap heap = {.memory = memory};
    unsigned at = word_at(&heap, memory[pc + 1]), offset = memory[pc] == STA_POINTER_Y ? y : 0;
    if (pointer_of(memory, descriptor, pc) == PLACE && offset == NEXT + 1)
        return (HeapBytes){(uint16_t)at, (uint16_t)(block_at(&heap, at).data - at)};
    return (HeapBytes){(uint16_t)(at + offset), 1};
}

/* Whether the blocks from here on lead to the top. */
static bool leads_to_top(const Heap *heap, unsigned at) {
    while (at < heap->top) {
        HeapBlock block = block_at(heap, at);
        if (block_fault(heap, &block))
            return false;
        at = block.next;
    }
    return true;
}

HeapFault heap_fault_at(const uint8_t *memory, uint16_t descriptor, uint16_t address) {
    Heap heap = heap_at(memory, descriptor);
    for (unsigned at = heap.start; at < heap.top;) {
        HeapBlock block = block_at(&heap, at);
        bool is_owner = !is_free(&block) && !is_ownerless(&block) && address - block.owner < 2;
        if (is_owner || address - at < block.data - at) {
            block = block_fault(&heap, &block) ? block_salvage(&heap, &block) : block;
            HeapHarm harm = block_fault(&heap, &block);
            if (harm && is_owner)
                harm = HEAP_OWNER;
            else if (!harm && address - (at + NEXT) < 2 && !leads_to_top(&heap, block.next))
                harm = HEAP_LENGTH;
            else if (harm && address - at < NEXT)
                harm = HEAP_GUARD;
            return (HeapFault){harm, (uint16_t)block.data};
        }
        at = block.next > at ? block.next : heap.top;
    }
    return (HeapFault){0};
}

/* A plain claim begins with the only store through the top that has no index. */
HeapFault heap_fault_of_claim(const uint8_t *memory, uint16_t descriptor, uint16_t pc) {
    if (memory[pc] != STA_POINTER || pointer_of(memory, descriptor, pc) != TOP)
        return (HeapFault){0};
    Heap heap = heap_at(memory, descriptor);
    unsigned owner = word_at(&heap, heap_variables(memory, descriptor) + OWNER);
    unsigned data = word_at(&heap, owner);
    if (data <= heap.start || data > heap.top ||
        word_at(&heap, data - OWNER_BEFORE_DATA) != owner ||
        heap_fault_at(memory, descriptor, (uint16_t)owner).block != data)
        return (HeapFault){0};
    return (HeapFault){HEAP_CLAIMED_TWICE, (uint16_t)data};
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
