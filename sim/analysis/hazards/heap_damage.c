/* Catches damage to the runtime's heap. */
#include "sim/analysis/hazards/heap_damage.h"

#include "sim/analysis/guests/heap.h"
#include "sim/analysis/records.h"

void heap_damage_watch(HeapDamage *damage, uint16_t descriptor) {
    damage->descriptor = descriptor;
    for (unsigned address = 0; address < MEMORY_SIZE && damage->hindsight->heap_damaged; address++)
        if (hindsight_knows(damage->hindsight, FACT_DAMAGED, (uint16_t)address))
            watches_set(damage->watches, (uint16_t)address, WATCHER_HEAP, true);
}

void heap_damage_tap(HeapDamage *damage, const Touches *touches, uint16_t address) {
    const Spans *spans = &touches->spans;
    Cpu *cpu = damage->watches->cpu;
    if (!watches_has(damage->watches, address, WATCHER_HEAP))
        return;
    HeapFault fault = heap_fault(cpu->memory, damage->descriptor);
    bool is_own = mode_has_pointer(spans_opcode(spans, cpu->pc).mode) &&
                  heap_has_pointer(cpu->memory, damage->descriptor, spans_operand(spans, cpu->pc));
    bool is_cause = address - (unsigned)fault.header < fault.header_bytes ||
                    address - (unsigned)fault.owner < sizeof(uint16_t);
    uint16_t broken = !fault.message ? 0 : is_cause && !is_own ? fault.header : damage->broken;
    if (broken == damage->broken)
        return;
    damage->broken = broken;
    Record *record = cpu_append(cpu, LOG_HEAP_STORE);
    record->target = address;
    record->data = touches_site(touches);
}

void heap_damage_take(HeapDamage *damage, const Record *record, const Present *present) {
    damage->culprit = (Scene){present->now.ticks, (uint16_t)record->data, present->task, NULL};
    damage->address = record->target;
}

/* A run may end while the heap's own code is rearranging it. No store is then to blame. */
void heap_damage_close(HeapDamage *damage) {
    const uint8_t *memory = damage->watches->cpu->memory;
    HeapFault fault = damage->descriptor ? heap_fault(memory, damage->descriptor) : (HeapFault){0};
    if (!fault.message)
        return;
    damage->hindsight->heap_damaged = true;
    for (unsigned i = 0; i < fault.header_bytes + sizeof(uint16_t); i++)
        hindsight_learn(damage->hindsight, FACT_DAMAGED,
                        (uint16_t)(i < fault.header_bytes ? fault.header + i
                                                          : fault.owner + i - fault.header_bytes),
                        SPOILT_BOOKS);
    if (damage->broken != fault.header)
        return;
    Scene scene = damage->culprit;
    g_autofree char *place = hazards_place(damage->hazards, scene.pc);
    scene.tick = MAX(scene.tick, damage->hazards->window->start.ticks);
    hazards_raise(damage->hazards, HAZARD_HEAP_DAMAGE, 0, 1, scene,
                  "%s damaged the heap's block at $%04X with a store to $%04X at %s: %s",
                  scene.task->name, fault.header + fault.header_bytes, damage->address, place,
                  fault.message);
}
