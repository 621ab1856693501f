/* Who holds the console: a script, then seeded random play.
 *
 * The game's own steps are its pictures. Where it shows none they are its polls: the frames in
 * which it read the buttons. */
#ifndef QPROF_PLAYER_H
#define QPROF_PLAYER_H

#include "sim/boards/lynx/trail.h"
#include "sim/boards/script.h"

/* Random play. */
typedef struct {
    uint64_t random;
    unsigned pad_steps, fire_steps; /* until each thumb moves */
    uint16_t buttons;
} Thumbs;

/* Plain data, but for the script, which never changes. */
typedef struct {
    const Script *script; /* may be NULL */
    size_t next_step;
    uint64_t frame, picture, poll; /* as a Step counts them */
    uint64_t hits;                 /* of the address being waited for */
    uint64_t idle_polls;           /* since the last picture */
    uint64_t polled_steps;         /* frames and pictures so far that ended after a poll */
    bool is_seeded;
    Thumbs thumbs;      /* moved by pictures alone, so that no pause between two shifts them */
    Thumbs idle_thumbs; /* take over while no picture comes */
    bool has_polled;    /* the machine sets this whenever the program reads the buttons */
    uint16_t buttons;
    Trail trail;
} Player;

/* These four take every step that is due, which may change the CPU's memory. */
void player_init(Player *player, const MachineSetup *setup, Cpu *cpu);
void player_end_frame(Player *player, Cpu *cpu);
void player_end_picture(Player *player, uint16_t old_buffer, Cpu *cpu); /* at each swap */
void player_reach(Player *player, uint16_t address, Cpu *cpu);

void player_transfer(Player *player, Transfer *transfer);

/* The wait for an address at which the script stands, or NULL. */
const Step *player_awaited(const Player *player);

/* The line of the wait, of either kind, at which it stands; or 0. */
unsigned player_awaited_line(const Player *player);

#endif
