/* Sums the instructions that ran up by function, and the functions by task. */
#include "cmd/program/layout.h"

#include "cmd/report/figures.h"
#include "sim/cpu/disassemble.h"

#include <zlib.h>

/* A branch may skip this many bytes in one build and not in the next, so they count as run. */
enum { SKIPPED_BYTES = 16 };

static double switch_cycles_of(const GPtrArray *functions, unsigned function) {
    return figure_or_zero(functions->pdata[function], "switch_cycles");
}

/* What a function or an instruction is to the switches. Some functions only call the switcher, and
 * what else they run depends on play. */
typedef enum { ROLE_NONE, ROLE_CALLER, ROLE_SWITCHER } Role;

static Role *find_function_roles(const Report *report, const GPtrArray *functions) {
    enum { CALL_CYCLES = 7 }; /* more than a JSR, and less than that and any instruction */
    g_autofree double *call_cycles = g_new0(double, functions->len);
    const CallNode *calls = (const CallNode *)report->calls->data;
    for (const CallNode *call = calls; call < calls + report->calls->len; call++)
        if (call->parent != NO_PARENT && switch_cycles_of(functions, call->function) > 0)
            call_cycles[calls[call->parent].function] += CALL_CYCLES * (double)call->calls;
    Role *roles = g_new0(Role, functions->len);
    for (unsigned i = 0; i < functions->len; i++)
        if (switch_cycles_of(functions, i) > 0)
            roles[i] =
                switch_cycles_of(functions, i) > call_cycles[i] ? ROLE_SWITCHER : ROLE_CALLER;
    return roles;
}

static bool is_one_piece(const CodeCost *code, const CodeCost *next) {
    return code->function == next->function && next->address - code->address <= SKIPPED_BYTES;
}

/* By instruction. Code that several routines jump into counts for the first of them that ran it,
 * which need not have switched. So the code around a TXS belongs to the switches too. */
static Role *find_roles(const Report *report, const GPtrArray *functions) {
    enum { OPCODE_TXS = 0x9A };
    g_autofree Role *by_function = find_function_roles(report, functions);
    const CodeCost *all = (const CodeCost *)report->code->data;
    Role *roles = g_new0(Role, report->code->len);
    bool has_txs = false;
    for (unsigned first = 0, i = 0; i < report->code->len; i++) {
        has_txs |= all[i].bytes[0] == OPCODE_TXS && all[i].cost.count > 1;
        if (i + 1 < report->code->len && is_one_piece(&all[i], &all[i + 1]))
            continue;
        for (; first <= i; first++)
            if (all[first].cost.count && all[i].function < functions->len)
                roles[first] = has_txs ? ROLE_SWITCHER : by_function[all[i].function];
        has_txs = false;
    }
    return roles;
}

/* The part of an instruction's runs that were in switches. Code that the switches only jump into
 * has no such share of its own, but it runs no more often than they do. */
static double share_in_switches(const Report *report, const GPtrArray *functions,
                                const CodeCost *code) {
    double cycles = switch_cycles_of(functions, code->function);
    if (code->cost.wait_ticks)
        return 0;
    if (cycles > 0)
        return fmin(cycles / figure_number(functions->pdata[code->function], "self_cycles"), 1);
    return (double)code->cost.count <= figure_number(report->figures, "switches.count");
}

/* Whether an instruction always goes on to the one after it in `code`. */
static bool runs_on(const Report *report, unsigned index) {
    const CodeCost *code = &g_array_index(report->code, CodeCost, index);
    Instruction instruction = instruction_decode(report->model, code->address, code->bytes);
    return index + 1 < report->code->len && instruction.control == CONTROL_NONE &&
           code[1].address == code->address + instruction.length;
}

/* Which of a switcher's rarer paths run depends on play, and changes its checksum. So each block
 * of straight code has a checksum of its own too. */
static void add_blocks(cJSON *object, const Report *report, const GPtrArray *functions,
                       const Role *roles) {
    enum { USUAL_ENTRIES = 16 };
    const CodeCost *all = (const CodeCost *)report->code->data;
    g_autoptr(GString) usual = g_string_new(NULL), other = g_string_new(NULL);
    for (unsigned first = 0; first < report->code->len; first++) {
        if (roles[first] == ROLE_NONE)
            continue;
        uint64_t from_above = first && runs_on(report, first - 1) ? all[first - 1].cost.count : 0;
        if (all[first].cost.count <= from_above)
            continue;
        unsigned long checksum = crc32(0, all[first].bytes, 1);
        for (unsigned i = first; runs_on(report, i); i++)
            checksum = crc32(checksum, all[i + 1].bytes, 1);
        double entries = (double)(all[first].cost.count - from_above) *
                         share_in_switches(report, functions, &all[first]);
        GString *list = entries >= USUAL_ENTRIES && roles[first] == ROLE_SWITCHER ? usual : other;
        g_string_append_printf(list, "%s%04lx", list->len ? " " : "", checksum & 0xFFFF);
    }
    figure_add_text(object, "usual_blocks", usual->str);
    figure_add_text(object, "other_blocks", other->str);
}

static void describe_switch_code(Report *report, const GPtrArray *functions) {
    g_autofree Role *roles = find_roles(report, functions);
    unsigned long checksum = 0, placement = 0;
    unsigned crossings = 0;
    double crossing_cycles = 0, count = figure_number(report->figures, "switches.count");
    for (unsigned i = 0; i < report->code->len; i++) {
        const CodeCost *code = &g_array_index(report->code, CodeCost, i);
        if (roles[i] == ROLE_NONE)
            continue;
        checksum = crc32(checksum, code->bytes, 1);
        crossings += code->cost.crossings > 0;
        if (!code->cost.crossings)
            continue;
        placement ^= checksum; /* which of the instructions it is, wherever they lie */
        crossing_cycles +=
            (double)code->cost.crossings * share_in_switches(report, functions, code);
    }
    cJSON *object =
        cJSON_AddObjectToObject(cJSON_GetObjectItem(report->figures, "switches"), "code");
    figure_add(object, "checksum", (double)checksum);
    figure_add(object, "placement", (double)placement);
    figure_add(object, "crossings", crossings);
    add_blocks(object, report, functions, roles);
    double mean = figure_number(report->figures, "switches.cost_cycles.mean");
    crossing_cycles /= fmax(count, 1);
    figure_add(object, "crossing_cycles", round(100 * crossing_cycles) / 100);
    figure_add(object, "cost_cycles", round(100 * (mean - crossing_cycles)) / 100);
}

/* Of a function or a task. */
typedef struct {
    double crossings;
    uint32_t opcodes, addresses; /* checksums */
} CodeSum;

static uint32_t opcode_checksum(const uint8_t *opcode) { return (uint32_t)crc32(0, opcode, 1); }

static uint32_t skipped_opcodes(const Report *report, unsigned from, unsigned to) {
    uint32_t sum = 0;
    if (to - from > SKIPPED_BYTES || to > MEMORY_SIZE - 3)
        return 0;
    for (unsigned at = from; at < to;
         at += instruction_decode(report->model, (uint16_t)at, report->ram + at).length)
        sum += opcode_checksum(report->ram + at);
    return sum;
}

static void sum_functions(const Report *report, CodeSum *sums, size_t count) {
    const CodeCost *all = (const CodeCost *)report->code->data;
    for (unsigned i = 0; i < report->code->len; i++) {
        const CodeCost *code = &all[i];
        if (code->function >= count)
            continue;
        CodeSum *sum = &sums[code->function];
        Instruction instruction = instruction_decode(report->model, code->address, code->bytes);
        sum->crossings += (double)code->cost.crossings;
        sum->opcodes += opcode_checksum(code->bytes);
        sum->addresses += code->address + (instruction.has_address ? instruction.address : 0U);
        if (i + 1 < report->code->len && code[1].function == code->function)
            sum->opcodes +=
                skipped_opcodes(report, code->address + instruction.length, code[1].address);
    }
}

/* A function's crossings are shared out as its cycles are. */
static void sum_tasks(const Report *report, const GPtrArray *functions, const CodeSum *by_function,
                      CodeSum *sums) {
    for (unsigned i = 0; i < report->calls->len; i++) {
        const CallNode *call = &g_array_index(report->calls, CallNode, i);
        const CodeSum *part = &by_function[call->function];
        double cycles = fmax(figure_number(functions->pdata[call->function], "self_cycles"), 1);
        sums[call->task].crossings += fmin(part->crossings / cycles, 1) * (double)call->self.cycles;
        sums[call->task].opcodes += part->opcodes;
        sums[call->task].addresses += part->addresses;
    }
}

void layout_add(Report *report) {
    g_autoptr(GPtrArray) functions = figure_entries(report->figures, "functions");
    g_autoptr(GPtrArray) tasks = figure_entries(report->figures, "tasks");
    g_autofree CodeSum *by_function = g_new0(CodeSum, functions->len);
    g_autofree CodeSum *by_task = g_new0(CodeSum, tasks->len);
    describe_switch_code(report, functions);
    sum_functions(report, by_function, functions->len);
    sum_tasks(report, functions, by_function, by_task);
    for (unsigned i = 0; i < tasks->len; i++) {
        double cycles = fmax(figure_number(tasks->pdata[i], "cycles"), 1);
        cJSON *code = cJSON_AddObjectToObject(tasks->pdata[i], "code");
        figure_add(code, "checksum", by_task[i].opcodes);
        figure_add(code, "placement", by_task[i].addresses);
        figure_add(code, "crossing_share", round(1e5 * by_task[i].crossings / cycles) / 1e5);
    }
}
