/* Empty memory is a stretch of zeros, which the CPU takes for BRKs. */
#include "sim/analysis/crash.h"

/* A BRK that is meant has an opcode at most three bytes before it, or code soon after it. */
enum { EMPTY_BEFORE = 3, EMPTY_AFTER = 8, BRK_BYTES = 2, JSR_BYTES = 3 };

G_GNUC_NO_INLINE bool crash_is_in_empty_memory(const Tracker *tracker, uint16_t *address) {
    const uint8_t *memory = tracker->machine->cpu.memory;
    for (int at = MAX(*address - EMPTY_BEFORE, 0); at < MIN(*address + EMPTY_AFTER, MEMORY_SIZE);
         at++)
        if (memory[at])
            return false;
    while (*address >= BRK_BYTES && !memory[*address - BRK_BYTES] &&
           code_has_run(&tracker->code, *address - BRK_BYTES))
        *address -= BRK_BYTES;
    return true;
}

static void add_call_site(cJSON *list, const Tracker *tracker, uint16_t entry, uint16_t address) {
    Overlay overlay = symbols_overlay_at(tracker->symbols, address, tracker->machine->cpu.memory);
    g_autofree char *name = symbols_describe(tracker->symbols, entry, overlay);
    SourceLine line = symbols_line(tracker->symbols, address, overlay);
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "name", name);
    cJSON_AddNumberToObject(row, "address", address);
    cJSON_AddItemToObject(row, "file",
                          line.file ? cJSON_CreateString(line.file) : cJSON_CreateNull());
    cJSON_AddItemToObject(row, "line",
                          line.file ? cJSON_CreateNumber(line.line) : cJSON_CreateNull());
    cJSON_AddItemToArray(list, row);
}

cJSON *crash_backtrace(Tracker *tracker, uint16_t pc) {
    lookahead_release(tracker);
    const Thread *thread = tracker->thread;
    cJSON *list = cJSON_CreateArray();
    add_call_site(list, tracker, pc, pc);
    for (const Frame *frame = thread->top; frame > thread->frames; frame--) {
        if (frame->kind == FRAME_BARRIER)
            continue;
        uint16_t site = frame->kind == FRAME_CALL        ? frame_resume(frame) - JSR_BYTES
                        : frame->kind == FRAME_INTERRUPT ? frame_resume(frame)
                                                         : frame->node->site;
        add_call_site(list, tracker, frame[-1].node->function->address, site);
    }
    return list;
}
