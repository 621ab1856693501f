/* Follows how deep each thread's hardware stack goes. */
#include "sim/analysis/hazards/stacks.h"

#include "sim/analysis/guests/runtime.h"
#include "sim/analysis/records.h"

/* A TXS that lowers S by no more than this makes room on the same stack. */
enum { LOCAL_BYTES = 32 };

/* More handlers than this are never open on purpose. */
enum { RUNAWAY_HANDLERS = 8 };

void stacks_init(Stacks *stacks, Hazards *hazards, uint8_t s) {
    *stacks = (Stacks){hazards, g_array_new(false, true, sizeof(Stack)), .set_s = s};
    g_array_set_size(stacks->threads, 1);
    stacks->running = &g_array_index(stacks->threads, Stack, 0);
}

void stacks_deinit(Stacks *stacks) { g_array_unref(stacks->threads); }

/* Threads that start from one place take turns on a stack, or have theirs copied in. */
static bool lies_below(const Stack *low, const Stack *high) {
    return low->task && low->base + 2 < high->base;
}

G_GNUC_NO_INLINE static void lay_floors(Stacks *stacks) {
    Stack *all = (Stack *)(void *)stacks->threads->data, *end = all + stacks->threads->len;
    for (Stack *stack = all; stack < end; stack++) {
        stack->floor = 0;
        for (const Stack *other = all; other < end; other++)
            if (lies_below(other, stack))
                stack->floor = MAX(stack->floor, other->base);
    }
}

static void follow_thread(Stacks *stacks, const Present *present) {
    stacks->running->task = present->thread;
    if (G_UNLIKELY(stacks->running->base != present->base_s)) {
        stacks->running->base = present->base_s;
        lay_floors(stacks);
    }
}

/* The runtime lays stacks upward from the bottom of the page, and main keeps the rest. */
void stacks_declare(Stacks *stacks, uint8_t top, uint8_t size, uint16_t entry) {
    unsigned floor = (unsigned)MAX(top - size - RUNTIME_EXIT_BYTES - 1, 0);
    for (unsigned s = floor; s < G_N_ELEMENTS(stacks->rooms); s++) {
        Room *room = &stacks->rooms[s];
        if (s + 1 < top)
            *room = (Room){(uint8_t)floor, size, entry};
        else if (!room->size)
            room->floor = MAX(room->floor, top - 1);
    }
}

/* This goes by S alone, since an overflow may leave too little for a thread to be known by. */
G_GNUC_NO_INLINE static void outgrow_room(Stacks *stacks, int lowest_s, Scene scene) {
    const Room *room = &stacks->rooms[stacks->set_s];
    uint32_t subject = 2U << 16 | room->floor;
    g_autofree char *name = symbols_describe(stacks->hazards->symbols, room->entry, NO_OVERLAY);
    g_autofree char *size = g_strdup_printf("its %u", room->size);
    hazards_raise(stacks->hazards, HAZARD_STACK_OVERFLOW, subject, 1, scene,
                  "the stack of %s needed at least %d bytes more than %s",
                  room->size ? name : "main", room->floor - lowest_s,
                  room->size ? size : "the threads have left it");
}

static void check_room(Stacks *stacks, uint8_t lowest_s, uint16_t pc, const Present *present) {
    if (G_UNLIKELY(lowest_s < stacks->rooms[stacks->set_s].floor))
        outgrow_room(stacks, lowest_s, (Scene){present->now.ticks, pc, present->thread, NULL});
}

void stacks_resume(Stacks *stacks, const Present *present, bool is_new) {
    if (G_UNLIKELY(present->thread_number >= stacks->threads->len))
        g_array_set_size(stacks->threads, present->thread_number + 1);
    Stack *stack = stacks->running = &g_array_index(stacks->threads, Stack, present->thread_number);
    if (is_new && stack->damage.other) {
        stacks->damaged--;
        stack->damage.other = NULL;
    }
    stack->suspended = stack->is_away = false;
    follow_thread(stacks, present);
}

G_GNUC_NO_INLINE static void note_overflow(Stacks *stacks, const Stack *stack, uint8_t lowest_s,
                                           Scene scene) {
    for (guint i = 0; i < stacks->threads->len && !stacks->copied; i++) {
        Stack *other = &g_array_index(stacks->threads, Stack, i);
        if (lies_below(other, stack) && other->suspended && lowest_s < other->base &&
            other->saved_s < other->base && !other->damage.other) {
            other->damage = (Scene){scene.tick, scene.pc, other->task, scene.task};
            stacks->damaged++;
        }
    }
}

static void measure_stack(Stacks *stacks, uint8_t lowest_s, uint16_t pc, bool is_last,
                          const Present *present) {
    Stack *stack = stacks->running;
    Task *task = present->thread;
    follow_thread(stacks, present);
    /* A lone thread that never goes back to its old stack has made this one its own. */
    bool has_moved =
        (stack->is_away || lowest_s > stack->base) && is_last && stacks->threads->len == 1;
    uint8_t base = has_moved ? stacks->set_s : stack->base;
    if ((!stack->is_away || has_moved) && !stacks->depth_unknown && (lowest_s <= base || !base)) {
        task->stack_bytes = MAX(task->stack_bytes, (uint8_t)(base - lowest_s));
        if (G_UNLIKELY(lowest_s < stack->floor))
            note_overflow(stacks, stack, lowest_s, (Scene){present->now.ticks, pc, task, NULL});
    }
    stacks->depth_unknown = false;
}

/* The stack of a thread that has ended is free to be used, so only a resumption shows harm. */
G_GNUC_NO_INLINE static void check_damage(Stacks *stacks, uint8_t s) {
    for (guint i = 0; i < stacks->threads->len; i++) {
        Stack *stack = &g_array_index(stacks->threads, Stack, i);
        Scene scene = stack->damage;
        if (!scene.other || stack->saved_s != s)
            continue;
        if (!stacks->copied)
            hazards_raise(stacks->hazards, HAZARD_STACK_OVERFLOW, ~scene.task->index, 1, scene,
                          "%s pushed over the stack of %s, from $01%02X down", scene.other->name,
                          scene.task->name, stack->base);
        stack->damage.other = NULL;
        stacks->damaged--;
    }
}

void stacks_txs(Stacks *stacks, const Record *txs, const Present *present) {
    Stack *stack = stacks->running;
    check_room(stacks, txs->value, txs->pc, present);
    if (stack) {
        measure_stack(stacks, txs->value, txs->pc, txs->marks & FLOW_BASE, present);
        stack->saved_s = stack->is_away ? stack->saved_s : (uint8_t)txs->target;
        stack->is_away =
            !(txs->marks & FLOW_BASE) &&
            (uint8_t)(stack->base - txs->s) > (uint8_t)(stack->base - stack->saved_s) + LOCAL_BYTES;
        stack->suspended = present->switching || txs->marks & FLOW_YIELDS;
        stacks->running = stack->suspended ? NULL : stack;
    }
    stacks->set_s = txs->s;
    if (G_UNLIKELY(stacks->damaged))
        check_damage(stacks, txs->s);
}

void stacks_wrap(Stacks *stacks, const Record *wrap, const Present *present) {
    const Task *task = present->thread;
    /* No stack is large enough for a handler that is entered again without end. */
    if (present->interrupts > RUNAWAY_HANDLERS &&
        hazards_have(stacks->hazards, HAZARD_REENTERED_HANDLER))
        stacks->hazards->wrecked = true;
    if (stacks->rooms[stacks->set_s].size) {
        outgrow_room(stacks, -1, (Scene){present->now.ticks, wrap->pc, task, NULL});
        return;
    }
    /* A stack may start near 0 on purpose: a cart's loader is handed one, and BLL sets S to 0. */
    if (stacks->threads->len == 1 && stacks->set_s < 0x80)
        stacks->depth_unknown |= stacks->set_s != 0;
    else if (stacks->set_s)
        hazards_raise(stacks->hazards, HAZARD_STACK_OVERFLOW, task->index, 1,
                      (Scene){present->now.ticks, wrap->pc, task, NULL},
                      "the stack of %s wrapped from $0100 to $01FF", task->name);
}

void stacks_close(Stacks *stacks, const Cpu *cpu, const Present *present) {
    check_room(stacks, cpu->lowest_s, cpu->pc, present);
    if (stacks->running)
        measure_stack(stacks, cpu->lowest_s, cpu->pc, true, present);
}
