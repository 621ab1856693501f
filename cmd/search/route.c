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

static uint16_t buttons_at(const GArray *presses, uint64_t frame) {
    guint count = presses->len;
    while (count && g_array_index(presses, Press, count - 1).frame > frame)
        count--;
    return count ? g_array_index(presses, Press, count - 1).buttons : 0;
}

/* Appends what `old` holds from one of its frames on, so that that becomes `frame`. */
static void resume(GArray *presses, uint64_t frame, const GArray *old, uint64_t old_frame) {
    press(presses, frame, buttons_at(old, old_frame));
    for (guint i = 0; i < old->len; i++) {
        const Press *each = &g_array_index(old, Press, i);
        if (each->frame > old_frame)
            press(presses, each->frame - old_frame + frame, each->buttons);
    }
}

/* Pause is never pressed: it would stop the game, or with an option restart or flip it. */
typedef enum { STYLE_TAPS, STYLE_STEERING, STYLE_HAMMERING, STYLE_ROAMING, STYLES } PlayStyle;

enum { FIRE = BUTTON_A | BUTTON_B, PAD = BUTTON_UP | BUTTON_DOWN | BUTTON_LEFT | BUTTON_RIGHT };

static uint16_t any_of(GRand *random, const uint16_t *choices, size_t count) {
    return choices[g_rand_int_range(random, 0, (gint32)count)];
}

static uint16_t any_direction(GRand *random) {
    static const uint16_t vertical[] = {0, 0, BUTTON_UP, BUTTON_DOWN};
    static const uint16_t horizontal[] = {0, BUTTON_LEFT, BUTTON_RIGHT};
    uint16_t pad = any_of(random, vertical, G_N_ELEMENTS(vertical));
    return pad | any_of(random, horizontal, G_N_ELEMENTS(horizontal));
}

static uint16_t any_fire(GRand *random) {
    static const uint16_t fire[] = {0, BUTTON_A, BUTTON_A, BUTTON_B, FIRE};
    return any_of(random, fire, G_N_ELEMENTS(fire));
}

static uint16_t next_buttons(GRand *random, PlayStyle style, uint16_t held) {
    if (style == STYLE_TAPS)
        return (uint16_t)(held ? 0 : 1 << g_rand_int_range(random, 0, 8));
    uint16_t pad = held & PAD;
    if (g_rand_int_range(random, 0, style == STYLE_HAMMERING ? 8 : 2) == 0)
        pad = any_direction(random);
    bool lets_go = style == STYLE_HAMMERING && held & FIRE;
    return pad | (lets_go ? 0 : any_fire(random));
}

/* As with a seed, the pad is held for long enough to get somewhere. */
static void roam(GArray *presses, uint64_t first, uint64_t last, GRand *random) {
    gint32 pace = 4 << g_rand_int_range(random, 0, 4);
    uint16_t pad = 0, fire = 0;
    for (uint64_t frame = first + 1, pad_frame = frame, fire_frame = frame; frame <= last;
         frame = MIN(pad_frame, fire_frame)) {
        if (frame == pad_frame) {
            pad = any_direction(random);
            pad_frame += (uint64_t)g_rand_int_range(random, pace, 8 * pace);
        }
        if (frame == fire_frame) {
            fire = fire ? 0 : any_fire(random);
            fire_frame += (uint64_t)g_rand_int_range(random, pace / 2, 3 * pace);
        }
        press(presses, frame, pad | fire);
    }
}

void route_improvise(Route *route, uint64_t first, uint64_t last, GRand *random) {
    g_autoptr(GArray) old = g_array_copy(route->presses);
    route_cut(route, first);
    PlayStyle style = (PlayStyle)g_rand_int_range(random, 0, STYLES);
    /* A slow game sees only a slow player. */
    gint32 pace = (style == STYLE_STEERING ? 3 : 1) << g_rand_int_range(random, 0, 4);
    if (style == STYLE_ROAMING)
        roam(route->presses, first, last, random);
    for (uint64_t frame = first + 1; style != STYLE_ROAMING && frame <= last;
         frame += (uint64_t)g_rand_int_range(random, pace, 2 * pace + 1))
        press(route->presses, frame, next_buttons(random, style, last_buttons(route->presses)));
    if (old->len && g_array_index(old, Press, old->len - 1).frame > last)
        resume(route->presses, last + 1, old, last + 1);
}

/* One thumb stays put for a while, and the other plays as it did. */
static void hold_thumb(Route *route, const GArray *old, uint64_t first, uint64_t length,
                       GRand *random) {
    uint16_t thumb = g_rand_boolean(random) ? PAD : FIRE;
    uint16_t held = thumb == PAD ? any_direction(random) : any_fire(random);
    for (uint64_t frame = first + 1; frame <= first + length; frame++)
        press(route->presses, frame, (uint16_t)((buttons_at(old, frame) & ~thumb) | held));
    resume(route->presses, first + length + 1, old, first + length + 1);
}

void route_tweak(Route *route, uint64_t first, GRand *random) {
    enum { PATCH, HOLD, LINGER, HURRY, TWEAKS };
    uint64_t length = 1 + route_draw_distance(random, 5);
    gint32 tweak = g_rand_int_range(random, 0, TWEAKS);
    if (tweak == PATCH) {
        route_improvise(route, first, first + length, random);
        return;
    }
    g_autoptr(GArray) old = g_array_copy(route->presses);
    route_cut(route, first);
    if (tweak == HOLD)
        hold_thumb(route, old, first, length, random);
    else if (tweak == LINGER)
        resume(route->presses, first + 1 + length, old, first + 1);
    else
        resume(route->presses, first + 1, old, first + 1 + length);
}

uint64_t route_draw_distance(GRand *random, int bits) {
    return g_rand_int(random) % (2U << g_rand_int_range(random, 0, bits));
}

bool route_agrees(const Route *route, const Route *other, uint64_t last) {
    const Press *a = (const Press *)route->presses->data, *b = (const Press *)other->presses->data;
    for (guint i = 0;; i++) {
        bool has_a = i < route->presses->len && a[i].frame <= last;
        bool has_b = i < other->presses->len && b[i].frame <= last;
        if (!has_a || !has_b)
            return has_a == has_b;
        if (a[i].frame != b[i].frame || a[i].buttons != b[i].buttons)
            return false;
    }
}

static bool is_led(const Route *route, guint index) {
    const Delay *delays = (const Delay *)route->delays->data;
    return index && delays[index].firing == delays[index - 1].firing + 1 &&
           g_str_equal(delays[index].source, delays[index - 1].source);
}

bool route_bunches_interrupts(const Route *route) {
    for (guint i = 0; i < route->delays->len; i++)
        if (is_led(route, i))
            return true;
    return false;
}

guint route_omit(Route *route, bool delays, guint first, guint end) {
    first -= delays && is_led(route, first);
    g_array_remove_range(delays ? route->delays : route->presses, first, end - first);
    return first;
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
