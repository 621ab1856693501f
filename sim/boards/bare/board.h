/* A board as its description gives it; see qprof-board(5). It never changes during a run. */
#ifndef QPROF_BOARD_H
#define QPROF_BOARD_H

#include "sim/chips/chip.h"
#include "sim/machine.h"

enum { BOARD_MOST_CHIPS = 12, BOARD_NAME_SIZE = 32, BOARD_USUAL_HZ = 1000000 };

/* What answers at an address. From BOARD_CHIPS up, it is a register of a chip. */
enum { BOARD_NOTHING, BOARD_RAM, BOARD_ROM, BOARD_CHIPS };

typedef enum { WIRE_IRQ, WIRE_NMI, WIRE_NONE } Wire;

typedef struct {
    char name[BOARD_NAME_SIZE];
    ChipSetup setup;
    Wire wire;
    bool has_address; /* if not, taking its interrupt is the acknowledgement */
} BoardChip;

typedef struct {
    uint16_t address;
    uint8_t value;
} BoardStore;

enum { BOARD_MOST_STORES = 256 };

struct BoardPlan {
    CpuModel model;
    uint64_t clock_hz;
    uint8_t map[MEMORY_SIZE];
    BoardChip chips[BOARD_MOST_CHIPS];
    unsigned chip_count;
    uint8_t memory[MEMORY_SIZE]; /* what the board's own images hold */
    bool is_loaded[MEMORY_SIZE];
    BoardStore stores[BOARD_MOST_STORES]; /* made in order at power-on */
    unsigned store_count;
};

static inline uint8_t board_register(unsigned chip, unsigned reg) {
    return (uint8_t)(BOARD_CHIPS + chip * CHIP_MOST_REGISTERS + reg);
}

static inline unsigned board_chip_of(uint8_t place) {
    return (unsigned)(place - BOARD_CHIPS) / CHIP_MOST_REGISTERS;
}

static inline unsigned board_register_of(uint8_t place) {
    return (unsigned)(place - BOARD_CHIPS) % CHIP_MOST_REGISTERS;
}

/* Refuses an image that has anything but filler where the board has nothing. */
bool board_check_image(const BoardPlan *board, const Image *image, GError **error);

/* Where the CPU starts: by the image's reset vector, else by the board's, else where the image
 * says. */
uint16_t board_entry(const BoardPlan *board, const Image *image);

/* Whether the image, or the board's own images and stores, fill an address. `board` may be NULL. */
bool board_is_loaded(const BoardPlan *board, const Image *image, uint16_t address);

/* The chip that a script types at: the first that can take a byte. -1 if there is none. */
int board_terminal(const BoardPlan *board);

/* The address after the last byte of ROM, or 0 if there is none. */
uint32_t board_rom_end(const BoardPlan *board);

#endif
