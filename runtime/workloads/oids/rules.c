/* Turns, waves, lives and the score. A whole game is one job, which sleeps between its steps. */
#include "oids.h"

#include <string.h>

#define LIVES 3
#define MOST_LIVES 6
#define LIFE_EVERY 1000 /* tens */
#define DEMO_WAVE 4

extern const Text text_wave, text_player, text_cleared, text_game_over, text_new_best;

Player player;
unsigned best_score;
byte demo, game_is_over;

static Player waiting;
static byte turn; /* 1 or 2 */

static void wait(unsigned ticks) { check(qp_job_sleep(ticks) == QP_OK, "the rules cannot sleep"); }

static void announce(const Text *text, byte number, byte ticks) {
    if (!demo)
        messages_heading(text, number, 30);
    wait(ticks);
    if (!demo)
        messages_clear();
}

static byte __fastcall__ total(register const byte *counts) {
    return counts[LARGE] + counts[MEDIUM] + counts[SMALL];
}

static byte oids_left(void) { return total(player.oids); }

void __fastcall__ rules_award(byte tens) {
    if (demo || player.score > 0xFF00)
        return;
    player.score += tens;
    bar_roll_score();
    if (player.score - player.next_life < LIFE_EVERY) {
        player.next_life += LIFE_EVERY;
        player.lives += player.lives < MOST_LIVES;
        sound_play(SOUND_LIFE);
        bar_refresh();
    }
}

static void begin_wave(void) {
    player.unseen[LARGE] = player.oids[LARGE] = player.wave < 12 ? 3 + player.wave : 15;
    screen_colour(player.wave);
    bar_refresh();
    announce(&text_wave, player.wave, demo ? 1 : 60);
}

/* Plays waves until the ship is lost. */
static void play_life(void) {
    ship_launch();
    if (demo)
        ship_arm();
    for (;;) {
        if (oids_left() == 0)
            begin_wave();
        qp_timer_repeat(TIMER_MINE, mines_lay, 0, player.wave < 8 ? 560 - 48 * player.wave : 180);
        while (ship_alive && oids_left() > 0) {
            oids_send_one();
            wait(8);
        }
        qp_timer_stop(TIMER_MINE);
        check(qp_table_count(&oids) + total(player.unseen) == oids_left(), "oids were miscounted");
        if (oids_left() == 0 && player.wave < 99)
            ++player.wave;
        if (!ship_alive)
            return;
        rules_award(50);
        announce(&text_cleared, 0, 80);
    }
}

static void show_player(void) {
    world_wipe();
    screen_colour(player.wave);
    bar_refresh();
    bar_show_score();
}

static void swap_players(void) {
    static Player other;
    other = waiting;
    waiting = player;
    player = other;
    turn ^= 3;
    memcpy(player.unseen, player.oids, SIZES);
    show_player();
}

static void game_over(void) {
    static qp_block damaged;
    check(qp_heap_check(&damaged) == QP_OK, "the heap is damaged");
    messages_heading(&text_game_over, 0, 36);
    if (player.score > best_score) {
        best_score = player.score;
        messages_line(&text_new_best, 54, PEN_GLOW);
    }
    wait(180);
    messages_clear();
}

void __fastcall__ rules_play(unsigned phase) {
    sound_muted = demo = phase == PHASE_TITLE;
    if (!demo)
        qp_random_seed(qp_ticks * 40503U); /* by when the player began */
    memset(&player, 0, sizeof player);
    player.lives = LIVES;
    player.next_life = LIFE_EVERY;
    player.wave = demo ? DEMO_WAVE : 1;
    waiting = player;
    if (phase != PHASE_TWO_PLAYERS)
        waiting.lives = 0;
    turn = 1;
    game_is_over = 0;
    show_player();

    while (player.lives > 0) {
        if (phase == PHASE_TWO_PLAYERS)
            announce(&text_player, turn, 80);
        play_life();
        player.lives -= !demo;
        bar_refresh();
        wait(90);
        if (player.lives == 0)
            game_over();
        if (waiting.lives > 0)
            swap_players();
    }
    game_is_over = 1;
    qp_exit(PHASE_TITLE);
}
