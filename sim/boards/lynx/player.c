/* Takes a script's steps as they fall due, and then presses buttons at random. */
#include "sim/boards/lynx/player.h"

enum { PAD = BUTTON_UP | BUTTON_DOWN | BUTTON_LEFT | BUTTON_RIGHT };

/* For how many of the game's steps a thumb stays put in random play. */
enum { PAD_MIN_STEPS = 8, PAD_MAX_STEPS = 60, FIRE_MIN_STEPS = 4, FIRE_MAX_STEPS = 24 };

/* After this many polls with no picture, the game is not just slow: it shows none for now. */
enum { PATIENT_POLLS = 30 };

static const Step *current_step(const Player *player) {
    if (!player->script || player->next_step == player->script->steps->len)
        return NULL;
    return &g_array_index(player->script->steps, Step, player->next_step);
}

/* The next step, if its time has come; else NULL. */
static const Step *due_step(const Player *player) {
    const Step *step = current_step(player);
    if (!step || !step->in_pictures)
        return step && step->frame <= player->frame ? step : NULL;
    bool is_due = step->picture == player->picture ? step->poll <= player->poll
                                                   : step->picture < player->picture;
    return is_due ? step : NULL;
}

const Step *player_awaited(const Player *player) {
    const Step *step = due_step(player);
    return step && step->kind == STEP_WAIT ? step : NULL;
}

unsigned player_awaited_line(const Player *player) {
    const Step *step = due_step(player);
    return step && (step->kind == STEP_WAIT || step->kind == STEP_WATCH) ? step->line : 0;
}

static bool has_value(const Step *step, const Cpu *cpu) {
    unsigned value = cpu->memory[step->place.address];
    if (step->is_word)
        value |= (unsigned)cpu->memory[(uint16_t)(step->place.address + 1)] << 8;
    return step->accepts & (value < step->value   ? ACCEPTS_LESS
                            : value > step->value ? ACCEPTS_MORE
                                                  : ACCEPTS_EQUAL);
}

static void count_afresh(Player *player) {
    player->frame = player->picture = player->poll = player->hits = 0;
}

/* The clocks that have just ticked. A variable is looked at only when the script's own has. */
typedef enum { TICKED_NONE = 0, TICKED_FRAME = 1, TICKED_GAME = 2 } Ticked;

static void take_steps(Player *player, Cpu *cpu, unsigned ticked) {
    for (const Step *step; (step = due_step(player)); player->next_step++) {
        switch (step->kind) {
        case STEP_HOLD:
            player->buttons = step->buttons;
            break;
        case STEP_SET:
            cpu_poke(cpu, step->place.address, (uint8_t)step->value);
            break;
        case STEP_WAIT:
        case STEP_TYPE: /* these two are not in a Lynx's script */
        case STEP_PROMPT:
            return;
        case STEP_WATCH:
            if (!(ticked & (step->in_pictures ? TICKED_GAME : TICKED_FRAME)) ||
                !has_value(step, cpu))
                return;
            count_afresh(player);
            break;
        case STEP_COUNT:
            count_afresh(player);
            break;
        }
    }
}

/* SplitMix64, whose whole state is one number. */
static uint64_t next_random(uint64_t *state) {
    uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

static unsigned pick(Thumbs *thumbs, unsigned low, unsigned high) {
    return low + (unsigned)(next_random(&thumbs->random) % (high - low + 1));
}

static uint16_t pick_direction(Thumbs *thumbs) {
    static const uint8_t vertical[] = {0, 0, BUTTON_UP, BUTTON_DOWN};
    static const uint8_t horizontal[] = {0, BUTTON_LEFT, BUTTON_RIGHT};
    uint16_t direction = vertical[pick(thumbs, 0, sizeof vertical - 1)];
    return direction | horizontal[pick(thumbs, 0, sizeof horizontal - 1)];
}

/* Some titles start only on Option 1. Pause stays up, which rules out restart and flip too, and so
 * does Option 2, which usually turns the music off. */
static uint16_t pick_fire(Thumbs *thumbs) {
    enum { OPTION_ODDS = 32 };
    static const uint8_t fire[] = {BUTTON_A, BUTTON_A, BUTTON_A,
                                   BUTTON_B, BUTTON_B, BUTTON_A | BUTTON_B};
    if (pick(thumbs, 1, OPTION_ODDS) == 1)
        return BUTTON_OPTION1;
    return fire[pick(thumbs, 0, sizeof fire - 1)];
}

/* One thumb wanders over the pad. The other presses something, lets go, and presses again. */
static uint16_t improvise(Thumbs *thumbs) {
    uint16_t pad = thumbs->buttons & PAD, fire = thumbs->buttons ^ pad;
    if (!thumbs->pad_steps) {
        pad = pick_direction(thumbs);
        thumbs->pad_steps = pick(thumbs, PAD_MIN_STEPS, PAD_MAX_STEPS);
    }
    if (!thumbs->fire_steps) {
        fire = fire ? 0 : pick_fire(thumbs);
        thumbs->fire_steps = pick(thumbs, FIRE_MIN_STEPS, FIRE_MAX_STEPS);
    }
    thumbs->pad_steps--;
    thumbs->fire_steps--;
    return thumbs->buttons = pad | fire;
}

/* The idle thumbs start from where the others are, and go a way of their own. */
static void branch_off(Player *player) {
    player->idle_thumbs = player->thumbs;
    player->idle_thumbs.random = ~player->thumbs.random + player->trail.swaps;
}

void player_init(Player *player, const MachineSetup *setup, Cpu *cpu) {
    uint64_t seed = setup->seed;
    *player = (Player){.script = setup->script, .is_seeded = setup->seeded};
    player->thumbs.random = next_random(&seed);
    branch_off(player);
    take_steps(player, cpu, TICKED_NONE);
}

void player_transfer(Player *player, Transfer *transfer) {
    const Script *script = player->script;
    TRANSFER(transfer, *player);
    player->script = script;
}

void player_end_frame(Player *player, Cpu *cpu) {
    player->frame++;
    player->poll += player->has_polled;
    player->idle_polls += player->has_polled;
    player->polled_steps += player->has_polled;
    bool is_game_step = player->has_polled && player->idle_polls >= PATIENT_POLLS;
    player->has_polled = false;
    if (current_step(player))
        take_steps(player, cpu, TICKED_FRAME | (is_game_step ? TICKED_GAME : TICKED_NONE));
    else if (player->is_seeded && is_game_step)
        player->buttons = improvise(&player->idle_thumbs);
}

void player_end_picture(Player *player, uint16_t old_buffer, Cpu *cpu) {
    trail_add(&player->trail, cpu->memory, old_buffer);
    player->picture++;
    player->poll = player->idle_polls = 0;
    player->polled_steps += player->has_polled;
    player->has_polled = false;
    if (current_step(player))
        take_steps(player, cpu, TICKED_GAME);
    else if (player->is_seeded)
        player->buttons = improvise(&player->thumbs);
    branch_off(player);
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
    count_afresh(player);
    player->next_step++;
    take_steps(player, cpu, TICKED_NONE);
}
