/* One sitting at the console: the machine, the script that its player's presses are written into,
 * the load of each picture, and the way back. It knows nothing of windows or of real time. */
#ifndef QPROF_TAKE_H
#define QPROF_TAKE_H

#include "cmd/program/program.h"

/* Of a picture; or of a frame, while the game shows no pictures. */
typedef struct {
    uint64_t end_tick;
    uint32_t ticks, busy_ticks;
    bool is_picture;
} Load;

/* A moment between two frames. */
typedef struct {
    uint64_t tick, frame, picture;
    bool has_pictures; /* they have been coming ever since power-on, and still are */
} Mark;

/* The stretch to measure. */
typedef struct {
    Mark marks[2];
    unsigned mark_count; /* with none it is the whole take, and with one it runs to the end */
} MarkedScene;

typedef struct Take Take;

/* The program must be a Lynx's, and outlive the take. Its input script is played first. Only
 * `print` and `sound` of the observers count. */
Take *take_new(const Program *program, const Observers *observers, GError **error);
void take_free(Take *take);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Take, take_free)

Machine *take_machine(const Take *take);
const GArray *take_loads(const Take *take);
const MarkedScene *take_scene(const Take *take);
Mark take_now(const Take *take);

/* Whether the program's input script is still playing, so that presses are ignored. */
bool take_is_scripted(const Take *take);

/* From now on these Buttons are held. One that is let go before the game's next step still counts
 * for that step. */
void take_hold(Take *take, uint16_t buttons);

/* Runs to the end of the frame, or for a tenth of a second if the display is stopped. */
void take_run_frame(Take *take);

/* Goes back a moment, and forgets the presses and marks since. False at power-on. */
bool take_rewind(Take *take);

/* Marks the scene's start, then its end, and then the start of another. */
void take_mark(Take *take);

/* Gives `options` the start and length of the scene in place of any others, and returns them as
 * they would be typed. Free with g_free(). */
char *take_frame_scene(const Take *take, Options *options);

/* The input script that plays it all again. Free with g_free(). */
char *take_script(const Take *take, const char *scene_options);

#endif
