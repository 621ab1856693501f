/* Plays a script's typing and waits against what the program sends. */
#include "sim/boards/bare/terminal.h"

enum { MILLISECONDS = 1000 };

void terminal_init(Terminal *terminal, const MachineSetup *setup, uint64_t clock_hz) {
    *terminal = (Terminal){.script = setup->script,
                           .print = setup->print,
                           .print_context = setup->print_context,
                           .clock_hz = clock_hz};
}

/* The next step, if it is of this kind. */
static const Step *terminal_step(const Terminal *terminal, StepKind kind) {
    const Script *script = terminal->script;
    if (!script || terminal->state.next_step == script->steps->len)
        return NULL;
    const Step *step = &g_array_index(script->steps, Step, terminal->state.next_step);
    return step->kind == kind ? step : NULL;
}

void terminal_hear(Terminal *terminal, uint8_t byte, uint64_t now) {
    if (++terminal->state.sent > terminal->printed) {
        terminal->printed = terminal->state.sent;
        if (terminal->print)
            terminal->print(terminal->print_context, (const char *)&byte, 1);
    }
    const Step *step = terminal_step(terminal, STEP_PROMPT);
    if (!step)
        return;
    uint8_t *heard = terminal->state.heard;
    size_t size = step->value;
    if (terminal->state.heard_size == size)
        memmove(heard, heard + 1, --terminal->state.heard_size);
    heard[terminal->state.heard_size++] = byte;
    if (terminal->state.heard_size < size ||
        memcmp(heard, terminal->script->prompts->data + step->prompt, size) != 0)
        return;
    terminal->state.heard_size = 0;
    terminal->state.origin = now;
    terminal->state.next_step++;
}

uint64_t terminal_type(Terminal *terminal, Chip *chip) {
    for (const Step *step; (step = terminal_step(terminal, STEP_TYPE));) {
        uint64_t delay = MIN(step->frame, UINT32_MAX);
        uint64_t due = terminal->state.origin + delay * terminal->clock_hz / MILLISECONDS;
        if (due > chip->now)
            return due;
        if (!chip_listens(chip))
            break;
        chip_receive(chip, (uint8_t)step->value);
        terminal->state.next_step++;
    }
    return CHIP_NEVER;
}

unsigned terminal_awaited_line(const Terminal *terminal) {
    const Step *step = terminal_step(terminal, STEP_PROMPT);
    return step ? step->line : 0;
}
