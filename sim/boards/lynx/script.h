/* Input scripts, as qprof-input(5) describes them. */
#ifndef QPROF_SCRIPT_H
#define QPROF_SCRIPT_H

#include "sim/image/symbols.h"
#include "sim/machine.h"

/* As JOYSTICK shows them while LEFTHAND is clear, then Pause. */
typedef enum {
    BUTTON_A = 0x01,
    BUTTON_B = 0x02,
    BUTTON_OPTION2 = 0x04,
    BUTTON_OPTION1 = 0x08,
    BUTTON_RIGHT = 0x10,
    BUTTON_LEFT = 0x20,
    BUTTON_DOWN = 0x40,
    BUTTON_UP = 0x80,
    BUTTON_PAUSE = 0x100,
} Button;

typedef enum { STEP_HOLD, STEP_WAIT, STEP_SET } StepKind;

typedef struct {
    StepKind kind;
    uint64_t frame;   /* not before this one, counted from power-on or the last wait's end */
    uint16_t buttons; /* STEP_HOLD */
    Place place;      /* STEP_WAIT and STEP_SET */
    uint8_t value;    /* STEP_SET */
    unsigned line;
} Step;

struct Script {
    GArray *steps; /* of Step */
    const Symbols *symbols;
};

/* `symbols` must outlive the script. */
Script *script_read(const char *path, const Symbols *symbols, GError **error);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

#endif
