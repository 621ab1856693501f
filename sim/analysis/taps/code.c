/* Keeps one record for each instruction that has been at an address. */
#include "sim/analysis/taps/code.h"

#include <string.h>

/* Past this many records, an address keeps its latest whatever is written there. */
enum { RECORD_LIMIT = 1 << 18 };

void code_init(Code *code, Cpu *cpu, const Symbols *symbols, CpuModel model) {
    code->model = model;
    code->cpu = cpu;
    code->symbols = symbols;
    code->records = array_of(CodeRecord);
    code->live_overlays = g_hash_table_new(NULL, NULL);
}

void code_deinit(Code *code) {
    g_array_unref(code->records);
    g_hash_table_unref(code->live_overlays);
}

static const uint8_t *bytes_at(const Code *code, uint16_t address) {
    static const uint8_t none[3];
    return code->latest[address] ? code_record(code, code->latest[address])->cost.bytes : none;
}

Instruction code_instruction(const Code *code, uint16_t address) {
    return instruction_decode(code->model, address, bytes_at(code, address));
}

Opcode code_opcode(const Code *code, uint16_t address) {
    return opcode_describe(code->model, *bytes_at(code, address));
}

Overlay code_overlay(const Code *code, uint16_t address, uint32_t function) {
    uint32_t latest = code->latest[address], number = latest;
    while (number && code_record(code, number)->cost.function != function)
        number = code_record(code, number)->older;
    return latest ? code_record(code, number ? number : latest)->cost.overlay : NO_OVERLAY;
}

/* Moves the address's record for this instruction to the front, if there is one. */
static CodeRecord *recall(Code *code, uint16_t address, Overlay overlay) {
    uint32_t *latest = &code->latest[address];
    for (uint32_t *link = latest; *link; link = &code_record(code, *link)->older) {
        uint32_t number = *link;
        CodeRecord *record = code_record(code, number);
        if (record->cost.overlay == overlay &&
            record->cost.bytes[0] == code->cpu->memory[address]) {
            *link = record->older;
            record->older = *latest;
            *latest = number;
            return record;
        }
    }
    if (!*latest || code->records->len < RECORD_LIMIT)
        return NULL;
    code->merged = true;
    return code_record(code, *latest);
}

uint32_t code_begin(Code *code, uint16_t address) {
    Overlay overlay = symbols_overlay_at(code->symbols, address, code->cpu->memory);
    if (overlay != NO_OVERLAY)
        g_hash_table_add(code->live_overlays, GUINT_TO_POINTER(overlay));
    CodeRecord *known = recall(code, address, overlay);
    if (known) {
        known->live = true;
        return 0;
    }
    CodeRecord record = {
        {.address = address, .overlay = overlay}, code->latest[address], .live = true};
    memcpy(record.cost.bytes, code->cpu->memory + address, sizeof record.cost.bytes);
    Instruction instruction = instruction_decode(code->model, address, record.cost.bytes);
    record.names_device = cpu_is_device(code->cpu, instruction.address);
    g_array_append_val(code->records, record);
    return code->latest[address] = code->records->len;
}

static void collect(const Code *code, CodeRecord *record) {
    AddressCost cost = cpu_cost(code->cpu, record->cost.address), *total = &record->cost.cost;
    total->count += cost.count;
    total->cycles += cost.cycles;
    total->ticks += cost.ticks;
    total->crossings += cost.crossings;
    total->wait_ticks += cost.wait_ticks;
    record->live = false;
}

void code_end(Code *code, uint16_t address) {
    if (code->latest[address])
        collect(code, code_record(code, code->latest[address]));
}

G_GNUC_NO_INLINE void code_unload(Code *code, Overlay overlay) {
    if (!g_hash_table_remove(code->live_overlays, GUINT_TO_POINTER(overlay)))
        return;
    EACH (CodeRecord, record, code->records) {
        if (record->live && record->cost.overlay == overlay) {
            collect(code, record);
            cpu_forget(code->cpu, record->cost.address);
        }
    }
}

void code_reset(Code *code) {
    cpu_clear_costs(code->cpu);
    EACH (CodeRecord, record, code->records) {
        record->cost.cost = (AddressCost){0};
        record->cost.early_count = 0;
    }
}

void code_end_early(Code *code) {
    EACH (CodeRecord, record, code->records) {
        record->cost.early_count = record->cost.cost.count;
        if (record->live)
            record->cost.early_count += cpu_cost(code->cpu, record->cost.address).count;
    }
}

void code_close(Code *code) {
    EACH (CodeRecord, record, code->records)
        if (record->live)
            collect(code, record);
}
