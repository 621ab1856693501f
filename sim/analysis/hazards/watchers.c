/* Hands the log's records to each watcher of hazards. */
#include "sim/analysis/hazards/watchers.h"

#include "sim/analysis/guests/runtime.h"
#include "sim/analysis/hazards/blocks.h"
#include "sim/analysis/hazards/c_stacks.h"
#include "sim/analysis/hazards/devices.h"
#include "sim/analysis/hazards/heap_damage.h"
#include "sim/analysis/hazards/losses.h"
#include "sim/analysis/hazards/races.h"
#include "sim/analysis/hazards/stacks.h"
#include "sim/analysis/hazards/stuck.h"
#include "sim/analysis/records.h"
#include "sim/notes.h"

/* What the machine reads at every turn must not share a cache line with what the books write. */
struct Watchers {
    Cc65 cc65;
    CStacks c_stacks;
    HeapDamage heap;
    Touches touches;

    /* In the books. */
    Hazards *hazards;
    uint32_t turn, masked_turn;
    uint64_t masked_tick;
    Races *races;
    Devices *devices;
    Blocks *blocks;
    Stacks stacks;
    uint64_t second_ticks;
    uint8_t stack_top; /* of the thread that is being started */
    Stuck stuck;
};

G_GNUC_NO_INLINE FLAT static void watch_turn_fully(Watchers *watchers, const Record *record) {
    bool is_new = touches_turn(&watchers->touches, record);
    if (watchers->cc65.has_stack)
        c_stacks_turn(&watchers->c_stacks, is_new);
}

FLAT static void watch_turn(void *context, const Record *record) {
    Watchers *watchers = context;
    if (!touches_turn_quietly(&watchers->touches, record))
        watch_turn_fully(watchers, record);
    else if (!watchers->c_stacks.probing && watchers->cc65.has_stack)
        c_stacks_turn(&watchers->c_stacks, false);
}

Watchers *watchers_new(Watches *watches, const Machine *machine, Hazards *hazards) {
    Watchers *watchers = g_new0(Watchers, 1);
    watchers->cc65 = cc65_from_symbols(hazards->symbols);
    touches_init(&watchers->touches, machine->model, watches, hazards->symbols, &watchers->cc65);
    watchers->races = races_new(hazards, &watchers->cc65);
    watchers->devices = devices_new(hazards);
    watchers->blocks = blocks_new(hazards, &watchers->touches);
    stacks_init(&watchers->stacks, hazards, watches->cpu->s);
    c_stacks_init(&watchers->c_stacks, hazards, &watchers->touches);
    watchers->heap = (HeapDamage){hazards, .touches = &watchers->touches};
    watchers->hazards = hazards;
    watchers->stuck.hazards = hazards;
    watchers->second_ticks = machine->ticks_per_second;
    watches->cpu->log.turn = watch_turn;
    watches->cpu->log.turn_context = watchers;
    return watchers;
}

void watchers_free(Watchers *watchers) {
    races_free(watchers->races);
    devices_free(watchers->devices);
    blocks_free(watchers->blocks);
    stacks_deinit(&watchers->stacks);
    c_stacks_deinit(&watchers->c_stacks);
    g_free(watchers);
}

void watchers_tap(Watchers *watchers, TapReason reason, uint16_t address) {
    Touches *touches = &watchers->touches;
    if (reason == TAP_LOAD || reason == TAP_STORE) {
        touches_tap(touches, address, reason == TAP_STORE);
        c_stacks_touch(&watchers->c_stacks, address, reason == TAP_STORE);
    } else if (reason == TAP_EXECUTE) {
        touches_execute(touches, address);
        if (watches_has(touches->watches, address, WATCHER_HEAP_CODE))
            heap_damage_execute(&watchers->heap, address);
    } else if (reason == TAP_FIRST) {
        touches_first(touches, address);
        heap_damage_first(&watchers->heap, address);
        if (spans_copy_stack(&touches->spans, address))
            cpu_append(touches->cpu, LOG_STACK_COPY);
    } else if (reason == TAP_OVERWRITE) {
        spans_remove(&touches->spans, address);
    } else if (reason == TAP_DRAW) {
        blocks_tap(watchers->blocks, address);
    } else if (reason == TAP_WRITTEN && watches_has(touches->watches, address, WATCHER_HEAP)) {
        heap_damage_written(&watchers->heap, address);
    }
}

void watchers_scan(Watchers *watchers) {
    if (cc65_scan(&watchers->cc65, watchers->touches.cpu->memory))
        c_stacks_turn(&watchers->c_stacks, true);
}

void watchers_heap(Watchers *watchers, uint16_t descriptor) {
    heap_damage_watch(&watchers->heap, descriptor);
}

static void declare_thread(Watchers *watchers, const Record *record) {
    RuntimeObject thread = {record->data};
    uint8_t size = thread.stack_bytes + RUNTIME_EXIT_BYTES;
    if (record->value == THREAD_STACK_TOP) {
        watchers->stack_top = (uint8_t)record->target;
    } else if (record->value == THREAD_IN_C) {
        c_stacks_declare(&watchers->c_stacks, thread.c_stack_top, thread.c_stack_bytes);
    } else {
        stacks_declare(&watchers->stacks, watchers->stack_top, thread.stack_bytes, thread.entry);
        stuck_declare(&watchers->stuck, thread.number, watchers->stack_top, size);
    }
}

G_GNUC_NO_INLINE static void watch_record(Watchers *watchers, const Record *record,
                                          const Present *present) {
    switch (record->kind) {
    case LOG_TOUCH:
        races_touch(watchers->races, record, present, watchers->turn,
                    watchers->masked_turn == watchers->turn);
        break;
    case LOG_CELL_STORE:
        races_cell_store(watchers->races, record, present);
        break;
    case LOG_C_STACK:
        c_stacks_take(&watchers->c_stacks, record, present);
        break;
    case LOG_WRAP:
        stacks_wrap(&watchers->stacks, record, present);
        break;
    case LOG_STACK_COPY:
        watchers->stacks.copied = true;
        break;
    case LOG_THREAD:
        declare_thread(watchers, record);
        break;
    case LOG_LOCK:
    case LOG_BACKGROUND:
        stuck_take(&watchers->stuck, record, present);
        break;
    case LOG_HEAP_DAMAGE:
        heap_damage_take(&watchers->heap, record, present);
        break;
    case LOG_BLOCK:
    case LOG_WRITE:
        blocks_take(watchers->blocks, record, present);
        break;
    case LOG_SUZY:
    case LOG_CART:
    case LOG_EEPROM_BUSY:
    case LOG_SLEEP:
        devices_take(watchers->devices, record, present);
        break;
    default:
        break;
    }
}

void watchers_take(Watchers *watchers, const Record *record, const Present *present) {
    if (record->kind == LOG_INTERRUPT || record->kind == LOG_RTI) {
        watchers->turn++;
    } else if (record->kind == LOG_TXS) {
        watchers->turn++;
        stacks_txs(&watchers->stacks, record, present);
    } else if (record->kind == LOG_MASK) {
        watchers->masked_turn = watchers->turn;
        watchers->masked_tick = present->now.ticks;
    } else if (record->kind < LOG_RAISE || record->kind > LOG_SWAP) {
        watch_record(watchers, record, present);
    }
}

void watchers_resume(Watchers *watchers, const Present *present, bool is_new) {
    stacks_resume(&watchers->stacks, present, is_new);
    if (G_UNLIKELY(is_new)) {
        c_stacks_begin(&watchers->c_stacks, present);
        stuck_begin(&watchers->stuck, present);
    }
}

void watchers_close(Watchers *watchers, const Present *present) {
    const Cpu *cpu = watchers->touches.cpu;
    stacks_close(&watchers->stacks, cpu, present);
    stuck_close(&watchers->stuck, present, watchers->second_ticks);
    heap_damage_close(&watchers->heap);
    if (cpu->p & FLAG_I && !present->interrupts && spans_halt(&watchers->touches.spans, cpu->pc))
        losses_forgive(watchers->hazards, watchers->masked_tick);
    hazards_close(watchers->hazards);
}

void watchers_notes(const Watchers *watchers, cJSON *root) {
    const Touches *touches = &watchers->touches;
    if (touches->unwatched_turns)
        notes_add(root, "races-sampled", NULL,
                  "the tasks share so much memory that races were looked for at only %.0f%% of the "
                  "interrupts and switches; a rare one may have been missed",
                  100 - 100.0 * (double)touches->unwatched_turns / touches->cpu->turns);
    if (touches->scratch_full)
        notes_add(root, "races-sampled", NULL,
                  "the tasks share over %d cells of scratch memory, and the rest were not watched",
                  SCRATCH_LIMIT);
}
