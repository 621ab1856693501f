#include "sim/boards/lynx/player.h"

enum { PAD = BUTTON_UP | BUTTON_DOWN | BUTTON_LEFT | BUTTON_RIGHT };

/* How many frames a thumb stays put in random play. */
enum { PAD_MIN_FRAMES = 8, PAD_MAX_FRAMES = 60, FIRE_MIN_FRAMES = 4, FIRE_MAX_FRAMES = 24 };

static const Step *current_step(const Player *player) {
    if (!player->script || player->next_step == player->script->steps->len)
        return NULL;
    return &g_array_index(player->script->steps, Step, player->next_step);
}

const Step *player_awaited(const Player *player) {
    const Step *step = current_step(player);
    return step && step->kind == STEP_WAIT && step->frame <= player->frame ? step : NULL;
}

static void take_steps(Player *player, Cpu *cpu) {
    for (const Step *step; (step = current_step(player)); player->next_step++) {
        if (step->frame > player->frame || step->kind == STEP_WAIT)
            return;
        if (step->kind == STEP_SET)
            cpu_poke(cpu, step->place.address, step->value);
        else
            player->buttons = step->buttons;
    }
}

static unsigned pick(Player *player, unsigned low, unsigned high) {
    return low + g_rand_int(player->random) % (high - low + 1);
}

static uint16_t pick_direction(Player *player) {
    static const uint8_t vertical[] = {0, 0, BUTTON_UP, BUTTON_DOWN};
    static const uint8_t horizontal[] = {0, BUTTON_LEFT, BUTTON_RIGHT};
    uint16_t direction = vertical[pick(player, 0, sizeof vertical - 1)];
    return direction | horizontal[pick(player, 0, sizeof horizontal - 1)];
}

/* Some titles start only on Option 1. Pause stays up, which rules out restart and flip too, and so
 * does Option 2, which usually turns the music off. */
static uint16_t pick_fire(Player *player) {
    enum { OPTION_ODDS = 32 };
    static const uint8_t fire[] = {BUTTON_A, BUTTON_A, BUTTON_A,
                                   BUTTON_B, BUTTON_B, BUTTON_A | BUTTON_B};
    if (pick(player, 1, OPTION_ODDS) == 1)
        return BUTTON_OPTION1;
    return fire[pick(player, 0, sizeof fire - 1)];
}

/* One thumb wanders over the pad. The other presses something, lets go, and presses again. */
static void improvise(Player *player) {
    uint16_t pad = player->buttons & PAD, fire = player->buttons ^ pad;
    if (!player->pad_frames) {
        pad = pick_direction(player);
        player->pad_frames = pick(player, PAD_MIN_FRAMES, PAD_MAX_FRAMES);
    }
    if (!player->fire_frames) {
        fire = fire ? 0 : pick_fire(player);
        player->fire_frames = pick(player, FIRE_MIN_FRAMES, FIRE_MAX_FRAMES);
    }
    player->pad_frames--;
    player->fire_frames--;
    player->buttons = pad | fire;
}

void player_init(Player *player, const MachineSetup *setup, Cpu *cpu) {
    *player = (Player){.script = setup->script};
    if (setup->seeded) {
        guint32 seed[] = {(guint32)setup->seed, (guint32)(setup->seed >> 32)};
        player->random = g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed));
    }
    take_steps(player, cpu);
}

void player_deinit(Player *player) { g_clear_pointer(&player->random, g_rand_free); }

static void *copy_random(void *random) { return g_rand_copy(random); }

void player_transfer(Player *player, Transfer *transfer) {
    const Script *script = player->script;
    GRand *random = player->random;
    TRANSFER(transfer, *player);
    player->script = script;
    player->random =
        random ? transfer_object(transfer, random, copy_random, (GDestroyNotify)g_rand_free) : NULL;
}

void player_end_frame(Player *player, Cpu *cpu) {
    player->frame++;
    if (current_step(player))
        take_steps(player, cpu);
    else if (player->random)
        improvise(player);
}

void player_reach(Player *player, uint16_t address, Cpu *cpu) {
    const Step *step = player_awaited(player);
    if (!step || step->place.address != address)
        return;
    if (step->place.overlay != NO_OVERLAY &&
        step->place.overlay != symbols_overlay_at(player->script->symbols, address, cpu->memory))
        return;
    if (++player->hits < step->place.hit)
        return;
    player->hits = player->frame = 0;
    player->next_step++;
    take_steps(player, cpu);
}
