/* For the Lynx's suites: a short assembly program on a machine whose events are recorded. */
#ifndef QPROF_TESTS_LAB_H
#define QPROF_TESTS_LAB_H

#include "sim/boards/lynx/lynx.h"
#include "tests/support/command.h"
#include "tests/support/observer.h"

enum { LAB_ORIGIN = 0x0400, LAB_RESULTS = 0x0300, LINE_TICKS = 2544, FRAME_TICKS = 105 * 2544 };

typedef struct {
    Sandbox *box;
    MachineSetup setup; /* a Lynx II with pictures; change it and `image` before running */
    Image image;
    Machine *machine;
    Observer *observer;
    GArray *events; /* of Event: all but calls, jumps, returns and taps */
    GString *output;
} Lab;

/* Assembles the lines of `source`, which may also be divided by '|', after programs/lab.inc. The
 * program starts as a BS93 file does, and exits with 0 if it runs off its end. */
Lab *lab_new(const char *source, ...) G_GNUC_PRINTF(1, 2);
void lab_free(Lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_free)

/* Powers on afresh. The two that run do so themselves if it has not been done. */
void lab_boot(Lab *lab);

/* Runs until a tick since power-on, or until the machine stops; then checks the bus's books. */
void lab_run_until(Lab *lab, uint64_t tick);

/* Runs for up to 10 seconds, and expects an exit with 0. */
void lab_run(Lab *lab);

/* The same, and expects the bytes that the program gave to its `keep` macro. */
void lab_expect_bytes(Lab *lab, const uint8_t *bytes, size_t count);
#define lab_expect(lab, ...)                                                                       \
    lab_expect_bytes(lab, (const uint8_t[]){__VA_ARGS__}, sizeof(const uint8_t[]){__VA_ARGS__})

size_t lab_count(const Lab *lab, unsigned kind);
const Event *lab_event(const Lab *lab, unsigned kind, size_t index);

/* The time from the program's `mark` number `index` to the next. */
Time lab_lap(const Lab *lab, size_t index);

#endif
