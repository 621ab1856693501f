/* World: a boat race up an endless river, and the example for assets.
 *
 * The main thread runs the frame kernel and waits for the swap (main.c). In that wait two
 * background threads work: the runtime's loader fetches the next set of tiles (stream.c), and a
 * clerk checks it and saves the best score (clerk.s). An urgent thread plays the music, with the
 * player from `oids`. The title and the results are code overlays that take turns in one place.
 * Start-up is a third, which borrows a screen buffer. */
#ifndef WORLD_H
#define WORLD_H

#include <asset_ids.h>
#include <joystick.h>
#include <lynx.h>
#include <qp_assets.h>
#include <qp_kernel.h>
#include <qp_objects.h>
#include <qp_queue.h>

typedef unsigned char byte;

#define WIDTH 160
#define HEIGHT 102
#define WHOLE(variable) (((byte *)&(variable))[1]) /* of an 8.8 value */
#define RANDOM() ((byte)qp_random())

/* Whether enough display lines are left in this frame for work that could wait. */
#define HAS_TIME() (MIKEY.timer2.count > 22)

enum { THREAD_MUSIC = 2, THREAD_LOADER };
enum { PEN_SHORE = 4, PEN_BLACK = 11, PEN_GREY, PEN_RED, PEN_YELLOW, PEN_WHITE };

/* main.c */
extern byte frames;           /* so far */
extern byte buttons, pressed; /* held, and new in this frame */
void __fastcall__ check(byte holds, const char *message);
void __fastcall__ page_show(byte overlay); /* or 0 for none */

/* screen.c */
#define LAST_READABLE_LINE 88 /* below it, the hardware hides one buffer from the CPU */
extern const qp_task colours_task, present_task;
extern byte screen_flash; /* set it for a flash */
void screen_init(void);
void __fastcall__ screen_fade_to(byte land);
byte __fastcall__ screen_is_land(byte x, byte y); /* until anything else is drawn there */
void __fastcall__ screen_make_sprite(SCB_REHV_PAL *sprite, byte sprctl0, byte sprctl1);

/* stream.c. A land is a run of stretches, each drawn from one set of tiles. */
#define LANDS 8
#define SETS_PER_LAND ASSET_MEADOWS_SETS
#define SET_BYTES (ASSET_MEADOWS_FRAMES * (2 + 1 + TILE_HEIGHT * (TILE_WIDTH / 2 + 2)))
#define STRETCHES 11
#define STRETCH_ROWS 5
extern byte stream_land, stream_stretch;
void stream_init(void);
byte stream_advance(void); /* 0 if the next set is not ready */
const void *stream_tiles(void);

/* clerk.s */
extern byte clerk_checked; /* the id of the last set found whole */
void clerk_start(void);
void __fastcall__ clerk_check(byte set);
void clerk_save(void);

/* river.c. Land and water lie on the corners of the tiles. */
#define TILE_WIDTH ASSET_MEADOWS_WIDTH
#define TILE_HEIGHT ASSET_MEADOWS_HEIGHT
#define COLUMNS (WIDTH / TILE_WIDTH)
extern byte river_land; /* a bit for each corner of the newest row, from the left */
extern byte river_lane; /* this corner and the next are sure to be water */
#define LANE_X(lane) ((byte)((lane)*TILE_WIDTH + TILE_WIDTH / 2))
void __fastcall__ river_next(byte at_sea);

/* map.c */
extern const qp_task scroll_task, tiles_task, ahead_task;
extern unsigned map_speed; /* 8.8 pixels a frame */
extern byte map_step;      /* how far it moved in this frame */
void map_init(void);
byte __fastcall__ map_lane_x(byte y);

/* cast.c */
enum {
    BOAT,
    BOAT_LEFT,
    BOAT_RIGHT,
    SHOT,
    BLAST,
    COIN,
    FUEL,
    MINE,
    SHELL,
    RAIDER,
    RAIDER_LEFT,
    PLANE
};
extern qp_table ours, things;
void cast_init(void);
byte __fastcall__ cast_make(byte type, byte x, byte y); /* in the selected table */
void __fastcall__ cast_draw(qp_table *table);

/* boat.c */
#define BOAT_SLOT 0 /* in `ours` */
#define BOAT_WIDTH 9
extern const qp_task boat_task, shots_task;
extern byte boat_x, boat_y; /* its top left */
extern byte boat_helm;      /* the buttons that steer it */
extern byte boat_afloat, boat_shield;
void boat_launch(void);
void boat_sink(void);

/* things.c */
#define THINGS 10
extern const qp_task things_task, hits_task;
void __fastcall__ things_populate_row(byte top);
void __fastcall__ things_explode(byte x, byte y);

/* rules.c */
#define FULL_TANK 240
extern const qp_task rules_task;
extern unsigned score, best_score; /* in tens */
extern unsigned coins, kills;
extern byte demo, boats, fuel, level;
void __fastcall__ rules_begin(byte as_demo);
void rules_enter_land(void);

/* text.c */
enum { LINE_SCORE, LINE_BOATS, LINE_1, LINE_2, LINE_3, LINE_4, LINES };
#define CENTRED 0xFF
#define GLYPH_HEART ":"
extern const qp_task text_task;
void text_init(void);
void __fastcall__ text_put(byte line, byte x, byte y, byte pen, const char *text);
void __fastcall__ text_hide(byte line);
void text_hide_page(void);
const char *__fastcall__ text_number(const char *label, unsigned number, const char *tail);

/* hud.c */
extern const qp_task hud_task;
void hud_init(void);

/* title.c and pilot.c, in the TITLE overlay; results.c, in RESULTS. */
extern const qp_task title_task, results_task;
byte pilot_steer(void);

/* ../oids/sound.s, with tunes.s */
enum { TUNE_TITLE, TUNE_RACE };
#define SOUND_SHOT 0x01
#define SOUND_BOOST 0x02
#define SOUND_CRACK 0x04
#define SOUND_BOOM 0x08
#define SOUND_COIN 0x10
#define SOUND_FUEL 0x20
#define SOUND_ALARM 0x40
#define SOUND_LAND 0x80
extern byte sound_muted; /* for effects */
void sound_start(void);
void __fastcall__ sound_play(byte effects);
void __fastcall__ sound_tune(byte tune);

#endif
