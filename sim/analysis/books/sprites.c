/* Charges each LOG_SPRITE to its block and its site, and finds the draws that repeat another. */
#include "sim/analysis/books/sprites.h"

static void sprite_free(void *sprite) {
    g_array_unref(((Sprite *)sprite)->sites);
    g_free(sprite);
}

void sprites_init(Sprites *sprites, const Window *window) {
    *sprites = (Sprites){window, g_new0(Sprite *, MEMORY_SIZE),
                         .all = g_ptr_array_new_with_free_func(sprite_free),
                         .looks = g_hash_table_new(NULL, NULL), .picture = 1};
}

void sprites_deinit(Sprites *sprites) {
    g_free(sprites->by_address);
    g_ptr_array_unref(sprites->all);
    g_hash_table_unref(sprites->looks);
    stats_clear(&sprites->picture_pixels);
    stats_clear(&sprites->picture_ticks);
}

G_GNUC_NO_INLINE static Sprite *add_sprite(Sprites *sprites, uint16_t address) {
    Sprite *sprite = sprites->by_address[address] = g_new(Sprite, 1);
    *sprite = (Sprite){address, .sites = array_of(SiteCost)};
    g_ptr_array_add(sprites->all, sprite);
    return sprite;
}

/* The search ends at the root of the thread or of an interrupt. */
static DrawSite site_of(const CallStack *stack, uint16_t pc) {
    uint16_t address = pc;
    for (const OpenCall *call = stack->top;; address = arc_site((call--)->arc)) {
        if (call->node->function->is_users)
            return (DrawSite){address, call->node->function->overlay};
        if (call == stack->calls || (!call->node->parent && !call->node->is_loose))
            return (DrawSite){pc, stack->top->node->function->overlay};
    }
}

/* A program comes back to its sites in order, so the search starts at the last. */
static SiteCost *find_site(Sprite *sprite, DrawSite site) {
    GArray *sites = sprite->sites;
    for (guint tried = 0; tried < sites->len; tried++) {
        SiteCost *cost = &g_array_index(sites, SiteCost, sprite->last_site);
        if (cost->site.address == site.address && cost->site.overlay == site.overlay)
            return cost;
        sprite->last_site = (sprite->last_site + 1) % sites->len;
    }
    sprite->last_site = sites->len;
    array_add(sites, SiteCost, .site = site);
    return &g_array_index(sites, SiteCost, sprite->last_site);
}

/* A program that makes no pictures must not fill the table for ever. */
static bool is_repeat(Sprites *sprites, Sprite *sprite, uint32_t look) {
    enum { MOST_LOOKS = 1 << 16 };
    if (sprite->picture != sprites->picture) {
        sprite->picture = sprites->picture;
        sprite->look = look;
        return false;
    }
    if (g_hash_table_size(sprites->looks) == MOST_LOOKS)
        g_hash_table_remove_all(sprites->looks);
    return look == sprite->look ||
           !g_hash_table_add(sprites->looks, GSIZE_TO_POINTER((gsize)look << 16 | sprite->address));
}

void sprites_take_block(Sprites *sprites, const Record *record, const CallStack *stack, Time now) {
    uint64_t ticks = sprite_ticks(record->data);
    if (!window_has(sprites->window, now.ticks)) {
        sprites->early_ticks -= (int64_t)ticks;
        return;
    }
    ticks -= MIN(ticks, (uint64_t)sprites->early_ticks);
    sprites->early_ticks = 0;
    sprites->last_cycle = now.cycles;
    Sprite *sprite = sprites->by_address[record->target] ?: add_sprite(sprites, record->target);
    SiteCost *cost = find_site(sprite, site_of(stack, record->pc));
    sprite->ticks += ticks;
    cost->ticks += ticks;
    if (record->value == SPRITE_SKIPPED) {
        sprite->skips++;
        return;
    }
    sprite->draws++;
    cost->draws++;
    sprite->pixels += sprite_pixels(record->data);
    sprites->open_pixels += sprite_pixels(record->data);
    if (record->value == SPRITE_OFF_SCREEN)
        sprite->off_screen++;
    else
        sprite->repeats += is_repeat(sprites, sprite, sprite_look(record->data));
}

void sprites_take_sleep(Sprites *sprites, const Record *record, uint64_t start_tick) {
    if (window_has(sprites->window, start_tick)) {
        sprites->ticks += record->data;
        sprites->open_ticks += record->data;
    } else {
        sprites->early_ticks = record->value ? 0 : sprites->early_ticks + (int64_t)record->data;
    }
}

void sprites_end_picture(Sprites *sprites, uint64_t start_tick, bool was_loading) {
    if (was_loading) {
        stats_clear(&sprites->picture_pixels);
        stats_clear(&sprites->picture_ticks);
    } else if (window_has(sprites->window, start_tick)) {
        stats_add(&sprites->picture_pixels, sprites->open_pixels, start_tick);
        stats_add(&sprites->picture_ticks, sprites->open_ticks, start_tick);
    }
    sprites->open_pixels = sprites->open_ticks = 0;
    sprites->picture++;
    if (g_hash_table_size(sprites->looks))
        g_hash_table_remove_all(sprites->looks);
}
