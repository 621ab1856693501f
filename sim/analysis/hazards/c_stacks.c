/* Follows how deep each thread's C stack goes. */
#include "sim/analysis/hazards/c_stacks.h"

#include "sim/analysis/records.h"

/* Stores this far beneath a stack's deepest point are watched. A frame of locals is smaller. */
enum { FRAME_BYTES = 288 };

/* A handler that pushes no further than this beyond a thread's stack is using that stack. */
enum { PUSH_BYTES = 8 };

/* The largest labelled array that is taken for a stack's room. */
enum { ROOM_BYTES = 4096 };

void c_stacks_init(CStacks *stacks, Hazards *hazards, Touches *touches) {
    *stacks = (CStacks){hazards, touches, .threads = g_array_new(false, true, sizeof(CStack)),
                        .declared = g_hash_table_new(NULL, NULL)};
}

void c_stacks_deinit(CStacks *stacks) {
    g_array_unref(stacks->threads);
    g_hash_table_unref(stacks->declared);
}

void c_stacks_turn(CStacks *stacks, bool is_new) {
    Touches *touches = stacks->touches;
    if (is_new)
        stacks->settled &= (Strands)~touches->strand;
    if (!stacks->probing && !(stacks->settled & touches->strand)) {
        stacks->probing = touches->page_kept[0] = true;
        cpu_arm(touches->cpu, touches->cc65->sp, WATCH_LOAD, true);
    }
}

static void arm_beneath(CStacks *stacks, uint16_t sp) {
    Touches *touches = stacks->touches;
    uint16_t *lowest = &stacks->lowest[__builtin_ctz(touches->strand)];
    if ((unsigned)sp - *lowest < FRAME_BYTES && stacks->settled & touches->strand)
        return;
    int from = MAX(sp - FRAME_BYTES, 2 * STACK_PAGE);
    int until = (unsigned)*lowest - sp < FRAME_BYTES ? *lowest - FRAME_BYTES : sp;
    for (int page = from >> 8; page <= sp >> 8; page++)
        touches->page_kept[page] = true;
    if (from < until)
        cpu_trap(touches->cpu, (uint16_t)from, (size_t)(until - from), WATCH_STORE, true);
    *lowest = sp;
}

void c_stacks_touch(CStacks *stacks, uint16_t address, bool stores) {
    Touches *touches = stacks->touches;
    Cpu *cpu = touches->cpu;
    if (!touches->cc65->has_stack || !(stores || address == touches->cc65->sp))
        return;
    stacks->probing &= stores;
    uint16_t sp = cc65_stack_pointer(touches->cc65, cpu->memory);
    bool by_pointer = mode_has_pointer(spans_opcode(&touches->spans, cpu->pc).mode);
    bool probes = !stores && !(stacks->settled & touches->strand);
    if (!(probes || (stores && by_pointer && (unsigned)address - sp < FRAME_BYTES)))
        return;
    arm_beneath(stacks, sp);
    if (probes && by_pointer)
        stacks->settled |= touches->strand;
    c_stacks_turn(stacks, false);
    Record *record = cpu_append(cpu, LOG_C_STACK);
    record->target = sp;
    record->value = stores;
}

void c_stacks_declare(CStacks *stacks, uint16_t top, uint16_t size) {
    g_hash_table_insert(stacks->declared, GUINT_TO_POINTER(top), GUINT_TO_POINTER(size));
}

static CStack *c_stack_of(CStacks *stacks, const Present *present) {
    if (present->thread_number >= stacks->threads->len)
        g_array_set_size(stacks->threads, present->thread_number + 1);
    return &g_array_index(stacks->threads, CStack, present->thread_number);
}

void c_stacks_begin(CStacks *stacks, const Present *present) {
    *c_stack_of(stacks, present) = (CStack){0};
}

/* The runtime declares its threads' stacks and the linker main's. Any other is a labelled array. */
static CStack c_stack_from(const CStacks *stacks, uint16_t top, bool is_main) {
    const Symbols *symbols = stacks->hazards->symbols;
    unsigned size = GPOINTER_TO_UINT(g_hash_table_lookup(stacks->declared, GUINT_TO_POINTER(top)));
    Place linked;
    if (is_main && symbols_resolve(symbols, "__STACKSIZE__", &linked, NULL))
        size = linked.address;
    for (unsigned bytes = 1; !is_main && !size && bytes <= MIN(top, ROOM_BYTES); bytes++)
        size = symbols_name(symbols, (uint16_t)(top - bytes), NO_OVERLAY) ? bytes : 0;
    return (CStack){top, top, (uint16_t)(size && size < top ? top - size : 0)};
}

static void deepen_c_stack(CStacks *stacks, CStack *stack, const Record *record, Scene scene) {
    stack->low = record->target;
    if (stack->low < stack->bottom)
        hazards_raise(stacks->hazards, HAZARD_STACK_OVERFLOW, 1U << 16 | scene.task->index, 1,
                      scene, "the C stack of %s needed at least %d bytes more than its %d",
                      scene.task->name, stack->bottom - stack->low, stack->top - stack->bottom);
}

static bool goes_beneath(const CStack *stack, uint16_t sp, unsigned reach) {
    return stack->top && (unsigned)stack->low - sp <= reach;
}

void c_stacks_take(CStacks *stacks, const Record *record, const Present *present) {
    CStack *stack = c_stack_of(stacks, present), *handlers = &stacks->handlers;
    uint16_t sp = record->target;
    Scene scene = {present->now.ticks, record->pc, present->thread, NULL};
    if (present->switching || (!record->value && present->task->kind == TASK_SCHEDULER))
        return;
    if (!record->value && !present->interrupts && !stack->top) {
        *stack = c_stack_from(stacks, sp, !present->thread_number);
    } else if (!record->value && present->interrupts && !handlers->top && stack->top &&
               (sp > stack->top || sp + FRAME_BYTES < stack->low)) {
        *handlers = c_stack_from(stacks, sp, false);
    } else if (record->value && present->interrupts && goes_beneath(handlers, sp, FRAME_BYTES)) {
        scene.task = present->actor;
        deepen_c_stack(stacks, handlers, record, scene);
    } else if (record->value &&
               goes_beneath(stack, sp, present->interrupts ? PUSH_BYTES : 2 * FRAME_BYTES)) {
        deepen_c_stack(stacks, stack, record, scene);
    }
    if (stack->top)
        present->thread->c_stack_bytes =
            MAX(present->thread->c_stack_bytes, stack->top - stack->low);
}
