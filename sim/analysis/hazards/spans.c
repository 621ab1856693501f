/* Walks back through the code from an access to the one that it belongs with. */
#include "sim/analysis/hazards/spans.h"

#include <glib.h>

/* In instructions: the longest span of an update and of two parts, and how far to look ahead. */
enum { UPDATE_STEPS = 16, PART_STEPS = 8, AHEAD_STEPS = 12, POLL_STEPS = 4, POLL_BYTES = 16 };

/* The longest of cc65's routines that push, load or change a local. */
enum { HELPER_STEPS = 20 };

/* Where a value can be on its way from a load to a store. On the C stack it is an operand that the
 * next routine takes off; in a local it stays there. */
enum { IN_A = 1, IN_X = 2, IN_Y = 4, PUSHED = 8, ON_C_STACK = 16, IN_LOCAL = 32 };

typedef struct {
    uint8_t takes, gives;
    bool computes;
    int8_t step;
} Effect;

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

static bool uses_pointer(Opcode opcode, Kind kind) {
    return opcode.kind == kind && mode_has_pointer(opcode.mode);
}

/* Where a call, or a jump in place of one, first does that kind of access through a pointer; or 0.
 */
static uint16_t callee_access(const Spans *spans, uint16_t pc, Kind kind, unsigned steps) {
    Opcode opcode = spans_opcode(spans, pc);
    if (opcode.mode != MODE_ABS || opcode.kind < KIND_JUMP)
        return 0;
    for (pc = spans_operand(spans, pc); steps-- && spans_opcode(spans, pc).kind < KIND_JUMP;
         pc = next_of(spans, pc))
        if (uses_pointer(spans_opcode(spans, pc), kind))
            return pc;
    return 0;
}

static void find_assignment(Spans *spans, uint16_t push) {
    uint16_t load = next_of(spans, push), store = 0, pc;
    while (load - push < PART_STEPS + 2 && spans_opcode(spans, load).length == 2 &&
           (spans_opcode(spans, load).kind == KIND_STORE ||
            spans_opcode(spans, load).operation == OP_LDY))
        load = next_of(spans, load);
    uint16_t inner = callee_access(spans, load, KIND_READ, POLL_STEPS) ?: load;
    uint16_t pushing = callee_access(spans, push, KIND_STORE, UPDATE_STEPS);
    if (!pushing || !uses_pointer(spans_opcode(spans, inner), KIND_READ) ||
        spans_operand(spans, inner) == spans_operand(spans, pushing))
        return;
    for (pc = load; pc - load < 3 * PART_STEPS && !store; pc = next_of(spans, pc)) {
        store = callee_access(spans, pc, KIND_STORE, UPDATE_STEPS);
        if (store && spans_operand(spans, store) == spans_operand(spans, pushing))
            store = 0;
        if (!store && !falls_through(spans_opcode(spans, pc)))
            return;
    }
    for (uint16_t at = load; store && at < pc; at++)
        spans->assigning[at] = true;
    for (; store && spans_opcode(spans, store).kind < KIND_BRANCH; store = next_of(spans, store))
        spans->found[store].assigns |= uses_pointer(spans_opcode(spans, store), KIND_STORE);
}

void spans_add(Spans *spans, uint16_t pc) {
    spans->lengths[pc] = spans_opcode(spans, pc).length;
    uint16_t target = target_of(spans, pc);
    if (target > pc && target - pc < INT8_MAX)
        spans->sources[target] = pc;
    if (spans_opcode(spans, pc).kind == KIND_CALL)
        find_assignment(spans, pc);
}

void spans_remove(Spans *spans, uint16_t pc) {
    spans->lengths[pc] = 0;
    spans->sources[pc] = 0;
    spans->assigning[pc] = false;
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

static Effect effect_of(Opcode opcode) {
    return opcode.mode == MODE_ACC ? effects[OP_ADC] : effects[opcode.operation];
}

/* What an instruction does with the C stack, or the routine that it calls. */
typedef enum {
    STACK_UNUSED = 0,
    STACK_READS = 1,
    STACK_STORES = 2,
    STACK_MOVES = 4, /* or it is too long to tell */
    STACK_PUSHES = STACK_STORES | STACK_MOVES,
} StackUse;

static StackUse stack_use(const Spans *spans, uint16_t pc) {
    unsigned use = STACK_UNUSED;
    bool calls = spans_opcode(spans, pc).kind == KIND_CALL;
    uint16_t entry = calls ? spans_operand(spans, pc) : pc;
    pc = entry;
    for (unsigned i = 0; i < HELPER_STEPS && spans->cc65->has_stack; i++, pc = next_of(spans, pc)) {
        Opcode opcode = spans_opcode(spans, pc);
        if (opcode_has_cell(opcode) && spans_operand(spans, pc) == spans->cc65->sp)
            use |= !opcode_writes(opcode)     ? STACK_READS * mode_has_pointer(opcode.mode)
                   : opcode_is_direct(opcode) ? STACK_MOVES
                                              : STACK_STORES;
        if (!calls || opcode.operation == OP_RTS)
            return (StackUse)use;
        /* A long is pushed by a routine that puts A aside and has another make room. */
        if (opcode.kind >= KIND_JUMP)
            return pc == entry + 1 && spans_opcode(spans, entry).operation == OP_PHA ? STACK_PUSHES
                                                                                     : STACK_MOVES;
    }
    return STACK_MOVES;
}

/* A C function begins by pushing its argument, and is taken to work its result out from that. So is
 * any other routine that uses A before it loads it, from the top of the C stack too. */
static Effect call_effect(const Spans *spans, uint16_t pc) {
    enum { REGISTERS = IN_A | IN_X | IN_Y };
    if (stack_use(spans, pc) == STACK_PUSHES)
        return (Effect){0, IN_Y, false, 0};
    if (stack_use(spans, spans_operand(spans, pc)) == STACK_PUSHES)
        return (Effect){IN_A | IN_X, REGISTERS, true, 0};
    for (unsigned i = 0; i < AHEAD_STEPS; i++) {
        Opcode opcode = spans_opcode(spans, pc);
        Effect effect = effect_of(opcode);
        if (effect.takes & IN_A && opcode.operation != OP_PHA)
            return (Effect){IN_A | IN_X | ON_C_STACK, REGISTERS, true, 0};
        if (effect.gives & IN_A || opcode.kind > KIND_CALL)
            break;
        pc = opcode.kind >= KIND_JUMP ? spans_operand(spans, pc) : next_of(spans, pc);
    }
    return (Effect){0, REGISTERS, false, 0};
}

/* Where a value was before some code, if it is in `places` after it. Any local may be the one, back
 * to code that may have taken it off the stack. */
static unsigned trace_back(Effect effect, StackUse use, unsigned places) {
    enum { STACKED = ON_C_STACK | IN_LOCAL };
    unsigned earlier = places & ~(unsigned)effect.gives;
    if (use == STACK_PUSHES)
        return places & STACKED ? (earlier & ~(unsigned)ON_C_STACK) | IN_A | IN_X : earlier;
    if (use & STACK_MOVES)
        earlier &= ~(unsigned)STACKED;
    if (places & effect.gives || (earlier & IN_LOCAL && use & STACK_STORES))
        earlier |= effect.takes | (use & STACK_READS && !(use & STACK_MOVES) ? IN_LOCAL : 0U);
    return earlier;
}

/* A walk back from an access, which knows how far its index has moved on the way. */
typedef struct {
    const Spans *spans;
    uint16_t last, pc;
    bool by_branch;
    Opcode opcode;
    Effect effect;
    int moved;
} Walk;

enum { UNRELATED = MEMORY_SIZE };

static unsigned index_register(Mode mode) {
    return mode_is_by_x(mode) ? IN_X : mode_is_by_y(mode) ? IN_Y : 0;
}

static bool walk_back(Walk *walk) {
    const Spans *spans = walk->spans;
    Mode mode = spans_opcode(spans, walk->last).mode;
    if (!(walk->pc = before(spans, walk->pc, walk->by_branch)))
        return false;
    walk->opcode = spans_opcode(spans, walk->pc);
    bool call = walk->opcode.kind == KIND_CALL;
    walk->effect = call ? call_effect(spans, walk->pc) : effect_of(walk->opcode);
    if (walk->effect.gives & index_register(mode)) {
        walk->moved += walk->effect.step;
        return walk->effect.step && mode != MODE_IZX;
    }
    unsigned byte = (unsigned)spans_operand(spans, walk->pc) - spans_operand(spans, walk->last);
    bool repoints = opcode_writes(walk->opcode) && opcode_is_direct(walk->opcode) && byte < 2;
    return !mode_has_pointer(mode) || !(call || repoints);
}

/* What an access adds its index to. Two pointers may hold one address, as in C's `*p += n`. */
static int base_of(const Spans *spans, uint16_t pc) {
    uint16_t operand = spans_operand(spans, pc);
    Mode mode = spans_opcode(spans, pc).mode;
    if (!mode_has_pointer(mode) || mode == MODE_IZX)
        return operand;
    return spans->memory[(uint8_t)(operand + 1)] << 8 | spans->memory[(uint8_t)operand];
}

/* How far the cell of the instruction reached lies above that of the last. */
static int walk_offset(const Walk *walk) {
    Opcode last = spans_opcode(walk->spans, walk->last);
    int offset = base_of(walk->spans, walk->pc) - base_of(walk->spans, walk->last);
    Mode mode = walk->opcode.mode;
    bool alike = mode_has_pointer(mode) || mode_has_pointer(last.mode)
                     ? mode == last.mode && !offset
                     : index_register(mode) == index_register(last.mode);
    if (!opcode_has_cell(walk->opcode) || !alike)
        return UNRELATED;
    return offset - walk->moved;
}

static void find_update(Walk walk, CodeSpan *span) {
    unsigned wanted = effects[spans_opcode(walk.spans, walk.last).operation].takes;
    bool computed = false, calls = false;
    int temporary = -1; /* a cell that the value has passed through */
    for (unsigned i = 0; i < UPDATE_STEPS && (wanted || temporary >= 0) && walk_back(&walk); i++) {
        int cell = opcode_has_cell(walk.opcode) && opcode_is_direct(walk.opcode)
                       ? spans_operand(walk.spans, walk.pc)
                       : -1;
        calls |= walk.opcode.kind == KIND_CALL;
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
                span->calls = calls;
                return;
            }
            temporary = cell >= 0 ? cell : temporary;
        }
        StackUse use = stack_use(walk.spans, walk.pc);
        computed |= wanted & IN_LOCAL && use == (STACK_READS | STACK_STORES);
        wanted = trace_back(walk.effect, use, wanted);
    }
}

static bool takes_carry(Opcode opcode) {
    return opcode.kind == KIND_SUM || opcode.operation == OP_ROL || opcode.operation == OP_ROR;
}

static void find_part(Walk walk, CodeSpan *span) {
    const Spans *spans = walk.spans;
    Opcode last = spans_opcode(spans, walk.last);
    bool adds = takes_carry(last) || (!opcode_writes(last) &&
                                      takes_carry(spans_opcode(spans, next_of(spans, walk.last))));
    bool fresh = false, branches = false;
    for (unsigned i = 0; i < PART_STEPS && walk_back(&walk) && walk.opcode.kind != KIND_CALL; i++) {
        int offset = walk_offset(&walk);
        bool alike = opcode_writes(walk.opcode) == opcode_writes(last);
        if (ABS(offset) <= 1 && (alike ? !offset : opcode_writes(walk.opcode)))
            return;
        if (ABS(offset) == 1 && alike) {
            Effect a = effect_of(last), b = walk.effect;
            Opcode previous = spans_opcode(spans, before(spans, walk.pc, false));
            bool counts = last.kind == KIND_MODIFY && last.operation == walk.opcode.operation &&
                          (branches || previous.kind == KIND_BRANCH);
            span->part = walk.pc;
            span->part_above = offset > 0;
            span->carried = (adds && !fresh) || counts;
            span->paired = (offset > 0 ? a.takes | a.gives : b.takes | b.gives) == IN_A &&
                           (offset > 0 ? b.takes | b.gives : a.takes | a.gives) == IN_X;
            return;
        }
        adds |= opcode_writes(last) && takes_carry(walk.opcode);
        fresh |= walk.opcode.operation == OP_CLC || walk.opcode.operation == OP_SEC;
        branches |= walk.opcode.kind == KIND_BRANCH;
    }
}

/* Whether the code around `pc` reads one cell twice and then branches, which is how a program makes
 * sure that a value did not change while it was being read. */
static bool checks_again(const Spans *spans, uint16_t pc) {
    uint16_t at = pc, cells[UPDATE_STEPS + AHEAD_STEPS];
    unsigned steps = 0, count = 0;
    bool again = false;
    for (uint16_t earlier; steps < UPDATE_STEPS && (earlier = before(spans, at, false)); steps++)
        at = earlier;
    for (steps += AHEAD_STEPS; steps--; at = next_of(spans, at)) {
        Opcode opcode = spans_opcode(spans, at);
        if (again && opcode.kind == KIND_BRANCH && at > pc)
            return true;
        if (at > pc && !falls_through(opcode))
            break;
        if (!opcode_has_cell(opcode) || mode_has_pointer(opcode.mode) || opcode_writes(opcode))
            continue;
        for (unsigned i = 0; i < count; i++)
            again |= cells[i] == spans_operand(spans, at);
        if (at <= pc)
            cells[count++] = spans_operand(spans, at);
    }
    return false;
}

/* Whether a short loop comes back to `pc`; and if so, whether it stores or pushes. */
static bool loops(const Spans *spans, uint16_t pc, bool *stores) {
    uint16_t at = pc;
    *stores = false;
    for (unsigned i = 0; i <= POLL_STEPS; i++, at = next_of(spans, at)) {
        *stores |= opcode_writes(spans_opcode(spans, at));
        if (target_of(spans, at) && (uint16_t)(pc - target_of(spans, at)) <= POLL_BYTES)
            return true;
        if (!falls_through(spans_opcode(spans, at)))
            break;
    }
    return false;
}

bool spans_copy_stack(const Spans *spans, uint16_t pc) {
    Opcode opcode = spans_opcode(spans, pc);
    bool stores, indexed = opcode.mode == MODE_ABX || opcode.mode == MODE_ABY;
    return indexed && opcode.kind == KIND_READ && spans_operand(spans, pc) >> 8 == 1 &&
           loops(spans, pc, &stores) && stores;
}

G_GNUC_NO_INLINE static void find_span(const Spans *spans, uint16_t pc, CodeSpan *span) {
    Opcode opcode = spans_opcode(spans, pc);
    span->known = true;
    for (unsigned by_branch = 0; by_branch < 2; by_branch++) {
        Walk walk = {.spans = spans, .last = pc, .pc = pc, .by_branch = by_branch};
        if (opcode.kind == KIND_STORE && !span->update)
            find_update(walk, span);
        if (!by_branch)
            find_part(walk, span);
    }
    if (!opcode_writes(opcode)) {
        bool stores;
        span->polls = loops(spans, pc, &stores) && !stores;
        span->part = span->part && !checks_again(spans, pc) ? span->part : 0;
    }
}

CodeSpan spans_at(Spans *spans, uint16_t pc) {
    if (!spans->found[pc].known && opcode_has_cell(spans_opcode(spans, pc)))
        find_span(spans, pc, &spans->found[pc]);
    return spans->found[pc];
}
