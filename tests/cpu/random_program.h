/* Random programs full of waits, device work and interrupts, for a Lynx or a bare machine. */
#ifndef QPROF_TESTS_RANDOM_PROGRAM_H
#define QPROF_TESTS_RANDOM_PROGRAM_H

#include "tests/cpu/board.h"

enum { SUBROUTINES = 0x0A00, SUBROUTINE_BYTES = 0x40, FLAG = 0x10, OTHER_S = 0x12 };

typedef struct {
    GRand *random;
    bool lynx;
    uint16_t at;
    uint64_t irq_period;
    bool threaded; /* the handler switches between two stacks */
    uint8_t memory[0x0C00];
} Program;

static inline unsigned below(Program *program, unsigned limit) {
    return (unsigned)g_rand_int_range(program->random, 0, (int)limit);
}

static inline void put(Program *program, const uint8_t *bytes, size_t size) {
    memcpy(program->memory + program->at, bytes, size);
    program->at += size;
}

#define PUT(...)                                                                                   \
    do {                                                                                           \
        const uint8_t bytes[] = {__VA_ARGS__};                                                     \
        put(program, bytes, sizeof bytes);                                                         \
    } while (0)
#define WORD(value) (uint8_t)(value), (uint8_t)((value) >> 8)

/* The joystick, the math unit, the line counter, a done bit, the interrupts and the I/O pins. */
static const uint16_t polled[] = {0xFCB0, 0xFC92, 0xFD0A, 0xFD07, 0xFD81, 0xFD8B};

/* Up to six bytes that mostly leave things as they were. Calls go to subroutines below `callees`.
 */
static inline void put_filler(Program *program, unsigned callees) {
    uint8_t cell = 0x20 + below(program, 3), number = below(program, 256);
    uint16_t device = program->lynx ? polled[below(program, G_N_ELEMENTS(polled))] : 0x0020;
    uint16_t callee = SUBROUTINES + SUBROUTINE_BYTES * below(program, MAX(callees, 1));
    uint16_t next = program->at + 3;
    const uint8_t fillers[][7] = {
        {2, 0xA5, cell},                          /* lda */
        {2, 0x85, cell},                          /* sta */
        {2, 0xA2, number},                        /* ldx # */
        {3, 0xBD, 0xF0, 0x30},                    /* lda abs,x, across a page or not */
        {2, 0x91, 0x30},                          /* sta (zp),y */
        {4, 0xE6, cell, 0xC6, cell},              /* inc; dec */
        {3, 0x48, 0x8A, 0x68},                    /* pha; txa; pla */
        {3, 0x08, 0x78, 0x28},                    /* php; sei; plp */
        {4, 0xF8, 0x69, 0x00, 0xD8},              /* sed; adc #0; cld */
        {4, 0x0F, cell, 0x01, 0x03},              /* bbr0 over a NOP */
        {3, 0x4C, WORD(next)},                    /* jmp */
        {3, 0x2C, WORD(device)},                  /* bit */
        {5, 0xAD, WORD(device), 0x85, cell},      /* lda; sta */
        {6, 0x8D, WORD(next + 1), 0xAE, 0, 0x30}, /* an operand that is written */
        {callees ? 3 : 0, 0x20, WORD(callee)},
        {callees ? 3 : 0, 0x20, WORD(callee)},
    };
    const uint8_t *filler = fillers[below(program, G_N_ELEMENTS(fillers))];
    put(program, filler + 1, filler[0]);
}

static inline void put_fillers(Program *program, unsigned most, unsigned callees) {
    for (unsigned count = below(program, most + 1); count; count--)
        put_filler(program, callees);
}

/* A loop that only reads a device and tests it, in one of many ways. Each comes to an end. */
static inline void put_poll(Program *program) {
    uint8_t bit = 1 << below(program, 3), line = below(program, 100);
    const uint8_t polls[][10] = {
        {4, 0x2C, WORD(0xFC92), 0x30},                     /* bit SPRSYS; bmi */
        {5, 0xAD, WORD(0xFC92), 0x0A, 0xB0},               /* lda SPRSYS; asl; bcs */
        {4, 0xAE, WORD(0xFC92), 0x30},                     /* ldx SPRSYS; bmi */
        {6, 0xAD, WORD(0xFD0A), 0x29, bit, 0xD0},          /* lda TIM2CNT; and #; bne */
        {5, 0xAD, WORD(0xFD0A), 0x4A, 0x90},               /* lda TIM2CNT; lsr; bcc */
        {6, 0xAC, WORD(0xFD0A), 0xC0, line, 0x90},         /* ldy TIM2CNT; cpy #; bcc */
        {6, 0xAD, WORD(0xFD02), 0xC5, 0x13, 0xB0},         /* lda TIM0CNT; cmp 20; bcs */
        {7, 0xAD, WORD(0xFD06), 0x4A, 0x29, bit, 0xF0},    /* lda TIM1CNT; lsr; and #; beq */
        {8, 0xAD, WORD(0xFD0A), 0x29, bit, 0xF0, 2, 0x80}, /* the same, left in the middle */
        {9, 0xAD, WORD(0xFD0A), 0x0D, WORD(0xFCB1), 0x29, 2, 0xD0}, /* two devices */
    };
    const uint8_t *poll = polls[below(program, G_N_ELEMENTS(polls))];
    if (below(program, 3)) /* start a multiplication or a division */
        PUT(0x8D, WORD(0xFC52), 0x8D, WORD(below(program, 2) ? 0xFC55 : 0xFC63));
    put(program, poll + 1, poll[0]);
    PUT(-poll[0] - 1);
}

/* Uses the registers that only hold a value, and leaves what they held in memory. */
static inline void put_device_work(Program *program) {
    uint16_t color = 0xFDA0 + below(program, 32), word = 0xFC04 + below(program, 4);
    uint16_t math = (below(program, 2) ? 0xFC52 : 0xFC60) + below(program, 4);
    const uint8_t works[][10] = {
        {6, 0x8D, WORD(color), 0xAD, WORD(color)},
        {6, 0xEE, WORD(color), 0x4D, WORD(color)},
        {6, 0x8E, WORD(word), 0x6D, WORD(word ^ 1)},
        {6, 0x2E, WORD(word), 0xAD, WORD(word | 1)},
        {3, 0x8D, WORD(math)},
        {3, 0x6D, WORD(math)},
        {9, 0x8D, WORD(0xFC55), 0xAD, WORD(0xFC60), 0x6D, WORD(0xFC61)},
        {8, 0xA9, 0x04, 0x8D, WORD(0xFC92), 0x8D, WORD(0xFC54)}, /* clear the unsafe bit */
        {3, 0xAD, WORD(0xFC92)},
        {5, 0xA9, 0x01, 0x8D, WORD(0xFC91)},         /* start an empty list of sprites */
        {6, 0x9C, WORD(0xFD90), 0x9C, WORD(0xFD91)}, /* sleep while it is drawn */
    };
    for (unsigned count = program->lynx ? below(program, 4) : 0; count; count--) {
        const uint8_t *work = works[below(program, G_N_ELEMENTS(works))];
        put(program, work + 1, work[0]);
        PUT(0x48, 0x65, 0x14, 0x85, 0x14, 0x68);
    }
}

static inline void put_wait(Program *program) {
    unsigned kind = below(program, program->lynx ? 4 : 2);
    if (kind == 2)
        PUT(0x9C, WORD(0xFC60), 0x9C, WORD(0xFC63)); /* start a division */
    else
        PUT(0x64, FLAG);
    uint16_t head = program->at;
    put_fillers(program, 4, 4);
    if (kind == 2)
        PUT(0x2C, WORD(0xFC92), 0x30); /* bit SPRSYS; bmi */
    else if (kind == 3)
        PUT(0xAD, WORD(0xFD0A), 0x29, 0x03, 0xD0); /* lda TIM2CNT; and #3; bne */
    else
        PUT(0xA5, FLAG, 0xC9, 1 + below(program, 4), 0x90); /* lda FLAG; cmp #; bcc */
    PUT(head - program->at - 1);
}

static inline void put_lynx_setup(Program *program) {
    PUT(0xA9, below(program, 8) ? 0x0C : 0x8C, 0x8D, WORD(0xFFF9));
    PUT(0xA9, 20, 0x85, 0x13, 0xA9, 0x01, 0x8D, WORD(0xFC90));
    PUT(0xA9, 20 + below(program, 200), 0x8D, WORD(0xFD04));
    PUT(0xA9, 0x98 + below(program, 3), 0x8D, WORD(0xFD05));
    PUT(0xA9, below(program, 4) ? 0x18 : 0x98, 0x8D, WORD(0xFD01));
}

static inline void put_handler(Program *program) {
    PUT(0x48, 0xA9, 0xFF, 0x8D, WORD(0xFD80));
    put_fillers(program, 2, 4);
    PUT(0xE6, 0x11, 0xA5, 0x11, 0x29, (1 << below(program, 4)) - 1, 0xD0, 2, 0xE6, FLAG);
    uint16_t seldom = program->at + 4;
    PUT(0xA5, 0x11, 0x29, 0x3F, 0xD0, 0);
    put_device_work(program);
    program->memory[seldom + 1] = program->at - seldom - 2;
    if (program->threaded)
        PUT(0xDA, 0xBA, 0xA5, OTHER_S, 0x86, OTHER_S, 0xAA, 0x9A, 0xFA);
    PUT(0x68, 0x40);
}

static inline void write_program(Program *program) {
    uint16_t start = ORIGIN + 0x80 + below(program, 0x80);
    program->at = ORIGIN;
    if (program->lynx)
        put_lynx_setup(program);
    else
        program->irq_period = 100 + below(program, 1 << (6 + below(program, 7)));
    PUT(0xA2, 0xFF, 0x9A, 0x64, 0x30, 0xA9, 0x31, 0x85, 0x31);
    /* The first frame of a second thread in the same code */
    PUT(0xA9, start >> 8, 0x8D, WORD(0x0180), 0xA9, (uint8_t)start, 0x8D, WORD(0x017F));
    PUT(0x9C, WORD(0x017E), 0xA9, 0x7B, 0x85, OTHER_S);
    PUT(0x9C, WORD(0xFFFE), 0xA9, HANDLER >> 8, 0x8D, WORD(0xFFFF), 0x58, 0x4C, WORD(start));

    program->at = start;
    bool only_polls = program->lynx && !below(program, 3);
    for (unsigned count = 1 + below(program, 4); count; count--) {
        if (only_polls || (program->lynx && !below(program, 3)))
            put_poll(program);
        else
            put_wait(program);
        put_fillers(program, 2, 4);
        put_device_work(program);
        PUT(0xE6, 0x20 + below(program, 6));
    }
    PUT(0x4C, WORD(start));

    program->at = HANDLER;
    put_handler(program);
    for (unsigned i = 0; i < 4; i++) {
        program->at = SUBROUTINES + i * SUBROUTINE_BYTES;
        put_fillers(program, 3, i);
        PUT(0x60);
    }
}

static inline Program *program_new(unsigned seed) {
    Program *program = g_new0(Program, 1);
    program->random = g_rand_new_with_seed(seed);
    program->lynx = seed % 4;
    program->threaded = seed % 5 == 0;
    write_program(program);
    return program;
}

static inline void program_free(Program *program) {
    g_rand_free(program->random);
    g_free(program);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

#endif
