/* Makes routes up, and turns them into input scripts. */
#include "cmd/search/route.h"

#include <inttypes.h>

Route *route_new(void) {
    Route *route = g_new(Route, 1);
    *route =
        (Route){g_array_new(false, false, sizeof(Press)), g_array_new(false, false, sizeof(Delay))};
    return route;
}

Route *route_copy(const Route *route) {
    Route *copy = route_new();
    g_array_append_vals(copy->presses, route->presses->data, route->presses->len);
    g_array_append_vals(copy->delays, route->delays->data, route->delays->len);
    return copy;
}

void route_free(Route *route) {
    if (!route)
        return;
    g_array_unref(route->presses);
    g_array_unref(route->delays);
    g_free(route);
}

static uint16_t last_buttons(const GArray *presses) {
    return presses->len ? g_array_index(presses, Press, presses->len - 1).buttons : 0;
}

void route_cut(Route *route, uint64_t frame) {
    guint count = route->presses->len;
    while (count && g_array_index(route->presses, Press, count - 1).frame > frame)
        count--;
    g_array_set_size(route->presses, count);
}

static void press(GArray *presses, uint64_t frame, uint16_t buttons) {
    if (buttons != last_buttons(presses))
        g_array_append_vals(presses, &(Press){frame, buttons}, 1);
}

/* Pause is never pressed: it would stop the game, or with an option restart or flip it. */
typedef enum { STYLE_TAPS, STYLE_STEERING, STYLE_HAMMERING, STYLES } PlayStyle;

static uint16_t any_of(GRand *random, const uint16_t *choices, size_t count) {
    return choices[g_rand_int_range(random, 0, (gint32)count)];
}

static uint16_t next_buttons(GRand *random, PlayStyle style, uint16_t held) {
    enum { FIRE = BUTTON_A | BUTTON_B, PAD = BUTTON_UP | BUTTON_DOWN | BUTTON_LEFT | BUTTON_RIGHT };
    static const uint16_t vertical[] = {0, 0, BUTTON_UP, BUTTON_DOWN};
    static const uint16_t horizontal[] = {0, BUTTON_LEFT, BUTTON_RIGHT};
    static const uint16_t fire[] = {0, BUTTON_A, BUTTON_A, BUTTON_B, FIRE};
    if (style == STYLE_TAPS)
        return (uint16_t)(held ? 0 : 1 << g_rand_int_range(random, 0, 8));
    uint16_t pad = held & PAD;
    if (g_rand_int_range(random, 0, style == STYLE_HAMMERING ? 8 : 2) == 0) {
        pad = any_of(random, vertical, G_N_ELEMENTS(vertical));
        pad |= any_of(random, horizontal, G_N_ELEMENTS(horizontal));
    }
    bool lets_go = style == STYLE_HAMMERING && held & FIRE;
    return pad | (lets_go ? 0 : any_of(random, fire, G_N_ELEMENTS(fire)));
}

void route_improvise(Route *route, uint64_t first, uint64_t last, GRand *random) {
    g_autoptr(GArray) old = g_array_copy(route->presses);
    route_cut(route, first);
    PlayStyle style = (PlayStyle)g_rand_int_range(random, 0, STYLES);
    /* A slow game sees only a slow player. */
    gint32 pace = (style == STYLE_STEERING ? 3 : 1) << g_rand_int_range(random, 0, 4);
    for (uint64_t frame = first + 1; frame <= last;
         frame += (uint64_t)g_rand_int_range(random, pace, 2 * pace + 1))
        press(route->presses, frame, next_buttons(random, style, last_buttons(route->presses)));

    guint kept = old->len;
    while (kept && g_array_index(old, Press, kept - 1).frame > last + 1)
        kept--;
    if (kept && kept < old->len)
        press(route->presses, last + 1, g_array_index(old, Press, kept - 1).buttons);
    for (; kept < old->len; kept++)
        press(route->presses, g_array_index(old, Press, kept).frame,
              g_array_index(old, Press, kept).buttons);
}

void route_to_script(const Route *route, const Script *base, Script *script) {
    g_array_set_size(script->steps, 0);
    g_array_set_size(script->delays, 0);
    if (base) {
        g_array_append_vals(script->steps, base->steps->data, base->steps->len);
        if (!base->prompts)
            g_array_append_vals(script->steps, &(Step){.kind = STEP_COUNT}, 1);
        else if (!script->prompts)
            script->prompts = g_byte_array_ref(base->prompts);
        g_array_append_vals(script->delays, base->delays->data, base->delays->len);
    }
    for (guint i = 0; i < route->presses->len; i++) {
        const Press *each = &g_array_index(route->presses, Press, i);
        Step step = {.kind = STEP_HOLD, .frame = each->frame, .buttons = each->buttons};
        g_array_append_val(script->steps, step);
    }
    g_array_append_vals(script->delays, route->delays->data, route->delays->len);
    delays_sort(script->delays);
}

void route_print(const Route *route, bool has_base, GString *text) {
    if (has_base && route->presses->len)
        g_string_append(text, "count frames\n");
    for (guint i = 0; i < route->presses->len; i++) {
        const Press *each = &g_array_index(route->presses, Press, i);
        script_write_hold(text, &(Step){.frame = each->frame, .buttons = each->buttons});
    }
    for (guint i = 0; i < route->delays->len; i++) {
        const Delay *delay = &g_array_index(route->delays, Delay, i);
        g_string_append_printf(text, "delay %s#%" PRIu64 " %" PRIu64 "\n", delay->source,
                               delay->firing, delay->ticks);
    }
}
