#include "sim/analysis/discovery.h"

#include "sim/cpu/disassemble.h"

enum { OPCODE_JSR = 0x20, OPCODE_PLA = 0x68, OPCODE_PLY = 0x7A, OPCODE_TSX = 0xBA };
enum { OPCODE_PLX = 0xFA };

/* Memory is scanned for marks when new code runs: in a new page, after a while, or over old code.
 */
enum { SCAN_CYCLES = 20000, REPLACEMENT_SCANS = 64, TSX_SITE_LIMIT = 64 };

/* How far before its dispatch a loop may begin; and the instructions between two pulls. */
enum { LOOP_BYTES = 128, PULL_DISTANCE = 12 };

void discovery_init(Discovery *discovery, Probes *probes) {
    *discovery = (Discovery){.tsx_sites = g_array_new(false, false, sizeof(uint16_t))};
    marks_init(&discovery->marks, probes);
}

void discovery_deinit(Discovery *discovery) {
    marks_deinit(&discovery->marks);
    g_array_unref(discovery->tsx_sites);
}

static void scan_if_due(Discovery *discovery, const Event *event) {
    bool *has_run = &discovery->page_has_run[event->pc >> 8];
    bool replaced = discovery->replaced && discovery->replacements++ < REPLACEMENT_SCANS;
    if (!*has_run || replaced || event->end.cycles > discovery->scan_cycle + SCAN_CYCLES) {
        marks_scan(&discovery->marks);
        cells_scan(discovery->marks.probes->tracker);
        discovery->scan_cycle = event->end.cycles;
    }
    *has_run = true;
    discovery->replaced = false;
}

static bool is_pull(uint8_t opcode) {
    return opcode == OPCODE_PLA || opcode == OPCODE_PLX || opcode == OPCODE_PLY;
}

static bool has_return_on_top(const Tracker *tracker) {
    const Cpu *cpu = &tracker->machine->cpu;
    const uint8_t *stack = cpu->memory + STACK_PAGE;
    uint16_t call =
        (uint16_t)((stack[(uint8_t)(cpu->s + 2)] << 8 | stack[(uint8_t)(cpu->s + 1)]) - 2);
    return cpu->memory[call] == OPCODE_JSR && code_has_run(&tracker->code, call);
}

static void add_saver(Discovery *discovery, uint16_t pc) {
    if (discovery->tsx_sites->len < TSX_SITE_LIMIT)
        g_array_append_val(discovery->tsx_sites, pc);
}

/* The pull at `first` takes half of a return address, and the next one the rest. */
static void watch_pulls(Discovery *discovery, uint16_t first) {
    Probes *probes = discovery->marks.probes;
    const Machine *machine = probes->tracker->machine;
    const uint8_t *memory = machine->cpu.memory;
    uint16_t next = first + 1, pc = next;
    for (int i = 0; i < PULL_DISTANCE && !is_pull(memory[pc]); i++)
        pc += instruction_decode(machine->model, pc, memory + pc).length;
    if (!is_pull(memory[pc]))
        return;
    probes_add(probes, (Probe){.kind = STEP_PULLED, .place = {.address = pc + 1}});
    /* Unless it is thrown away, that is another way to save one's place. */
    if (pc != next || memory[pc] != memory[first])
        add_saver(discovery, first);
}

/* A routine with a role may be entered with no JSR or JMP to announce it. */
static void watch_entry(Probes *probes, uint16_t from, uint16_t address) {
    const Functions *functions = &probes->tracker->functions;
    if (address > from && functions->known[address] && functions_have_role(functions, address))
        probes_add(probes, (Probe){.kind = STEP_ENTRY, .place = {.address = address}});
}

/* A handler that a JMP has entered may end with a jump back to the loop around that JMP. */
static void watch_rejoin(Probes *probes, uint16_t from, uint16_t address) {
    const Tracker *tracker = probes->tracker;
    if (!tracker->spec->queue_count || !code_has_run(&tracker->code, address))
        return;
    for (unsigned pc = address; pc < MIN(address + (unsigned)LOOP_BYTES, MEMORY_SIZE) && pc != from;
         pc++)
        for (const Probe *probe = probes->at[pc]; probe; probe = probe->next)
            if (probe->kind == STEP_DISPATCH && !probe->marks &&
                tracker->machine->cpu.memory[pc] != OPCODE_JSR)
                probes_add(probes, (Probe){.kind = STEP_REJOIN, .place = {.address = address}});
}

static void inspect(Discovery *discovery, uint16_t pc) {
    Probes *probes = discovery->marks.probes;
    Tracker *tracker = probes->tracker;
    const uint8_t *bytes = tracker->machine->cpu.memory + pc;
    Instruction instruction = instruction_decode(tracker->machine->model, pc, bytes);
    uint16_t next = pc + instruction.length;
    if (instruction.control == CONTROL_CALL)
        functions_declare(&tracker->functions, instruction.address);
    if (instruction.control == CONTROL_NONE || instruction.control == CONTROL_BRANCH ||
        instruction.control == CONTROL_CALL)
        watch_entry(probes, pc, next);
    if (instruction.control == CONTROL_BRANCH ||
        (instruction.control == CONTROL_JUMP && instruction.length == 2))
        watch_entry(probes, pc, instruction.address);
    if (instruction.control == CONTROL_BRANCH || instruction.control == CONTROL_JUMP)
        watch_rejoin(probes, pc, instruction.address);
    if (bytes[0] == OPCODE_TSX)
        add_saver(discovery, pc);
    if (is_pull(bytes[0]) && has_return_on_top(tracker))
        watch_pulls(discovery, pc);
}

void discovery_first(Discovery *discovery, const Event *event) {
    Tracker *tracker = discovery->marks.probes->tracker;
    Step step = *event;
    step.count = code_begin(&tracker->code, event->pc);
    if (!step.count)
        return;
    scan_if_due(discovery, event);
    inspect(discovery, event->pc);
    tracker_step(tracker, &step);
}

void discovery_overwrite(Discovery *discovery, const Event *event) {
    discovery->replaced = true;
    code_end(&discovery->marks.probes->tracker->code, event->target);
}

bool discovery_saw_tsx(Discovery *discovery) {
    const Cpu *cpu = &discovery->marks.probes->tracker->machine->cpu;
    uint64_t runs = 0;
    for (guint i = 0; i < discovery->tsx_sites->len; i++)
        runs += cpu_cost(cpu, g_array_index(discovery->tsx_sites, uint16_t, i)).count;
    bool saw = runs != discovery->tsx_runs;
    discovery->tsx_runs = runs;
    return saw;
}
