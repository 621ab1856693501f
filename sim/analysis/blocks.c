#include "sim/analysis/blocks.h"

enum { NEXT_OFFSET = 3, PLACED_BYTES = 11, SIZED_BYTES = 15, RELOAD_MASK = 0x30, SKIP = 0x04 };

/* Writes to a block belong to one update until a byte is written twice, or the writer has spent
 * UPDATE_CYCLES on other things. A block that only its drawer has written for PRIVATE_WRITES is not
 * watched again until another task draws it. */
enum { UPDATE_CYCLES = 400, PRIVATE_WRITES = 64, CHAIN_LIMIT = 256, BLOCK_LIMIT = 8192 };

typedef struct {
    Actor writer;
    uint16_t written;                  /* a bit for each byte */
    const Task *drawn_by, *written_by; /* another task, since the writer's last write */
} Update;

typedef struct {
    uint16_t address;
    uint8_t size;
    const Task *drawer;
    unsigned private_writes;
    Update updates[2]; /* the latest, and the one that it cut into */
} Block;

void blocks_init(Blocks *blocks, Hazards *hazards, Watches *watches) {
    blocks->hazards = hazards;
    blocks->watches = watches;
    blocks->list = g_array_new(false, false, sizeof(Block));
}

void blocks_deinit(Blocks *blocks) { g_array_unref(blocks->list); }

static Block *block_at(const Blocks *blocks, uint16_t address) {
    unsigned number = blocks->number_at[address];
    return number ? &g_array_index(blocks->list, Block, number - 1) : NULL;
}

static void watch(Blocks *blocks, const Block *block, bool on) {
    for (uint16_t i = 0; i < block->size; i++)
        watches_set(blocks->watches, block->address + i, WATCHER_BLOCK, on);
}

static Block *add_block(Blocks *blocks, uint16_t address) {
    if (blocks->list->len >= BLOCK_LIMIT)
        return NULL;
    uint8_t control = blocks->watches->cpu->memory[address + 1];
    Block block = {.address = address, .size = control & RELOAD_MASK ? SIZED_BYTES : PLACED_BYTES};
    g_array_append_val(blocks->list, block);
    for (uint16_t i = 0; i < block.size; i++)
        blocks->number_at[(uint16_t)(address + i)] = (uint16_t)blocks->list->len;
    return block_at(blocks, address);
}

/* Brings the actor's update to the front, starting a new one if it has none under way. */
static Update *own_update(Block *block, const Actor *actor) {
    Update *updates = block->updates;
    if (updates[0].writer.run != actor->run) {
        Update other = updates[0];
        updates[0] = updates[1];
        updates[1] = other;
    }
    if (updates[0].writer.run != actor->run ||
        actor->cycles - updates[0].writer.cycles > UPDATE_CYCLES)
        updates[0] = (Update){.writer = *actor};
    return updates;
}

static void draw(Blocks *blocks, Block *block, const Actor *actor, const Event *go) {
    if (block->drawer != actor->task) {
        block->drawer = actor->task;
        block->private_writes = 0;
        watch(blocks, block, true);
    }
    if (block->private_writes >= PRIVATE_WRITES)
        return;
    Update *update = own_update(block, actor);
    if (update->written && update->written_by && update->drawn_by)
        hazards_raise(blocks->hazards, HAZARD_INTERRUPTED_SPRITES, ~actor->task->index, 1,
                      (Scene){go->end.ticks, go->pc, actor->task, update->written_by},
                      "%s reused the sprite block at $%04X before %s had drawn it",
                      update->written_by->name, block->address, actor->task->name);
    update->written = 0;
    block->updates[1].drawn_by = actor->task;
}

G_GNUC_NO_INLINE void blocks_draw(Blocks *blocks, const Actor *actor, uint16_t first,
                                  const Event *go) {
    const uint8_t *memory = blocks->watches->cpu->memory;
    unsigned address = first;
    for (unsigned i = 0; i < CHAIN_LIMIT && address >> 8 && address < MEMORY_SIZE - SIZED_BYTES;
         i++) {
        Block *block = block_at(blocks, (uint16_t)address);
        if (!block || block->address != address)
            block = add_block(blocks, (uint16_t)address);
        if (block && !(memory[address + 1] & SKIP))
            draw(blocks, block, actor, go);
        address = (unsigned)memory[address + NEXT_OFFSET + 1] << 8 | memory[address + NEXT_OFFSET];
    }
}

G_GNUC_NO_INLINE void blocks_write(Blocks *blocks, const Actor *actor, const Event *write) {
    Block *block = &g_array_index(blocks->list, Block, blocks->number_at[write->target] - 1);
    Update *update = own_update(block, actor);
    uint16_t byte = (uint16_t)(1U << (write->target - block->address));
    if (update->written & byte)
        update->written = 0;
    if (update->written && update->drawn_by)
        hazards_raise(blocks->hazards, HAZARD_INTERRUPTED_SPRITES, ~actor->task->index, 1,
                      (Scene){write->end.ticks, write->pc, actor->task, update->drawn_by},
                      "%s drew the sprite block at $%04X while %s had half written it",
                      update->drawn_by->name, block->address, actor->task->name);
    *update = (Update){.writer = *actor, .written = update->written | byte};
    block->updates[1].written_by = actor->task;

    block->private_writes = actor->task == block->drawer ? block->private_writes + 1 : 0;
    if (block->private_writes >= PRIVATE_WRITES)
        watch(blocks, block, false);
}
