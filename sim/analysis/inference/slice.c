/* Walks the steps backwards, with the set of registers and bytes that the target still needs. A
 * loaded value needs its byte, its index and its pointer. */
#include "sim/analysis/inference/slice.h"

#include "sim/analysis/guests/cc65.h"
#include "sim/arrays.h"
#include "sim/cpu/instructions.h"

#include <string.h>

/* Registers are numbered on from memory. */
enum { NO_REGISTER = MEMORY_SIZE, REGISTER_A, REGISTER_X, REGISTER_Y, CELL_COUNT };

typedef struct {
    Record record;
    StepData data;
    Site site;
} SlicedStep;

typedef struct {
    Sites sites;
    Cc65 cc65;
    GArray *steps; /* SlicedStep */
    bool interrupted;
    Slice slice;
    bool needed[CELL_COUNT];
} Slicer;

/* The register that each operation sets, and the one that it reads. */
static const struct {
    unsigned to, from;
} moves[OP_ILLEGAL + 1] = {
    [OP_LDA] = {REGISTER_A},
    [OP_LDX] = {REGISTER_X},
    [OP_LDY] = {REGISTER_Y},
    [OP_PLA] = {REGISTER_A},
    [OP_PLX] = {REGISTER_X},
    [OP_PLY] = {REGISTER_Y},
    [OP_TSX] = {REGISTER_X},
    [OP_STA] = {0, REGISTER_A},
    [OP_STX] = {0, REGISTER_X},
    [OP_STY] = {0, REGISTER_Y},
    [OP_PHA] = {0, REGISTER_A},
    [OP_PHX] = {0, REGISTER_X},
    [OP_PHY] = {0, REGISTER_Y},
    [OP_TAX] = {REGISTER_X, REGISTER_A},
    [OP_TAY] = {REGISTER_Y, REGISTER_A},
    [OP_TXA] = {REGISTER_A, REGISTER_X},
    [OP_TYA] = {REGISTER_A, REGISTER_Y},
    [OP_ADC] = {REGISTER_A, REGISTER_A},
    [OP_SBC] = {REGISTER_A, REGISTER_A},
    [OP_AND] = {REGISTER_A, REGISTER_A},
    [OP_ORA] = {REGISTER_A, REGISTER_A},
    [OP_EOR] = {REGISTER_A, REGISTER_A},
};

static void keep_step(void *context, const Record *record) {
    Slicer *slicer = context;
    StepData data;
    memcpy(&data, &record->data, sizeof data);
    if (record->kind == LOG_STEP)
        array_add(slicer->steps, SlicedStep, *record, data,
                  sites_at(&slicer->sites, record->pc, data.y));
    slicer->interrupted |= record->kind == LOG_INTERRUPT;
    sites_follow(&slicer->sites, record);
}

static unsigned index_of(Mode mode) {
    return mode_is_by_x(mode) ? REGISTER_X : mode_is_by_y(mode) ? REGISTER_Y : NO_REGISTER;
}

static unsigned on_stack(const Record *step, int offset) {
    return STACK_PAGE + (uint8_t)(step->s + offset);
}

static void add_load(Slice *slice, Site site, uint16_t slot) {
    for (unsigned i = 0; i < slice->count; i++)
        if (slice->loads[i].site == site)
            return;
    if (slice->count < SLICE_LOADS) {
        slice->loads[slice->count].site = site;
        slice->loads[slice->count++].slot = slot;
    }
}

static void need_operand(Slicer *slicer, const SlicedStep *step, Mode mode) {
    uint16_t address = step->record.target;
    uint8_t pointer = (uint8_t)(step->data.operand[0] + (mode == MODE_IZX ? step->data.x : 0));
    slicer->needed[mode == MODE_IMM ? step->record.pc + 1U : address] = true;
    bool is_c_stack = slicer->cc65.has_stack && pointer == slicer->cc65.sp;
    if (mode_has_pointer(mode) ? is_c_stack : index_of(mode) == NO_REGISTER)
        return;
    slicer->needed[index_of(mode)] = true;
    if (mode_has_pointer(mode))
        slicer->needed[pointer] = slicer->needed[(uint8_t)(pointer + 1)] = true;
    if (address >> 8 != STACK_PAGE >> 8)
        add_load(&slicer->slice, step->site, address);
}

static void need_target(Slicer *slicer, const SlicedStep *step, Opcode opcode) {
    const Record *record = &step->record;
    if (opcode.kind == KIND_RETURN) {
        slicer->needed[on_stack(record, 1)] = slicer->needed[on_stack(record, 2)] = true;
    } else if (opcode.mode == MODE_ABS) {
        slicer->needed[record->pc + 1] = slicer->needed[record->pc + 2] = true;
    } else {
        need_operand(slicer, step, opcode.mode);
        slicer->needed[record->target + 1] = true;
    }
}

static void step_back(Slicer *slicer, const SlicedStep *step, Opcode opcode) {
    const Record *record = &step->record;
    unsigned to = opcode.kind == KIND_STORE  ? record->target
                  : opcode.kind == KIND_PUSH ? on_stack(record, 0)
                                             : moves[opcode.operation].to ?: NO_REGISTER;
    if (to == NO_REGISTER || !slicer->needed[to])
        return;
    slicer->needed[to] = false;
    slicer->needed[moves[opcode.operation].from ?: NO_REGISTER] = true;
    if (opcode.kind == KIND_PULL)
        slicer->needed[on_stack(record, 1)] = true;
    else if (opcode.kind == KIND_READ || opcode.kind == KIND_SUM)
        need_operand(slicer, step, opcode.mode);
}

/* What was read before the last dispatch belongs to that one. */
static void walk_back(Slicer *slicer, uint16_t pc) {
    for (guint i = slicer->steps->len; i--;) {
        const SlicedStep *step = &g_array_index(slicer->steps, SlicedStep, i);
        Opcode opcode = opcode_describe(slicer->sites.machine->model, step->record.value);
        if (step->site == slicer->slice.dispatch)
            return;
        if (slicer->slice.dispatch) {
            step_back(slicer, step, opcode);
        } else if (step->record.pc == pc && opcode.kind >= KIND_JUMP && opcode.kind < KIND_SYSTEM) {
            slicer->slice.dispatch = step->site;
            need_target(slicer, step, opcode);
        }
    }
}

Slice slice_find(Rerun *rerun, const Suspect *suspect) {
    Machine *machine = rerun_machine(rerun);
    /* An interrupt may have pushed the loads out of the first window. */
    for (unsigned moment = 0;; moment++) {
        g_autofree Slicer *slicer = g_new0(Slicer, 1);
        g_autoptr(GArray) steps = slicer->steps = array_of(SlicedStep);
        slicer->sites.machine = machine;
        rerun_seek(rerun, suspect_slice_start(suspect, moment));
        cpu_trace(&machine->cpu, true);
        rerun_read(rerun, suspect->cycles[moment] + 1, (RerunReader){slicer, keep_step, NULL});
        cpu_trace(&machine->cpu, false);
        cc65_scan(&slicer->cc65, machine->cpu.memory);
        walk_back(slicer, suspect->pc);
        if (slicer->slice.count || !slicer->interrupted || moment)
            return slicer->slice;
    }
}
