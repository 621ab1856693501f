/* The shortcut through a loop that only reads one device register, tests it and branches back.
 *
 * Such a pass leaves the registers as it found them whenever it reads the same value again. So no
 * recording is needed, which suits waits that are short, or that see a new value on every line. */
#ifndef QPROF_POLLS_H
#define QPROF_POLLS_H

#include "sim/cpu/check.h"
#include "sim/cpu/drift.h"
#include "sim/cpu/slots.h"

enum { POLL_STEPS = 4 };

typedef struct {
    uint16_t pc;
    uint16_t operand; /* its address */
    uint8_t opcode, operation;
    Tally cost; /* of the branch, if it is not taken */
} PollStep;

typedef struct {
    size_t length; /* 0 if the loop is no poll */
    PollStep steps[POLL_STEPS];
    Check code;
    const CostTable *costs; /* as they were for these: */
    Tally open_saving;      /* on the read, if the stream is open */
    Tally taken;            /* more for the branch */
    SlottedPass pass;       /* its slot may be NO_SLOT */
    Tally longest;
} Poll;

/* Makes the poll for a loop with this path, if the code that is there now is one. */
bool poll_make(Poll *poll, const Cpu *cpu, const uint16_t *path, size_t length);

/* Whether the code is as it was, and nothing in it is watched. */
bool poll_holds(const Poll *poll, const Cpu *cpu);

/* Whether a pass that starts now surely ends by the deadline. */
bool poll_fits(const Poll *poll, const CpuCore *core);

typedef struct {
    bool round;   /* a pass was completed */
    size_t steps; /* that were run since the head: all of them if the loop was left */
} PollRun;

/* From the head, where a pass must fit: runs until the loop is left, the deadline is near or the
 * drift is too long. */
PollRun poll_run(const Poll *poll, Cpu *cpu, Registers *r, Drift *drift);

#endif
