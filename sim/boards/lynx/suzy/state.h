/* What Suzy's own files share. */
#ifndef QPROF_SUZY_STATE_H
#define QPROF_SUZY_STATE_H

#include "sim/boards/lynx/suzy/row.h"
#include "sim/boards/lynx/suzy/suzy.h"

/* The 24 words at $FC00. The math unit sees the same storage at $FC40. */
typedef enum {
    TMPADR,
    TILTACUM,
    HOFF,
    VOFF,
    VIDBAS,
    COLLBAS,
    VIDADR,
    COLLADR,
    SCBNEXT,
    SPRDLINE,
    HPOSSTRT,
    VPOSSTRT,
    SPRHSIZ,
    SPRVSIZ,
    STRETCH,
    TILT,
    SPRDOFF,
    SPRVPOS,
    COLLOFF,
    VSIZACUM,
    HSIZOFF,
    VSIZOFF,
    SCBADR,
    PROCADR,
    WORD_COUNT,

    MATH_CD = SPRDLINE,
    MATH_AB = HPOSSTRT,
    MATH_NP = VPOSSTRT,
    MATH_GH = SPRDOFF,
    MATH_EF = SPRVPOS,
    MATH_LM = SCBADR,
    MATH_JK = PROCADR,
} Word;

/* SPRSYS, as written. */
enum {
    SYS_STOP = 0x02,
    SYS_CLEAR_UNSAFE = 0x04,
    SYS_LEFT_HAND = 0x08,
    SYS_VERTICAL_STRETCH = 0x10,
    SYS_NO_COLLISIONS = 0x20,
    SYS_ACCUMULATE = 0x40,
    SYS_SIGNED = 0x80,
};

typedef struct {
    uint64_t busy_until;
    bool ab_negative, cd_negative;
    bool warning, carry;
} Math;

typedef enum {
    STAGE_IDLE,
    STAGE_WAKING, /* started, and yet to be given the bus */
    STAGE_BLOCK,  /* about to fetch a control block */
    STAGE_LINES,  /* inside a quadrant */
    STAGE_ENDING, /* nothing is left but to pay for the last step */
} EngineStage;

/* The sprite engine works in steps: a control block, or a row. A step takes effect as it starts and
 * is then paid for, so the engine can be paused at any tick. */
typedef struct {
    EngineStage stage;
    int64_t credit; /* bus time granted and not yet used; negative during a step */
    Work work;      /* the step that is being paid for, or one of its rows */
    unsigned after; /* its ticks after the last row */
    DrawnBlock block;
    bool has_block;       /* it has yet to be reported */
    int64_t block_credit; /* what the credit would be without that block */
    bool everon;
    uint8_t control0, control1, collision;
    uint64_t palette; /* the pen for index i is in bits 4i to 4i + 3 */
    uint8_t quadrant;
    unsigned rows;    /* how many more rows the line at PROCADR makes */
    unsigned highest; /* the highest collision number that this sprite has overwritten */
    uint64_t tally;   /* the sum of Row.tally over its rows */
} Engine;

enum { KEPT_ROW_BITS = 13, KEPT_ROWS = 1 << KEPT_ROW_BITS };

struct Suzy {
    uint8_t *memory;
    BlockHandler *handler;
    void *context;
    PixelWatcher watcher;
    uint16_t words[WORD_COUNT];
    uint8_t system;
    bool bus_allowed;
    bool unsafe;
    Math math;
    Engine engine;
    unsigned rows_built;

    /* During suzy_draw(): the tick after the window, Mikey's next request, and the credit just
     * then. */
    int64_t window_end;
    const Stall *request;
    int64_t mark;

    DrawnRow rows[KEPT_ROWS]; /* rows built lately, since most are drawn again and again */
};

/* Whether a write to `offset` sets anything off. */
bool math_heeds(uint8_t offset);

/* Does what such a write sets off. The byte is already stored. */
void math_written(Suzy *suzy, uint8_t offset, uint64_t now);

#endif
