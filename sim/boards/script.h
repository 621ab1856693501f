/* Input scripts, as qprof-input(5) describes them. */
#ifndef QPROF_SCRIPT_H
#define QPROF_SCRIPT_H

#include "sim/machine.h"
#include "sim/symbols/symbols.h"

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

typedef enum {
    STEP_HOLD,
    STEP_WAIT, /* for an address */
    STEP_SET,
    STEP_WATCH, /* a wait for a value */
    STEP_COUNT, /* later steps count from here, in their own unit */
    STEP_TYPE,
    STEP_PROMPT, /* a wait for text that the program sends */
} StepKind;

/* For a Lynx, or for a board's serial port. */
typedef enum { SCRIPT_BUTTONS, SCRIPT_TYPING } ScriptKind;

enum { SCRIPT_LIMIT = 16 * MIB, SCRIPT_PROMPT_SIZE = 256 };

/* How a watched cell may compare with the value. */
enum { ACCEPTS_LESS = 1, ACCEPTS_EQUAL = 2, ACCEPTS_MORE = 4 };

typedef struct {
    StepKind kind;

    /* It is not taken before this time, counted from power-on, the last wait's end or the last
     * STEP_COUNT. That is a frame; or else a picture, and the polls that have followed it. In
     * typing, `frame` is in milliseconds. */
    bool in_pictures;
    uint64_t frame, picture, poll;

    uint16_t buttons; /* STEP_HOLD */
    Place place;      /* STEP_WAIT, STEP_SET and STEP_WATCH */
    uint16_t value;   /* STEP_SET, STEP_WATCH and STEP_TYPE; the length of a prompt */
    unsigned prompt;  /* STEP_PROMPT: where its text starts in `prompts` */
    uint8_t accepts;  /* STEP_WATCH */
    bool is_word;     /* likewise */
    unsigned line;
} Step;

struct Script {
    GArray *steps; /* of Step */
    const Symbols *symbols;
    GByteArray *prompts; /* NULL but for typing */
    GArray *delays;      /* Delay, sorted; may be NULL */
};

/* With no steps and no delays. */
Script *script_new(const Symbols *symbols);

/* `symbols` must outlive the script. */
Script *script_read(const char *path, ScriptKind kind, const Symbols *symbols, GError **error);

/* The same for a text with LF line ends. `path` is for messages. */
Script *script_parse(const char *lines, const char *path, ScriptKind kind, const Symbols *symbols,
                     GError **error);

/* Appends the line of a STEP_HOLD. */
void script_write_hold(GString *text, const Step *step);

/* A text that stands for what the script does: spelling does not count, nor do addresses, which
 * move between builds. Saved reports hold its checksum, so it never changes. Free with g_free(). */
char *script_essence(const Script *script);

void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

#endif
