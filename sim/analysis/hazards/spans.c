/* Walks back through the code from an access to the one that it belongs with. */
#include "sim/analysis/hazards/spans.h"

#include <glib.h>

/* The longest span of an update and of two parts, and the longest loops that poll and retry. */
enum { UPDATE_STEPS = 16, PART_STEPS = 8, POLL_STEPS = 4, RETRY_STEPS = 32 };
enum { POLL_BYTES = 16, RETRY_BYTES = 80 };

/* clang-format off */
static const Effect effects[OP_ILLEGAL + 1] = {
    [OP_LDA] = {0, IN_A, false, 0},      [OP_STA] = {IN_A, 0, false, 0},
    [OP_LDX] = {0, IN_X, false, 0},      [OP_STX] = {IN_X, 0, false, 0},
    [OP_LDY] = {0, IN_Y, false, 0},      [OP_STY] = {IN_Y, 0, false, 0},
    [OP_TAX] = {IN_A, IN_X, false, 0},   [OP_TXA] = {IN_X, IN_A, false, 0},
    [OP_TAY] = {IN_A, IN_Y, false, 0},   [OP_TYA] = {IN_Y, IN_A, false, 0},
    [OP_PHA] = {IN_A, PUSHED, false, 0}, [OP_PLA] = {PUSHED, IN_A, false, 0},
    [OP_PHX] = {IN_X, PUSHED, false, 0}, [OP_PLX] = {PUSHED, IN_X, false, 0},
    [OP_PHY] = {IN_Y, PUSHED, false, 0}, [OP_PLY] = {PUSHED, IN_Y, false, 0},
    [OP_INX] = {IN_X, IN_X, true, 1},    [OP_DEX] = {IN_X, IN_X, true, -1},
    [OP_INY] = {IN_Y, IN_Y, true, 1},    [OP_DEY] = {IN_Y, IN_Y, true, -1},
    [OP_ADC] = {IN_A, IN_A, true, 0},    [OP_SBC] = {IN_A, IN_A, true, 0},
    [OP_AND] = {IN_A, IN_A, true, 0},    [OP_ORA] = {IN_A, IN_A, true, 0},
    [OP_EOR] = {IN_A, IN_A, true, 0},    [OP_TSX] = {0, IN_X, false, 0},
    [OP_JSR] = {0, IN_A | IN_X | IN_Y, false, 0},
    [OP_LAX] = {0, IN_A | IN_X, false, 0},
    [OP_SAX] = {IN_A | IN_X, 0, false, 0},
};
/* clang-format on */

void spans_init(Spans *spans, CpuModel model, const uint8_t *memory, const Cc65 *cc65) {
    spans->cc65 = cc65;
    spans->memory = memory;
    for (unsigned i = 0; i < OPCODE_COUNT; i++)
        spans->opcodes[i] = opcode_describe(model, (uint8_t)i);
}

static bool falls_through(Opcode opcode) {
    return opcode.kind < KIND_JUMP ? opcode.operation != OP_BRA : opcode.kind == KIND_CALL;
}

static uint16_t next_of(const Spans *spans, uint16_t pc) {
    return (uint16_t)(pc + spans_opcode(spans, pc).length);
}

/* Where a branch or a JMP leads; 0 for any other instruction. */
static uint16_t target_of(const Spans *spans, uint16_t pc) {
    Opcode opcode = spans_opcode(spans, pc);
    if (opcode.kind == KIND_BRANCH)
        return (uint16_t)(pc + 2 + (int8_t)spans->memory[pc + 1]);
    return opcode.kind == KIND_JUMP && opcode.mode == MODE_ABS ? spans_operand(spans, pc) : 0;
}

bool spans_halt(const Spans *spans, uint16_t pc) {
    uint16_t at = target_of(spans, pc);
    for (unsigned i = 0; at && at != pc && i < POLL_STEPS; i++)
        at = falls_through(spans_opcode(spans, at)) ? 0 : target_of(spans, at);
    return at == pc;
}

uint16_t spans_cell(const Spans *spans, const Cpu *cpu) {
    Mode mode = spans_opcode(spans, cpu->pc).mode;
    unsigned address = spans_operand(spans, cpu->pc) + (mode_is_by_x(mode) ? cpu->x : 0U);
    if (mode_has_pointer(mode))
        address =
            (unsigned)cpu->memory[(uint8_t)(address + 1)] << 8 | cpu->memory[(uint8_t)address];
    address += mode_is_by_y(mode) ? cpu->y : 0;
    return mode == MODE_ZPX || mode == MODE_ZPY ? (uint8_t)address : (uint16_t)address;
}

void spans_add(Spans *spans, uint16_t pc) {
    spans->lengths[pc] = spans_opcode(spans, pc).length;
    uint16_t target = target_of(spans, pc);
    if (target > pc && target - pc < INT8_MAX)
        spans->sources[target] = pc;
}

void spans_remove(Spans *spans, uint16_t pc) {
    spans->lengths[pc] = 0;
    spans->sources[pc] = 0;
    spans->found[pc] = (CodeSpan){0};
}

uint16_t spans_patched(const Spans *spans, uint16_t address) {
    for (uint16_t back = 1; back <= 2 && back < address; back++)
        if (spans->lengths[address - back] > back)
            return address - back;
    return 0;
}

/* The instruction before `pc`, or 0. Where two ways join, `by_branch` chooses. */
static uint16_t before(const Spans *spans, uint16_t pc, bool by_branch) {
    uint16_t branch = target_of(spans, spans->sources[pc]) == pc ? spans->sources[pc] : 0;
    for (uint16_t back = 1; back <= 3 && back < pc && !(by_branch && branch); back++)
        if (spans->lengths[pc - back] == back && falls_through(spans_opcode(spans, pc - back)))
            return pc - back;
    return branch;
}

Effect opcode_effect(Opcode opcode) {
    return opcode.mode == MODE_ACC ? effects[OP_ADC] : effects[opcode.operation];
}

enum { UNKNOWN = -1, UNRELATED = MEMORY_SIZE };

/* The constant that the code just before `pc` leaves in a register, or UNKNOWN. */
static int constant_in(const Spans *spans, uint16_t pc, unsigned wanted) {
    int moved = 0;
    for (unsigned i = 0; wanted && i < PART_STEPS && (pc = before(spans, pc, false)); i++) {
        Opcode opcode = spans_opcode(spans, pc);
        Effect effect = opcode_effect(opcode);
        if (!(effect.gives & wanted))
            continue;
        if (!effect.takes || (effect.computes && !effect.step))
            return opcode.mode == MODE_IMM && !effect.takes
                       ? (uint8_t)(spans_operand(spans, pc) + moved)
                       : UNKNOWN;
        moved += effect.step;
        wanted = effect.takes;
    }
    return wanted ? UNKNOWN : 0;
}

static bool stores_blank(const Spans *spans, uint16_t pc) {
    Opcode opcode = spans_opcode(spans, pc);
    int constant = opcode.kind == KIND_STORE
                       ? constant_in(spans, pc, effects[opcode.operation].takes)
                       : UNKNOWN;
    return constant != UNKNOWN && value_is_blank((unsigned)constant);
}

/* A walk back from an access, which knows how far its index has moved on the way. */
typedef struct {
    const Spans *spans;
    uint16_t last, pc;
    bool by_branch;
    Opcode opcode;
    Effect effect;
    int moved; /* about UNRELATED once the index has been loaded */
} Walk;

static bool walk_back(Walk *walk) {
    const Spans *spans = walk->spans;
    Mode mode = spans_opcode(spans, walk->last).mode;
    if (!(walk->pc = before(spans, walk->pc, walk->by_branch)))
        return false;
    walk->opcode = spans_opcode(spans, walk->pc);
    walk->effect = opcode_effect(walk->opcode);
    if (walk->effect.gives & mode_index(mode))
        walk->moved += walk->effect.step && mode != MODE_IZX ? walk->effect.step : UNRELATED;
    unsigned byte = (unsigned)spans_operand(spans, walk->pc) - spans_operand(spans, walk->last);
    bool repoints = opcode_writes(walk->opcode) && opcode_is_direct(walk->opcode) && byte < 2;
    return !mode_has_pointer(mode) || !(walk->opcode.kind == KIND_CALL || repoints);
}

static int pointer_index(const Spans *spans, uint16_t pc) {
    Mode mode = spans_opcode(spans, pc).mode;
    return mode == MODE_IZP || mode == MODE_IZY ? constant_in(spans, pc, mode_index(mode))
                                                : UNKNOWN;
}

/* How far the cell of the instruction reached lies above that of the last. */
static int walk_offset(const Walk *walk) {
    Opcode last = spans_opcode(walk->spans, walk->last);
    int offset = spans_operand(walk->spans, walk->pc) - spans_operand(walk->spans, walk->last);
    Mode mode = walk->opcode.mode;
    int own = offset ? UNKNOWN : pointer_index(walk->spans, walk->pc);
    int other = own == UNKNOWN ? UNKNOWN : pointer_index(walk->spans, walk->last);
    if (other != UNKNOWN)
        return own - other;
    bool alike = mode_has_pointer(mode) || mode_has_pointer(last.mode)
                     ? mode == last.mode && !offset
                     : mode_index(mode) == mode_index(last.mode);
    if (!opcode_has_cell(walk->opcode) || !alike || walk->moved > UNRELATED / 2)
        return UNRELATED;
    return offset - walk->moved;
}

static void find_update(Walk walk, CodeSpan *span) {
    unsigned wanted = effects[spans_opcode(walk.spans, walk.last).operation].takes;
    bool computed = false;
    int temporary = -1; /* a cell that the value has passed through */
    for (unsigned i = 0; i < UPDATE_STEPS && (wanted || temporary >= 0) && walk_back(&walk); i++) {
        int cell = opcode_has_cell(walk.opcode) && opcode_is_direct(walk.opcode)
                       ? spans_operand(walk.spans, walk.pc)
                       : -1;
        if (opcode_writes(walk.opcode) && !walk_offset(&walk))
            return;
        if (walk.opcode.kind == KIND_STORE && cell >= 0 && cell == temporary) {
            wanted |= walk.effect.takes;
            temporary = -1;
            continue;
        }
        if (walk.effect.gives & wanted) {
            computed |= walk.effect.computes;
            if (!walk_offset(&walk)) {
                span->update = computed ? walk.pc : 0;
                return;
            }
            temporary = cell >= 0 ? cell : temporary;
            wanted = (wanted & ~(unsigned)walk.effect.gives) | walk.effect.takes;
        }
    }
}

/* Code that takes what a cell holds and then clears it loses whatever arrives in between. If it has
 * tested the value, the cell is only a flag. */
static uint16_t find_taking(Walk walk) {
    for (unsigned i = 0; i < UPDATE_STEPS && walk_back(&walk) && walk.opcode.kind != KIND_BRANCH;
         i++)
        if (!walk_offset(&walk))
            return opcode_writes(walk.opcode) ? 0 : walk.pc;
    return 0;
}

/* The places that a byte passes through on its way to or from an access: a register, and perhaps
 * then another register or a cell. They are numbered so that those of a number's bytes are in a
 * row, for cc65 keeps one in A, X and sreg, or copies it from one variable to another. */
static void find_places(const Spans *spans, uint16_t pc, int places[2]) {
    static const int numbers[IN_Y + 1] = {[IN_A] = 1, [IN_X] = 2};
    bool writes = opcode_writes(spans_opcode(spans, pc));
    Effect own = opcode_effect(spans_opcode(spans, pc));
    unsigned held = (own.takes | own.gives) & (IN_A | IN_X | IN_Y);
    places[0] = places[1] = held <= IN_Y ? numbers[held] : 0;
    do
        pc = writes ? before(spans, pc, false) : next_of(spans, pc);
    while (pc && held != IN_Y && opcode_effect(spans_opcode(spans, pc)).gives == IN_Y);
    Opcode other = spans_opcode(spans, pc);
    Effect passes = opcode_effect(other);
    int cell = spans_operand(spans, pc), sreg = spans->cc65->sp + 2;
    if (held != (writes ? passes.gives : passes.takes) || passes.computes)
        return;
    if (spans->cc65->has_cells && opcode_is_direct(other))
        places[1] = cell == sreg || cell == sreg + 1 ? 3 + cell - sreg : STACK_PAGE + cell;
    else if ((passes.takes | passes.gives) == (IN_A | IN_X))
        places[1] = numbers[held ^ (IN_A | IN_X)];
}

static bool are_paired(const Spans *spans, uint16_t low_pc, uint16_t high_pc) {
    int low[2], high[2];
    find_places(spans, low_pc, low);
    find_places(spans, high_pc, high);
    return (low[0] && high[0] == low[0] + 1) || (low[1] && high[1] == low[1] + 1);
}

static void find_part(Walk walk, CodeSpan *span) {
    const Spans *spans = walk.spans;
    Opcode last = spans_opcode(spans, walk.last);
    bool adds = opcode_takes_carry(last) ||
                (!opcode_writes(last) &&
                 opcode_takes_carry(spans_opcode(spans, next_of(spans, walk.last))));
    bool fresh = false, branches = false;
    for (unsigned i = 0; i < PART_STEPS && walk_back(&walk) && walk.opcode.kind != KIND_CALL; i++) {
        int offset = walk_offset(&walk);
        bool alike = opcode_writes(walk.opcode) == opcode_writes(last);
        if (ABS(offset) <= 1 && (alike ? !offset : opcode_writes(walk.opcode)))
            return;
        if (ABS(offset) == 1 && alike) {
            Opcode previous = spans_opcode(spans, before(spans, walk.pc, false));
            bool counts = last.kind == KIND_MODIFY && last.operation == walk.opcode.operation &&
                          (branches || previous.kind == KIND_BRANCH);
            span->part = walk.pc;
            span->part_above = offset > 0;
            span->carried = (adds && !fresh) || counts;
            span->paired = are_paired(spans, offset > 0 ? walk.last : walk.pc,
                                      offset > 0 ? walk.pc : walk.last);
            return;
        }
        adds |= opcode_writes(last) && opcode_takes_carry(walk.opcode);
        fresh |= walk.opcode.operation == OP_CLC || walk.opcode.operation == OP_SEC;
        branches |= walk.opcode.kind == KIND_BRANCH;
    }
}

/* Whether the code from `first` to `last` reads a variable that it has already read or cleared. */
static bool reads_twice(const Spans *spans, uint16_t first, uint16_t last) {
    for (uint16_t at = first; at < last; at = next_of(spans, at)) {
        Opcode opcode = spans_opcode(spans, at);
        uint16_t cell = spans_operand(spans, at), earlier = first;
        if (!opcode_has_cell(opcode) || opcode_writes(opcode) || mode_has_pointer(opcode.mode) ||
            cc65_cell(spans->cc65, cell))
            continue;
        while (!opcode_has_cell(spans_opcode(spans, earlier)) ||
               spans_operand(spans, earlier) != cell)
            earlier = next_of(spans, earlier);
        if (earlier < at &&
            (!opcode_writes(spans_opcode(spans, earlier)) || stores_blank(spans, earlier)))
            return true;
    }
    return false;
}

/* Whether the code makes sure that the number that it has read at `part` and `pc` did not change
 * meanwhile. It tests one of the bytes again at once, or it is a loop that reads something twice.
 */
static bool checks_again(const Spans *spans, uint16_t part, uint16_t pc) {
    bool again = false;
    uint16_t at = next_of(spans, pc);
    for (unsigned i = 0; i < RETRY_STEPS; at = next_of(spans, at), i++) {
        Opcode opcode = spans_opcode(spans, at);
        uint16_t target = target_of(spans, at), cell = spans_operand(spans, at);
        bool decides = opcode.kind == KIND_BRANCH && falls_through(opcode);
        uint16_t retry = decides && target == at + 2 + spans_opcode(spans, at + 2).length
                             ? target_of(spans, at + 2)
                             : target;
        if (decides && (again || (retry && retry <= part && part - retry < RETRY_BYTES &&
                                  reads_twice(spans, retry, at))))
            return true;
        if (!falls_through(opcode))
            break;
        again |= i < POLL_STEPS && opcode_has_cell(opcode) && !opcode_writes(opcode) &&
                 !mode_has_pointer(opcode.mode) &&
                 (cell == spans_operand(spans, part) || cell == spans_operand(spans, pc));
    }
    return false;
}

/* A short loop around an access. */
typedef struct {
    uint16_t head, end; /* both 0 if there is none */
    bool stores;        /* after the access */
    int step;           /* of the access's index */
} ShortLoop;

static ShortLoop loop_around(const Spans *spans, uint16_t pc) {
    ShortLoop loop = {.end = pc};
    for (unsigned i = 0;
         !(loop.head = target_of(spans, loop.end)) || (uint16_t)(pc - loop.head) > POLL_BYTES;
         i++) {
        if (i == POLL_STEPS || !falls_through(spans_opcode(spans, loop.end)))
            return (ShortLoop){0};
        loop.end = next_of(spans, loop.end);
        loop.stores |= opcode_writes(spans_opcode(spans, loop.end));
    }
    for (uint16_t at = loop.head; at < loop.end; at = next_of(spans, at)) {
        Effect effect = opcode_effect(spans_opcode(spans, at));
        if (effect.gives & mode_index(spans_opcode(spans, pc).mode))
            loop.step += effect.step ?: UNRELATED;
    }
    return loop;
}

bool spans_copy_stack(const Spans *spans, uint16_t pc) {
    Opcode opcode = spans_opcode(spans, pc);
    return (opcode.mode == MODE_ABX || opcode.mode == MODE_ABY) && opcode.kind == KIND_READ &&
           spans_operand(spans, pc) >> 8 == 1 && loop_around(spans, pc).stores;
}

G_GNUC_NO_INLINE static void find_span(const Spans *spans, uint16_t pc, CodeSpan *span) {
    Opcode opcode = spans_opcode(spans, pc);
    span->known = true;
    Walk walk = {.spans = spans, .last = pc, .pc = pc};
    find_part(walk, span);
    span->clears = stores_blank(spans, pc);
    span->update = span->clears ? find_taking(walk) : 0;
    for (unsigned way = 0; way < 2 && opcode.kind == KIND_STORE && !span->update; way++) {
        walk.by_branch = way;
        find_update(walk, span);
    }
    ShortLoop loop = loop_around(spans, pc);
    if (!span->part && ABS(loop.step) == 1) {
        span->part = loop.head - 1;
        span->part_above = loop.step < 0;
        span->beyond = (uint8_t)(loop.end - pc);
    }
    span->polls = !opcode_writes(opcode) && loop.head && !loop.stores && !loop.step;
    if (span->part && !opcode_writes(opcode) &&
        checks_again(spans, span->beyond ? pc : span->part, pc))
        span->part = 0;
}

CodeSpan spans_at(Spans *spans, uint16_t pc) {
    if (!spans->found[pc].known && opcode_has_cell(spans_opcode(spans, pc)))
        find_span(spans, pc, &spans->found[pc]);
    return spans->found[pc];
}
