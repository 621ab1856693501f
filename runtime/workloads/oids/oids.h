/* Oids: an asteroids game, and the runtime's fullest example.
 *
 * The vertical blank posts a job that runs the frame kernel (main.c). Each task moves and draws one
 * kind of thing. The rules are one long job that sleeps between its steps (rules.c), buttons and
 * timers post jobs of their own, and an urgent thread plays the music (sound.s). */
#ifndef OIDS_H
#define OIDS_H

#include <lynx.h>
#include <qp_controls.h>
#include <qp_kernel.h>
#include <qp_objects.h>
#include <qp_suzy.h>
#include <qp_timers.h>

typedef unsigned char byte;

#define WIDTH 160
#define HEIGHT 102
#define BAR_HEIGHT 9

enum { TIMER_SCORE, TIMER_MINE, TIMER_GUN, TIMERS };
enum { PEN_PANEL = 1, PEN_DIM, PEN_RIM, PEN_RED = 8, PEN_ORANGE, PEN_YELLOW, PEN_GREEN };
enum { PEN_BLUE = 12, PEN_CYAN, PEN_GLOW, PEN_WHITE };

/* main.c */
enum { PHASE_TITLE, PHASE_ONE_PLAYER, PHASE_TWO_PLAYERS };
extern byte frames; /* so far */
void __fastcall__ check(byte holds, const char *message);

/* blank.s */
extern byte frame_posted, timers_frozen;
void on_blank(void);

/* rules.c */
enum { LARGE, MEDIUM, SMALL, SIZES };
typedef struct {
    unsigned score; /* in tens */
    unsigned next_life;
    byte lives, wave;
    byte oids[SIZES];   /* left in this wave */
    byte unseen[SIZES]; /* ... and those of them that have yet to come in */
} Player;
extern Player player; /* whose turn it is */
extern unsigned best_score;
extern byte demo; /* whether the game is playing itself */
extern byte game_is_over;
void __fastcall__ rules_play(unsigned phase);
void __fastcall__ rules_award(byte tens);

/* world.c. Headings run clockwise from 0, which is up. */
#define HEADINGS 32
#define HEADING_X(heading) sines[heading]
#define HEADING_Y(heading) sines[(byte)((heading) + 24)]
#define PIXEL(variable) (((byte *)&(variable))[1]) /* the whole part of an 8.8 value */
enum { TYPE_OID, TYPE_BLAST, TYPE_MINE, TYPE_GUN_GEM, TYPE_SHIELD_GEM };
extern const signed char sines[]; /* -96 to 96 */
extern qp_table oids, mines, shots, effects;
extern qp_pass pass;
extern byte spot_x, spot_y; /* where the next thing is made */
void world_init(void);
void world_wipe(void);
void __fastcall__ world_spot_at(byte slot);
void world_spot_at_edge(void);
byte __fastcall__ world_make(qp_table *table, qp_object *values);
byte world_heading_to_ship(void);

/* ship.c */
#define SHIP_SLOT 0 /* in `shots` */
extern const qp_task ship_task, shots_task;
extern byte ship_alive, ship_x, ship_y; /* its middle */
extern byte ship_heading;
extern byte ship_shield; /* half the frames that it has left */
extern byte ship_charge; /* for hyperspace */
#define FULL_CHARGE 240
void ship_launch(void);
void ship_explode(void);
void ship_arm(void);

/* pilot.c */
extern const qp_task pilot_task;
extern byte pilot_buttons;

/* oids.c */
extern const qp_task oids_task;
void oids_send_one(void);
void __fastcall__ oids_hit(byte slot); /* with their table selected */

/* mines.c */
extern const qp_task mines_task;
extern byte mines_about; /* 0 if there is no mine or gem */
void __fastcall__ mines_lay(unsigned unused);

/* hits.c */
extern const qp_task hits_task;

/* effects.c */
extern const qp_task effects_task;
void __fastcall__ effects_explode(byte size);
void __fastcall__ effects_sparks(byte count);
void __fastcall__ effects_shake(byte time);

/* screen.c */
extern const qp_task clear_task, present_task;
void screen_init(void);
void __fastcall__ screen_colour(byte wave);
void __fastcall__ screen_flip(unsigned button);
void __fastcall__ screen_draw_bar(const void *sprites);

/* The display lines that are left until the next frame. Work that can wait looks at this first. */
#define LINES_LEFT MIKEY.timer2.count

/* dots.s */
void dots_draw_stars(void);
void __fastcall__ dots_draw_sparks(byte last_slot);
void __fastcall__ dots_draw_shots(byte last_slot);

/* art_text.s */
typedef struct {
    byte width;
    byte image[1];
} Text;
extern const Text *const text_digits[10];

/* bar.c */
extern const qp_task bar_task;
void bar_init(void);
void bar_refresh(void);
void bar_show_score(void);
void bar_roll_score(void);

/* messages.c */
extern const qp_task messages_task, logo_task;
void __fastcall__ label_set(SCB_REHV_PAL *label, const Text *text, byte x, byte y, byte pen);
void messages_clear(void);
void __fastcall__ messages_line(const Text *text, byte y, byte pen);
void __fastcall__ messages_heading(const Text *text, byte number, byte y);

/* sound.s */
enum { TUNE_TITLE, TUNE_PLAY };
#define SOUND_SHOT 0x01
#define SOUND_THRUST 0x02
#define SOUND_CRACK 0x04
#define SOUND_BOOM 0x08
#define SOUND_GEM 0x10
#define SOUND_JUMP 0x20
#define SOUND_MINE 0x40
#define SOUND_LIFE 0x80
extern byte sound_muted; /* for effects */
void sound_start(void);
void __fastcall__ sound_play(byte effects);
void __fastcall__ sound_tune(byte tune);

#endif
