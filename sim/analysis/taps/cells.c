/* Keeps each cell's value at the machine's present. The CPU's stores say what they wrote; after
 * anybody else has had the memory, it is compared. */
#include "sim/analysis/taps/cells.h"

void watched_cells_init(WatchedCells *cells, Watches *watches, const RunSpec *spec) {
    Cpu *cpu = watches->cpu;
    g_assert(spec->watch_count <= WATCH_LIMIT);
    *cells = (WatchedCells){.cpu = cpu, .specs = spec->watches, .count = spec->watch_count};
    cpu->log.taps_sprites = cells->count;
    for (size_t i = 0; i < cells->count; i++) {
        for (unsigned byte = 0; byte < cells->specs[i].size; byte++) {
            uint16_t address = (uint16_t)(cells->specs[i].address + byte);
            cells->values[i].known[byte] = !cpu_is_device(cpu, address);
            cells->values[i].bytes[byte] = cells->values[i].known[byte] ? cpu->memory[address] : 0;
            watches_set(watches, address, WATCHER_CELL, true);
        }
    }
}

/* Returns whether that is a change. */
static bool set_byte(WatchedCells *cells, size_t i, unsigned byte, uint8_t value) {
    bool changes = !cells->values[i].known[byte] || cells->values[i].bytes[byte] != value;
    cells->values[i].known[byte] = true;
    cells->values[i].bytes[byte] = value;
    return changes;
}

static Record *log_change(const WatchedCells *cells, size_t i, Changer changer) {
    Record *record = cpu_append(cells->cpu, LOG_CHANGE);
    record->target = (uint16_t)i;
    record->data = (unsigned)cells->values[i].bytes[1] << 8 | cells->values[i].bytes[0];
    record->value = (uint8_t)changer;
    return record;
}

void watched_cells_written(WatchedCells *cells, Record store) {
    g_assert(store.kind == LOG_WRITE);
    for (size_t i = 0; i < cells->count; i++) {
        unsigned byte = (uint16_t)(store.target - cells->specs[i].address);
        if (byte < cells->specs[i].size && set_byte(cells, i, byte, store.value)) {
            Record *record = log_change(cells, i, CHANGER_CPU);
            record->start = store.start;
            record->pc = store.pc;
        }
    }
}

void watched_cells_compare(WatchedCells *cells, Changer changer, uint16_t address) {
    for (size_t i = 0; i < cells->count; i++) {
        bool changed = false;
        for (unsigned byte = 0; byte < cells->specs[i].size; byte++) {
            uint16_t at = (uint16_t)(cells->specs[i].address + byte);
            if (!cpu_is_device(cells->cpu, at) && (changer == CHANGER_SUZY || at == address))
                changed |= set_byte(cells, i, byte, cells->cpu->memory[at]);
        }
        if (changed)
            log_change(cells, i, changer)->data |= (uint64_t)address << 16;
    }
}
