/* The inner loop: a handler for each row of the instruction table, each of which jumps straight to
 * the next. They call only devices, so that their state stays in the host's registers. */
#if defined(__clang__)
#define UNFUZZED __attribute__((no_sanitize("coverage"))) /* which takes minutes to compile */
#else
#define UNFUZZED
/* These passes merge handlers, or move work from rare paths into common ones. */
#pragma GCC optimize("no-crossjumping", "no-tree-tail-merge", "no-gcse", "no-tree-pre")
#pragma GCC optimize("no-code-hoisting", "no-tree-slsr", "no-tree-reassoc", "no-tree-slp-vectorize")
#endif

#include "sim/cpu/state.h"

/* Ends the present instruction, and runs the one at pc. */
#define NEXT(stream)                                                                               \
    do {                                                                                           \
        s.costs = core->costs[stream];                                                             \
        if (RARELY((int64_t)(s.clock += s.cost) >= 0))                                             \
            goto boundary;                                                                         \
        goto * core->handlers[cpu->memory[s.pc]];                                                  \
    } while (0)

#define STOP(stream)                                                                               \
    do {                                                                                           \
        s.costs = core->costs[stream];                                                             \
        s.clock += s.cost;                                                                         \
        goto boundary;                                                                             \
    } while (0)

/* Any access outside the instruction stream closes it. */
#define STEP(mode, stays_open)                                                                     \
    s.pc += mode_length(mode);                                                                     \
    NEXT(stays_open)

#define LEAVE(why, where)                                                                          \
    do {                                                                                           \
        core->address = where;                                                                     \
        goto why;                                                                                  \
    } while (0)

/* The handlers, by kind. */

#define RUN_READ(opcode, operation, mode, cycles) READ_UNLESS(false, opcode, operation, mode)
#define RUN_SUM(opcode, operation, mode, cycles)                                                   \
    READ_UNLESS(RARELY(cpu->p &FLAG_D), opcode, operation, mode)

#define READ_UNLESS(special, opcode, operation, mode)                                              \
    size_t address;                                                                                \
    bool plain = locate(&s, mode, true, READ_TRAPS, &address);                                     \
    if (special)                                                                                   \
        LEAVE(operand, address);                                                                   \
    if (!plain) {                                                                                  \
        if (!is_direct(&s, mode, address, READ_TRAPS))                                             \
            LEAVE(access, address);                                                                \
        uint8_t value = read_bus(&s, address, 1);                                                  \
        operation(&s.r, value, opcode);                                                            \
        STEP(mode, false);                                                                         \
    }                                                                                              \
    operation(&s.r, cpu->memory[address], opcode);                                                 \
    STEP(mode, (mode) == MODE_IMM)

#define RUN_STORE(opcode, operation, mode, cycles)                                                 \
    size_t address;                                                                                \
    if (!locate(&s, mode, false, WRITE_TRAPS, &address)) {                                         \
        if (!is_direct(&s, mode, address, WRITE_TRAPS)) {                                          \
            core->value = operation(&s.r);                                                         \
            LEAVE(access, address);                                                                \
        }                                                                                          \
        write_bus(&s, address, operation(&s.r));                                                   \
        STEP(mode, false);                                                                         \
    }                                                                                              \
    cpu->memory[address] = operation(&s.r);                                                        \
    STEP(mode, false)

#define RUN_MODIFY(opcode, operation, mode, cycles)                                                \
    if ((mode) == MODE_ACC) {                                                                      \
        s.r.a = operation(&s.r, (uint8_t)s.r.a, opcode);                                           \
    } else {                                                                                       \
        size_t address;                                                                            \
        bool pays = (cycles) == 6 && core->model != CPU_6502;                                      \
        if (!locate(&s, mode, pays, READ_TRAPS | WRITE_TRAPS, &address))                           \
            LEAVE(access, address);                                                                \
        cpu->memory[address] = operation(&s.r, cpu->memory[address], opcode);                      \
    }                                                                                              \
    STEP(mode, (mode) == MODE_ACC)

#define RUN_IMPLIED(opcode, operation, mode, cycles)                                               \
    operation(&s.r);                                                                               \
    STEP(mode, true)

#define RUN_SKIP(opcode, operation, mode, cycles) STEP(mode, (cycles) <= 2)

#define RUN_PUSH(opcode, operation, mode, cycles)                                                  \
    core->tags[stack_address(cpu, 0)] = 0;                                                         \
    if (RARELY(operation(&s.r))) {                                                                 \
        log_instruction(&s, LOG_WRAP, 0, 0);                                                       \
        s.pc++;                                                                                    \
        STOP(CLOSED);                                                                              \
    }                                                                                              \
    STEP(mode, false)

#define RUN_PULL(opcode, operation, mode, cycles)                                                  \
    operation(&s.r);                                                                               \
    if (RARELY(core->tags[stack_address(cpu, 0)])) {                                               \
        tags_follow(cpu, core->opcodes[opcode], 0);                                                \
        s.pc++;                                                                                    \
        STOP(CLOSED);                                                                              \
    }                                                                                              \
    STEP(mode, false)

#define RUN_MASK(opcode, operation, mode, cycles)                                                  \
    unsigned before = cpu->p;                                                                      \
    operation(&s.r);                                                                               \
    if ((before ^ cpu->p) & FLAG_I) {                                                              \
        log_instruction(&s, before &FLAG_I ? LOG_UNMASK : LOG_MASK, s.pc + 1, 0);                  \
        if (RARELY(core_log_is_full(cpu) || core->irq)) {                                          \
            s.pc++;                                                                                \
            STOP((cycles) == 2);                                                                   \
        }                                                                                          \
    }                                                                                              \
    STEP(mode, (cycles) == 2)

#define RUN_BRANCH(opcode, operation, mode, cycles) BRANCH_IF(operation(&s.r), opcode, mode)

#define RUN_TEST(opcode, operation, mode, cycles)                                                  \
    size_t address;                                                                                \
    if (!locate(&s, mode, false, READ_TRAPS, &address))                                            \
        LEAVE(operand, address);                                                                   \
    BRANCH_IF(operation(&s.r, cpu->memory[address], opcode), opcode, mode)

#define BRANCH_IF(taken, opcode, mode)                                                             \
    if (taken) {                                                                                   \
        size_t after = s.pc + mode_length(mode);                                                   \
        size_t target = after + (size_t)(int8_t)cpu->memory[after - 1];                            \
        charge(&s, core->cycle);                                                                   \
        if (RARELY((target ^ after) > 0xFF)) {                                                     \
            charge_crossing(&s, core->cycle);                                                      \
            target = (uint16_t)target;                                                             \
        }                                                                                          \
        if (!RARELY(target == after)) {                                                            \
            GO_ROUND(s.pc, target);                                                                \
            NEXT(CLOSED);                                                                          \
        }                                                                                          \
    }                                                                                              \
    STEP(mode, true)

#define GO_ROUND(from, target)                                                                     \
    if (RARELY(--*(core->patience + (from)) < 0)) {                                                \
        core->address = from;                                                                      \
        s.pc = target;                                                                             \
        goto loop;                                                                                 \
    }                                                                                              \
    s.pc = target

#define AFTER_RECORD()                                                                             \
    if (RARELY(core_log_is_full(cpu)))                                                             \
        STOP(CLOSED);                                                                              \
    NEXT(CLOSED)

#define RUN_JUMP(opcode, operation, mode, cycles)                                                  \
    size_t from = s.pc, high = from + 2, target;                                                   \
    locate(&s, mode, false, 0, &target);                                                           \
    if ((mode) != MODE_ABS) {                                                                      \
        high = target + 1;                                                                         \
        if (RARELY((uint8_t)target == 0xFF ||                                                      \
                   (core->traps[target] | core->traps[high]) & (TRAP_DEVICE | WATCH_READ)))        \
            LEAVE(control, target);                                                                \
        target = word_at(cpu->memory + target);                                                    \
    }                                                                                              \
    log_instruction(&s, (mode) == MODE_ABS ? LOG_JUMP : LOG_INDIRECT, target, core->tags[high]);   \
    GO_ROUND(from, target);                                                                        \
    AFTER_RECORD()

#define RUN_CALL(opcode, operation, mode, cycles)                                                  \
    s.pc = call(&s);                                                                               \
    AFTER_RECORD()

#define RUN_RETURN(opcode, operation, mode, cycles)                                                \
    size_t target = pull_word(cpu) + 1;                                                            \
    log_instruction(&s, LOG_RETURN, target, core->tags[stack_address(cpu, 0)]);                    \
    s.pc = target;                                                                                 \
    AFTER_RECORD()

#define RUN_SYSTEM(opcode, operation, mode, cycles) goto control

#define LABEL(opcode, name, kind, mode, cmos, nmos) [opcode] = &&opcode_##opcode,
#define BODY(opcode, name, kind, mode, cmos, nmos) [opcode] = &&body_##opcode,
#define HANDLER(opcode, name, kind, mode, cmos, nmos)                                              \
    opcode_##opcode : s.cost = (*s.costs)[opcode][s.pc % PAGE_BYTES];                              \
    if (RARELY((int64_t)(core->counters[s.pc] += s.cost) >= 0))                                    \
        goto stopped;                                                                              \
    body_##opcode : { RUN_##kind(opcode, do_##name, MODE_##mode, cmos); }

LIGHTLY_CHECKED UNFUZZED Exit interpret(Cpu *cpu) {
    static const void *const labels[OPCODE_COUNT] = {INSTRUCTIONS(LABEL)};
    static const void *const bodies[OPCODE_COUNT] = {INSTRUCTIONS(BODY)};
    CpuCore *core = cpu->core;
    if (RARELY(!core->handlers[0]))
        for (size_t i = 0; i < OPCODE_COUNT; i++) {
            core->handlers[i] = labels[core->opcodes[i].row];
            core->bodies[i] = bodies[core->opcodes[i].row];
        }

    Exit exit;
    State s = {.r = registers_load(cpu),
               .core = core,
               .costs = core->costs[core->open],
               .pc = cpu->pc,
               .clock = core->elapsed - core->deadline};
    size_t first = cpu->memory[s.pc];
    core->counters[s.pc] += s.cost = (*s.costs)[first][s.pc % PAGE_BYTES];
    goto * core->bodies[first];

    INSTRUCTIONS(HANDLER)

access:
    s.clock += core->cost = s.cost;
    if (delegate(&s, finish_access))
        goto * core->handlers[cpu->memory[s.pc]];
    goto boundary;
stopped:
    FORGET_MEMORY();
    core->counters[s.pc] -= s.cost;
boundary:
    core->open = s.costs == core->costs[OPEN];
    exit = EXIT_BOUNDARY;
    goto leave;
loop:
    core->open = false;
    exit = EXIT_LOOP;
    goto end;
operand:
    exit = EXIT_OPERAND;
    goto end;
control:
    exit = EXIT_CONTROL;
end:
    s.clock += core->cost = s.cost;
leave:
    /* Stops the compiler from preparing, at every instruction, the narrow values stored here. */
    __asm__("" : "+r"(s.r.a), "+r"(s.r.x), "+r"(s.r.y), "+r"(s.r.nz), "+r"(s.pc));
    registers_save(&s.r);
    cpu->pc = (uint16_t)s.pc;
    core->elapsed = s.clock + core->deadline;
    return exit;
}
