/* Object tables. qprof-memory(3) is the reference.
 *
 * A table is a heap block with one column of bytes for each field, and an object is a slot number.
 * The columns of the selected table are zero-page pointers, which follow it when the heap moves
 * it: qp_object_x[slot]. Positions are 8.8 fixed point, in a world of 256 by 256 pixels that
 * wraps, so 250 is also -6. A table may ask for a wide world instead, of 65,536 by 65,536.
 *
 * All of this belongs to one thread, and no other thread may move a table's block. */
#ifndef QP_OBJECTS_H
#define QP_OBJECTS_H

#include "qp_heap.h"

#define QP_NO_OBJECT 0xFF
#define QP_SCALE_ONE 64
#define QP_SIZE_MAX 120

/* Flags. Change them with qp_object_set_flags(). */
#define QP_OBJECT_MOVE 0x01
#define QP_OBJECT_WRAP 0x02 /* its corner stays inside qp_wrap_window */
#define QP_OBJECT_KILL 0x04 /* deleted when wholly outside qp_kill_window */
#define QP_OBJECT_GAME 0x08 /* asks for attention when partly outside qp_game_window */
#define QP_OBJECT_STOP 0x10 /* its velocity is cleared after use */
#define QP_OBJECT_GRAVITY 0x20
#define QP_OBJECT_ANIMATE 0x40
#define QP_OBJECT_LIVE 0x80 /* kept by the library */

/* Options. Write them directly. */
#define QP_OPTION_DIE 0x01 /* when its timer expires */
#define QP_OPTION_ASK 0x02 /* ... for attention */
#define QP_OPTION_SAVE 0x04
#define QP_OPTION_OFFSET 0x08 /* follows qp_plot_offset */
#define QP_OPTION_PLOT 0x10   /* drawn only when it touches qp_plot_window */
#define QP_OPTION_USER_DRAW 0x20
#define QP_OPTION_DRAW 0x40
#define QP_OPTION_COLLIDE 0x80

#define QP_REASON_TIMER 0x01
#define QP_REASON_GAME 0x02
#define QP_REASON_TRIGGER 0x04
#define QP_REASON_DRAW 0x08 /* always alone */

#define QP_TABLE_COLLIDE 0x80 /* collision support, for up to 128 objects */
#define QP_PASS_DRAW 0x00
#define QP_PASS_NO_DRAW 0x80
#define QP_SCAN_EQUAL 0x00 /* (field & mask) == value */
#define QP_SCAN_ANY 0x80   /* (field & mask) != 0 */

enum {
    QP_COLUMN_OPTIONS,
    QP_COLUMN_X,
    QP_COLUMN_Y,
    QP_COLUMN_WIDTH,
    QP_COLUMN_HEIGHT,
    QP_COLUMN_FLAGS,
    QP_COLUMN_TRIGGERS,
    QP_COLUMN_X_FRACTION,
    QP_COLUMN_Y_FRACTION,
    QP_COLUMN_VX,
    QP_COLUMN_VY,
    QP_COLUMN_VX_FRACTION,
    QP_COLUMN_VY_FRACTION,
    QP_COLUMN_TIMER, /* holds minus the time left */
    QP_COLUMN_DECREMENT,
    QP_COLUMN_TYPE,
    QP_COLUMN_FRAME,
    QP_COLUMN_SCALE,
    QP_COLUMN_EXTRA /* the first of the user's */
};

typedef struct {
    unsigned char *data; /* the owner of its block */
    unsigned char capacity;
    unsigned char extra;   /* user bytes for each object */
    unsigned char support; /* 0 or QP_TABLE_COLLIDE */
    char name[9];
    unsigned char passes, widest, tallest;
} qp_table;

/* static qp_table rocks = QP_TABLE("rocks", 32, 0, QP_TABLE_COLLIDE); */
#define QP_TABLE(name, capacity, extra, support)                                                   \
    { 0, capacity, extra, support, name }

/* An object's values, for qp_object_make() and qp_object_read(). */
typedef struct {
    unsigned char flags, options;
    unsigned char type; /* an index into the sprites, if it is drawn or animated */
    unsigned x, y;      /* the top left corner */
    int vx, vy;
    unsigned char timer;
    unsigned char decrement;     /* 0 for no timer */
    unsigned char width, height; /* width 0 takes both from the sprite */
    unsigned char scale;         /* 0 for QP_SCALE_ONE */
    unsigned char frame, triggers;
} qp_object;

/* A sprite control block, which Suzy reads in place, and its animation. */
typedef struct {
    unsigned char sprctl0;
    unsigned char sprctl1; /* must reload the sizes (REHV) and no more */
    unsigned char sprcoll;
    void *next;        /* NULL */
    const void *image; /* this and the next four are set for each object */
    int hpos, vpos;
    unsigned hsize, vsize;
    unsigned char palette[8];
    unsigned char width, height;
    unsigned char pace;  /* passes for each frame, less one: 0, 1, 3 ... 255 */
    unsigned char count; /* frames, 1 to 128 */
    const void *const *frames;
} qp_sprite;

typedef struct {
    unsigned char left, top, width, height;
} qp_window;

typedef struct {
    unsigned left, top, width, height;
} qp_wide_window;

typedef struct {
    qp_table *table;
    unsigned char mode;
    unsigned char slot, reason, triggers;
    unsigned char x, y; /* for QP_REASON_DRAW: where, on the screen */
} qp_pass;

typedef struct {
    qp_table *table;
    unsigned char kind, column, mask, value;
    unsigned char next; /* the slot to look at next; start with 0 */
} qp_scan;

typedef struct {
    qp_table *first_table, *second_table;
    unsigned char first, second; /* the slots of the last pair */
} qp_search;

/* Columns to read and write. */
extern unsigned char *qp_object_x, *qp_object_y, *qp_object_x_fraction, *qp_object_y_fraction;
extern signed char *qp_object_vx, *qp_object_vy;
extern unsigned char *qp_object_vx_fraction, *qp_object_vy_fraction;
extern unsigned char *qp_object_options, *qp_object_type, *qp_object_frame, *qp_object_scale;
extern unsigned char *qp_object_extra;
/* Columns that only calls may change. */
extern const unsigned char *qp_object_flags, *qp_object_triggers;
extern const unsigned char *qp_object_width, *qp_object_height;
extern const unsigned char *qp_object_timer, *qp_object_decrement;
#pragma zpsym("qp_object_x")
#pragma zpsym("qp_object_y")
#pragma zpsym("qp_object_x_fraction")
#pragma zpsym("qp_object_y_fraction")
#pragma zpsym("qp_object_vx")
#pragma zpsym("qp_object_vy")
#pragma zpsym("qp_object_vx_fraction")
#pragma zpsym("qp_object_vy_fraction")
#pragma zpsym("qp_object_options")
#pragma zpsym("qp_object_type")
#pragma zpsym("qp_object_frame")
#pragma zpsym("qp_object_scale")
#pragma zpsym("qp_object_extra")
#pragma zpsym("qp_object_flags")
#pragma zpsym("qp_object_triggers")
#pragma zpsym("qp_object_width")
#pragma zpsym("qp_object_height")
#pragma zpsym("qp_object_timer")
#pragma zpsym("qp_object_decrement")

#define QP_OBJECT_TIME_LEFT(slot) ((unsigned char)-qp_object_timer[slot])

extern struct { int x, y; } qp_gravity;
extern struct { unsigned char x, y; } qp_plot_offset;
extern qp_window qp_game_window, qp_plot_window, qp_kill_window, qp_wrap_window;

/* Call these before claiming the table. */
qp_status __fastcall__ qp_table_use_wide_world(qp_table *table);
qp_status __fastcall__ qp_table_use_long_timers(qp_table *table);

/* In a wide world. */
extern unsigned char *qp_object_x_high, *qp_object_y_high;
#pragma zpsym("qp_object_x_high")
#pragma zpsym("qp_object_y_high")
#define QP_OBJECT_X(slot) ((unsigned)qp_object_x_high[slot] << 8 | qp_object_x[slot])
#define QP_OBJECT_Y(slot) ((unsigned)qp_object_y_high[slot] << 8 | qp_object_y[slot])
qp_status __fastcall__ qp_object_place(unsigned char slot, unsigned x, unsigned y);
extern struct { unsigned x, y; } qp_wide_offset;
extern qp_wide_window qp_wide_game_window, qp_wide_kill_window, qp_wide_wrap_window;

/* With long timers. */
qp_status __fastcall__ qp_object_set_long_timer(unsigned char slot, unsigned time,
                                                unsigned char decrement);
unsigned __fastcall__ qp_object_time_left(unsigned char slot);

/* All but release select the table. */
qp_status __fastcall__ qp_table_claim(qp_table *table);
qp_status __fastcall__ qp_table_release(qp_table *table);
qp_status __fastcall__ qp_table_select(qp_table *table);
qp_status __fastcall__ qp_table_resize(qp_table *table, unsigned char capacity);
qp_status __fastcall__ qp_table_wipe(qp_table *table);
unsigned char __fastcall__ qp_table_count(qp_table *table);

/* In the selected table. Make and take return QP_NO_OBJECT if it is full or a size too large. */
unsigned char *__fastcall__ qp_table_column(unsigned char column);
unsigned char __fastcall__ qp_object_make(const qp_object *values);
unsigned char qp_object_take(void);
qp_status __fastcall__ qp_object_read(unsigned char slot, qp_object *values);
qp_status __fastcall__ qp_object_delete(unsigned char slot);
qp_status __fastcall__ qp_object_set_flags(unsigned char slot, unsigned char flags);
qp_status __fastcall__ qp_object_set_timer(unsigned char slot, unsigned char time,
                                           unsigned char decrement);
/* Width 0 takes both from the sprite, at the object's scale. */
qp_status __fastcall__ qp_object_set_size(unsigned char slot, unsigned char width,
                                          unsigned char height);
qp_status __fastcall__ qp_object_trigger(unsigned char slot, unsigned char bits);

/* Links drawing and animation in. `sprites` is indexed by type, and has at most 128 entries. */
void __fastcall__ qp_objects_set_sprites(qp_sprite *const *sprites);

/* qp_pass_next() selects the table and returns pass->reason, which is 0 at the end. */
void __fastcall__ qp_pass_begin(qp_pass *pass, qp_table *table, unsigned char mode);
unsigned char __fastcall__ qp_pass_next(qp_pass *pass);
/* Stops only for these trigger bits, and leaves the others set. */
unsigned char __fastcall__ qp_pass_next_masked(qp_pass *pass, unsigned char triggers);

/* Selects the table and returns the next matching slot, or QP_NO_OBJECT. */
unsigned char __fastcall__ qp_scan_next(qp_scan *scan);

/* One search at a time; it is faster with the fuller table first. Neither call selects.
 * qp_collide_next() sets the two slots and returns 1, or returns 0 at the end. */
qp_status __fastcall__ qp_collide_begin(qp_table *first, qp_table *second);
unsigned char qp_collide_next(void);
extern unsigned char qp_collide_first, qp_collide_second;

/* The same, but any number may be under way. Both calls select the first table. */
qp_status __fastcall__ qp_search_begin(qp_search *search, qp_table *first, qp_table *second);
unsigned char __fastcall__ qp_search_next(qp_search *search);

#endif
