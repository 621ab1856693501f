/* Draws the screen and the panel, a console's pixel at a time. */
#include "play/canvas.h"

#include <inttypes.h>
#include <string.h>

enum { GLYPH_WIDTH = 3, GLYPH_HEIGHT = 5, ADVANCE = 4, LINE_HEIGHT = 7, GRAPH_HEIGHT = 24 };

enum {
    BACKGROUND = 0x14161C,
    WAITING = 0x343A48,
    ON_TIME = 0x4FC46F,
    OVER = 0xF0803C,
    RULE = 0xD8DCE6,
    SCENE = 0x58A6FF,
    BRIGHT = 0xF0F2F6,
    FAINT = 0x8C94A6,
};

/* An octal digit for each row, from the top. */
static const char LETTERS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.-/:=";
static const uint16_t GLYPHS[] = {
    075557, 026227, 061247, 061216, 055711, 074616, 034757, 071222, 075757, 075716, 025755,
    065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447,
    057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552, 055775,
    055255, 055222, 071247, 000002, 000700, 011244, 002020, 007070};
G_STATIC_ASSERT(G_N_ELEMENTS(GLYPHS) == sizeof LETTERS - 1);

static void write_text(Canvas *canvas, unsigned x, unsigned y, uint32_t colour, const char *text) {
    for (; *text && x + GLYPH_WIDTH <= CANVAS_WIDTH; text++, x += ADVANCE) {
        const char *letter = strchr(LETTERS, g_ascii_toupper(*text));
        for (unsigned dot = 0; letter && dot < GLYPH_WIDTH * GLYPH_HEIGHT; dot++)
            if (GLYPHS[letter - LETTERS] << dot & 1 << (GLYPH_WIDTH * GLYPH_HEIGHT - 1))
                canvas->pixels[y + dot / GLYPH_WIDTH][x + dot % GLYPH_WIDTH] = colour;
    }
}

static void write_right(Canvas *canvas, unsigned y, uint32_t colour, const char *text) {
    write_text(canvas, CANVAS_WIDTH - (unsigned)MIN(strlen(text) * ADVANCE, CANVAS_WIDTH), y,
               colour, text);
}

/* Returns its height. */
static unsigned draw_screen(Canvas *canvas, Machine *machine) {
    Screen screen;
    machine->ops->screen(machine, &screen);
    const uint8_t *rgb = screen.rgb;
    for (unsigned y = 0; y < screen.height; y++)
        for (unsigned x = 0; x < screen.width; x++, rgb += 3)
            canvas->pixels[y][(CANVAS_WIDTH - screen.width) / 2 + x] =
                (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
    return screen.height;
}

static bool is_in_scene(const MarkedScene *scene, const Load *load) {
    return scene->mark_count > 0 && load->end_tick > scene->marks[0].tick &&
           (scene->mark_count == 1 || load->end_tick <= scene->marks[1].tick);
}

/* A bar for each picture, the latest on the right, and a dotted rule at the time allowed. The scale
 * is a whole number of those times, and a bar that dwarfs the others is cut off. */
static void draw_graph(Canvas *canvas, unsigned top, const Take *take, uint64_t allowed) {
    enum { MOST_RULES = 6 };
    const GArray *loads = take_loads(take);
    unsigned count = MIN(loads->len, (unsigned)CANVAS_WIDTH), bottom = top + GRAPH_HEIGHT;
    uint64_t full = 2 * allowed;
    for (unsigned i = loads->len - count; i < loads->len; i++)
        while (g_array_index(loads, Load, i).busy_ticks > full && full < MOST_RULES * allowed)
            full += allowed;
    for (unsigned i = 0; i < count; i++) {
        const Load *load = &g_array_index(loads, Load, loads->len - count + i);
        unsigned x = CANVAS_WIDTH - count + i;
        for (unsigned row = 0;
             row < GRAPH_HEIGHT && row * full < (uint64_t)load->ticks * GRAPH_HEIGHT; row++)
            canvas->pixels[bottom - 1 - row][x] =
                row * full >= (uint64_t)load->busy_ticks * GRAPH_HEIGHT ? WAITING
                : load->busy_ticks > allowed + allowed / 100            ? OVER
                                                                        : ON_TIME;
        if (is_in_scene(take_scene(take), load))
            canvas->pixels[bottom][x] = SCENE;
    }
    for (unsigned x = 0; x < CANVAS_WIDTH; x += ADVANCE)
        canvas->pixels[bottom - 1 - allowed * GRAPH_HEIGHT / full][x] = RULE;
}

/* Over the last second. */
static double picture_rate(const GArray *loads, uint64_t ticks_per_second) {
    uint64_t ticks = 0, pictures = 0;
    for (unsigned i = loads->len; i-- > 0 && ticks < ticks_per_second;) {
        ticks += g_array_index(loads, Load, i).ticks;
        pictures += g_array_index(loads, Load, i).is_picture;
    }
    return ticks ? (double)(pictures * ticks_per_second) / (double)ticks : 0;
}

static void write_figures(Canvas *canvas, unsigned y, const Take *take) {
    const Machine *machine = take_machine(take);
    const GArray *loads = take_loads(take);
    Load load = loads->len ? g_array_index(loads, Load, loads->len - 1) : (Load){0};
    double ms = 1000.0 / (double)machine->ticks_per_second;
    g_autofree char *place = g_strdup_printf("%s %" PRIu64, load.is_picture ? "picture" : "frame",
                                             load.is_picture ? machine->swaps : machine->frames);
    g_autofree char *busy =
        g_strdup_printf("busy %.1f of %.1f ms", load.busy_ticks * ms, load.ticks * ms);
    g_autofree char *rate =
        g_strdup_printf("%.0f/s", picture_rate(loads, machine->ticks_per_second));
    write_text(canvas, 1, y, BRIGHT, place);
    write_right(canvas, y, BRIGHT, busy);
    write_right(canvas, y + LINE_HEIGHT, BRIGHT, load.is_picture ? rate : "no pictures");
}

static void write_state(Canvas *canvas, unsigned y, const Take *take, const char *state) {
    static const char *const marked[] = {"", "scene started", "scene marked"};
    write_text(canvas, 1, y, OVER, state);
    write_text(canvas, 1 + 12 * ADVANCE, y, SCENE, marked[take_scene(take)->mark_count]);
}

void canvas_draw(Canvas *canvas, const Take *take, uint64_t allowed_ticks, const char *state) {
    for (unsigned y = 0; y < TALLEST_CANVAS; y++)
        for (unsigned x = 0; x < CANVAS_WIDTH; x++)
            canvas->pixels[y][x] = BACKGROUND;
    unsigned y = draw_screen(canvas, take_machine(take));
    canvas->height = y + PANEL_HEIGHT;
    draw_graph(canvas, y + 2, take, allowed_ticks);
    y += 2 + GRAPH_HEIGHT + 3;
    write_figures(canvas, y, take);
    write_state(canvas, y + LINE_HEIGHT, take, state);
    write_text(canvas, 1, y + 2 * LINE_HEIGHT + 1, FAINT,
               "arrows x=a z=b 1 2 enter      esc:leave");
    write_text(canvas, 1, y + 3 * LINE_HEIGHT + 1, FAINT, "p:pause s:step r:rewind f:fast m:mark");
}
