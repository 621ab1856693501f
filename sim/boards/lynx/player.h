/* Who holds the console: a script, then seeded random play. */
#ifndef QPROF_PLAYER_H
#define QPROF_PLAYER_H

#include "sim/boards/lynx/script.h"

typedef struct {
    const Script *script; /* may be NULL */
    GRand *random;        /* NULL without a seed */
    size_t next_step;
    uint64_t frame;                   /* since power-on or the last wait */
    uint64_t hits;                    /* of the address being waited for */
    unsigned pad_frames, fire_frames; /* until random play moves each thumb */
    uint16_t buttons;
} Player;

/* These three take every step that is due, which may change the CPU's memory. */
void player_init(Player *player, const MachineSetup *setup, Cpu *cpu);
void player_end_frame(Player *player, Cpu *cpu);
void player_reach(Player *player, uint16_t address, Cpu *cpu);

void player_deinit(Player *player);
void player_transfer(Player *player, Transfer *transfer);

/* The wait at which the script stands, or NULL. */
const Step *player_awaited(const Player *player);

#endif
