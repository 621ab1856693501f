/* The chips that a board may have, behind one interface. None knows anything of its board.
 *
 * A chip is plain data, and is never clocked. Its owner brings it up to a cycle with chip_run(),
 * and may then read or write one register in that cycle. */
#ifndef QPROF_CHIP_H
#define QPROF_CHIP_H

#include "sim/chips/acia.h"
#include "sim/chips/cia.h"
#include "sim/chips/lines.h"
#include "sim/chips/port.h"
#include "sim/chips/ticker.h"
#include "sim/chips/via.h"

#define CHIP_NEVER UINT64_MAX

enum { CHIP_MOST_REGISTERS = 16 };

typedef enum {
    CHIP_VIA,
    CHIP_CIA,
    CHIP_ACIA,
    CHIP_PORT,
    CHIP_LINES,
    CHIP_TICKER,
    CHIP_KINDS
} ChipKind;

/* What a chip's pins are tied to. Each kind reads the fields that concern it. */
typedef struct {
    ChipKind kind;
    uint64_t clock_hz; /* of the cycles in which all times are given */
    uint64_t input_hz; /* a 6551's crystal, or the mains that drives a 6526's time of day */
    uint64_t period;   /* the cycles of a line, between two ticks, or to type a byte at a port */
    uint64_t lines;    /* in a frame */
    uint8_t pins[2];   /* what ports A and B read where they are inputs */
    bool starts_off;   /* a ticker does not interrupt until it is told to */
} ChipSetup;

/* The interrupt output. */
typedef struct {
    bool active;
    uint64_t since; /* the cycle in which it last became active */
    uint64_t lost;  /* how often an enabled flag was set again before it had been cleared */
    bool served;    /* an enabled flag was cleared; if it is still active, that is for another */
} ChipOutput;

typedef struct {
    ChipSetup setup;
    uint64_t now;
    ChipOutput output;
    bool has_sent; /* the last write sent `sent` to the terminal */
    uint8_t sent;
    bool shifts; /* the program has turned on a shift register, which is not simulated */
    union {
        Via via;
        Cia cia;
        Acia acia;
        Port port;
        Lines lines;
        Ticker ticker;
    };
} Chip;

typedef struct {
    const char *name;
    unsigned registers;
    bool read_clears; /* the read that shows its flags also clears them */
    void (*reset)(Chip *chip);
    void (*run)(Chip *chip, uint64_t until); /* `now` is still the cycle that it starts after */
    uint8_t (*read)(Chip *chip, unsigned reg);
    void (*write)(Chip *chip, unsigned reg, uint8_t value);
    uint64_t (*due)(const Chip *chip); /* asked only while the output is not active */
    uint64_t (*steady_until)(const Chip *chip, unsigned reg);
    bool (*listens)(const Chip *chip); /* NULL, like the next, for a chip with no terminal */
    void (*receive)(Chip *chip, uint8_t byte);
} ChipType;

extern const ChipType VIA_TYPE, CIA_TYPE, ACIA_TYPE, PORT_TYPE, LINES_TYPE, TICKER_TYPE;

const ChipType *chip_type(ChipKind kind);

/* The chip as it is at power-on, which is cycle 0. */
void chip_init(Chip *chip, const ChipSetup *setup);

/* Makes `now` the present cycle, unless the chip is there or past it already. */
void chip_run(Chip *chip, uint64_t now);

uint8_t chip_read(Chip *chip, unsigned reg);

/* True if that sends `chip->sent` to the terminal. */
bool chip_write(Chip *chip, unsigned reg, uint8_t value);

/* A later cycle before which the output does not become active if the chip is left alone.
 * CHIP_NEVER if it never does, or is active now. */
uint64_t chip_due(const Chip *chip);

/* A later cycle before which reading the register gives the same value and has no effect. 0 if a
 * read has an effect now. */
uint64_t chip_steady_until(const Chip *chip, unsigned reg);

/* Whether a terminal may start to send a byte now, with no fear that one is lost. */
bool chip_listens(const Chip *chip);
void chip_receive(Chip *chip, uint8_t byte);

/* For the chips themselves: the output follows `level` from the given cycle. */
static inline void chip_drive(Chip *chip, bool level, uint64_t cycle) {
    if (level && (!chip->output.active || cycle < chip->output.since))
        chip->output.since = cycle;
    chip->output.active = level;
}

/* For the chips themselves: `value * multiplier / divisor`, to convert between two clocks. */
static inline uint64_t chip_scale(uint64_t value, uint64_t multiplier, uint64_t divisor, bool up) {
    return value / divisor * multiplier +
           (value % divisor * multiplier + (up ? divisor - 1 : 0)) / divisor;
}

#endif
