/* The harness for the runtime's suites: a cart built against qprof.lib, running on our Lynx.
 *
 * Anything that goes wrong (a failed build, an unknown symbol, a call that never returns, a fault)
 * fails the current cmocka test with a message. A `name` is an ADDR: `symbol`, `symbol+N`, `$1234`.
 * cc65's tools come from PATH, and the library from the folder of $QPROF. */
#ifndef QPROF_TESTS_RIG_H
#define QPROF_TESTS_RIG_H

#include "sim/machine.h"

/* After sim/error.h, whose fail() cmocka hides with a macro. */
#include "tests/support/command.h"

typedef struct Rig Rig;

/* Builds with cl65 and the stock Lynx configuration. `arguments` are split as a shell would:
 * sources (relative to the top of the tree), `-D NAME=1` (for the assembler and the compiler) and
 * any other cl65 option. The absolute path of a profile is built by qprof instead.
 * The program exports `_main`. The rig then stands there, on a Lynx II. */
Rig *rig_new(const char *arguments, ...) G_GNUC_PRINTF(1, 2);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* Powers on afresh, as CPU_LYNX1 or CPU_LYNX2, and runs to `_main`. */
void rig_boot(Rig *rig, CpuModel model);

/* Remembers RAM and the registers, and puts them back in about a microsecond, with no interrupt
 * pending. Time and the devices go on: use rig_boot() if timers or Suzy matter. */
void rig_save(Rig *rig);
void rig_restore(Rig *rig);

Machine *rig_machine(Rig *rig);
MachineSetup *rig_setup(Rig *rig);      /* changes take effect at the next rig_boot() */
const char *rig_cart(const Rig *rig);   /* the .lnx file; its .dbg and .map are beside it */
const char *rig_output(const Rig *rig); /* what the debug port printed since power-on */

uint16_t rig_address(Rig *rig, const char *name);
uint8_t *rig_ram(Rig *rig, const char *name); /* for data: to peek, poke or compare many bytes */
uint8_t rig_peek(Rig *rig, const char *name);
uint16_t rig_peek16(Rig *rig, const char *name);
void rig_poke(Rig *rig, const char *name, uint8_t value);
void rig_poke16(Rig *rig, const char *name, uint16_t value);

/* Reads or writes a Mikey or Suzy register. */
uint8_t rig_read(Rig *rig, uint16_t address);
void rig_write(Rig *rig, uint16_t address, uint8_t value);

/* Pushes an argument on cc65's C stack, for a routine that pops it. */
void rig_push8(Rig *rig, uint8_t value);
void rig_push16(Rig *rig, uint16_t value);

typedef struct {
    uint8_t a, x, y;
    uint8_t p; /* FLAG_ bits; 0 leaves interrupts enabled */

    /* If not 0, these INTSET bits become pending at instruction boundary `boundary`: 0 is before
     * the routine's first instruction. They are served as soon as the I flag allows, which may be
     * just after the routine returns; the call ends only when they have been. */
    uint8_t raise;
    unsigned boundary;
} RigCall;

typedef struct {
    uint8_t a, x, y, p;
    uint16_t ax;
    uint64_t cycles;      /* JSR and RTS included, and any interrupts and other threads between */
    unsigned stack_bytes; /* the deepest that the stack went, return address included */
    bool raised;          /* false once `boundary` is past the routine's end, which ends a search:
         
        for (unsigned at = 0;; at++) {
            rig_restore(rig);
            if (!rig_call(rig, "qp_post", (RigCall){.raise = 0x02, .boundary = at}).raised)
                break;
            ...check...
        } */
} RigResult;

/* Calls a routine from where the program stands, and leaves it standing there with its registers
 * as they were. The routine has 10 machine seconds to return. */
RigResult rig_call(Rig *rig, const char *name, RigCall call);

static inline RigCall rig_ax(uint16_t ax) {
    return (RigCall){.a = (uint8_t)ax, .x = (uint8_t)(ax >> 8)};
}

/* Makes INTSET bits pending now. The program takes the interrupt when it next runs unmasked. */
void rig_raise(Rig *rig, uint8_t sources);

/* Each runs at least one instruction and returns the time that passed. */
Time rig_step(Rig *rig);                        /* one instruction, or one interrupt entry */
Time rig_run_until(Rig *rig, const char *name); /* to just before it, within 10 machine seconds */
Time rig_run_for(Rig *rig, double seconds);     /* fails if the program exits */

/* Runs until the program writes QP_DEBUG_EXIT, within `seconds`, and returns the code. */
int rig_run_to_exit(Rig *rig, double seconds);

#endif
