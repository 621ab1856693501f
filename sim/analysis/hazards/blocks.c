/* Follows the writers of shared sprite control blocks. */
#include "sim/analysis/hazards/blocks.h"

#include "sim/analysis/records.h"

enum { NEXT_OFFSET = 3, PLACED_BYTES = 11, SIZED_BYTES = 15, RELOAD_MASK = 0x30, SKIP = 0x04 };

/* Writes to a block belong to one update until a byte is written twice, or the writer has spent
 * this long on other things. */
enum { UPDATE_CYCLES = 400 };

/* What the taps know of the block that starts at an address. */
typedef struct {
    uint32_t news; /* Touches.news when its writers were last looked at */
    uint32_t draw; /* the last that included it, which ends a chain that runs in a circle */
    Strands users;
} Drawn;

typedef struct {
    uint32_t run;
    uint64_t cycles;                   /* the writer's own, at its last write */
    uint16_t written;                  /* a bit for each byte */
    const Task *drawn_by, *written_by; /* another task, since then */
} Update;

/* What the books know of one that is shared. */
typedef struct {
    uint16_t address;
    Update updates[2]; /* the latest, and the one that it cut into */
} Block;

struct Blocks {
    Hazards *hazards;
    Touches *touches;
    uint32_t draws;
    GHashTable *shared; /* Block by its address */
    Drawn drawn[MEMORY_SIZE];
    Block *holders[MEMORY_SIZE];
};

Blocks *blocks_new(Hazards *hazards, Touches *touches) {
    Blocks *blocks = g_new0(Blocks, 1);
    blocks->hazards = hazards;
    blocks->touches = touches;
    blocks->shared = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return blocks;
}

void blocks_free(Blocks *blocks) {
    g_hash_table_unref(blocks->shared);
    g_free(blocks);
}

static void tap_block(Blocks *blocks, uint16_t address, uint8_t control) {
    Touches *touches = blocks->touches;
    Drawn *drawn = &blocks->drawn[address];
    uint8_t size = control & RELOAD_MASK ? SIZED_BYTES : PLACED_BYTES;
    bool was_shared = strands_are_many(drawn->users);
    drawn->users |= touches->strand;
    for (unsigned i = 0; i < size && drawn->news != touches->news; i++)
        drawn->users |= touches->uses[address + i].writers;
    drawn->news = touches->news;
    if (!strands_are_many(drawn->users))
        return;
    for (uint16_t i = 0; i < size && !was_shared; i++)
        watches_set(touches->watches, address + i, WATCHER_BLOCK, true);
    Record *record = cpu_append(touches->cpu, LOG_BLOCK);
    record->target = address;
    record->value = size;
}

void blocks_tap(Blocks *blocks, uint16_t chain) {
    const uint8_t *memory = blocks->touches->cpu->memory;
    blocks->draws++;
    while (chain >> 8 && chain < MEMORY_SIZE - SIZED_BYTES &&
           blocks->drawn[chain].draw != blocks->draws) {
        blocks->drawn[chain].draw = blocks->draws;
        if (!(memory[chain + 1] & SKIP))
            tap_block(blocks, chain, memory[chain + 1]);
        chain = (uint16_t)(memory[chain + NEXT_OFFSET + 1] << 8 | memory[chain + NEXT_OFFSET]);
    }
}

/* Brings the actor's update to the front, starting a new one if it has none under way. */
static Update *own_update(Block *block, const Present *present) {
    Update *updates = block->updates;
    if (updates[0].run != present->actor_run) {
        Update other = updates[0];
        updates[0] = updates[1];
        updates[1] = other;
    }
    if (updates[0].run != present->actor_run ||
        present->own_cycles - updates[0].cycles > UPDATE_CYCLES)
        updates[0] = (Update){.run = present->actor_run, .cycles = present->own_cycles};
    return updates;
}

static void draw_block(Blocks *blocks, const Record *record, const Present *present, Scene scene) {
    void *key = GUINT_TO_POINTER(record->target);
    Block *block = g_hash_table_lookup(blocks->shared, key);
    if (!block)
        g_hash_table_insert(blocks->shared, key, block = g_new0(Block, 1));
    block->address = record->target;
    for (unsigned i = 0; i < record->value; i++)
        blocks->holders[record->target + i] = block;
    Update *update = own_update(block, present);
    scene.other = update->written_by;
    if (update->written && update->written_by && update->drawn_by)
        hazards_raise(blocks->hazards, HAZARD_INTERRUPTED_SPRITES, ~hazards_parties(scene), 1,
                      scene, "%s reused the sprite block at $%04X before %s had drawn it",
                      scene.other->name, block->address, scene.task->name);
    update->written = 0;
    block->updates[1].drawn_by = scene.task;
}

static void write_block(Blocks *blocks, Block *block, uint16_t address, const Present *present,
                        Scene scene) {
    Update *update = own_update(block, present);
    uint16_t byte = (uint16_t)(1U << (address - block->address));
    if (update->written & byte)
        update->written = 0;
    scene.other = update->drawn_by;
    if (update->written && update->drawn_by)
        hazards_raise(blocks->hazards, HAZARD_INTERRUPTED_SPRITES, ~hazards_parties(scene), 1,
                      scene, "%s drew the sprite block at $%04X while %s had half written it",
                      scene.other->name, block->address, scene.task->name);
    *update = (Update){present->actor_run, present->own_cycles, .written = update->written | byte};
    block->updates[1].written_by = scene.task;
}

void blocks_take(Blocks *blocks, const Record *record, const Present *present) {
    Scene scene = {present->now.ticks, record->pc, present->actor, NULL};
    if (record->kind == LOG_BLOCK)
        draw_block(blocks, record, present, scene);
    else if (blocks->holders[record->target])
        write_block(blocks, blocks->holders[record->target], record->target, present, scene);
}
