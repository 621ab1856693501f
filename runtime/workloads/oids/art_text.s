; Every phrase in the game.

        .include "font.inc"

        .rodata
        text    name, "OIDS"
        text    best, "BEST"
        text    wave, "WAVE"
        text    player, "PLAYER"
        text    cleared, "ALL CLEAR"
        text    game_over, "GAME OVER"
        text    new_best, "A NEW BEST SCORE"
        text    paused, "PAUSED"
        text    one_player, "A: ONE PLAYER"
        text    two_players, "B: TWO PLAYERS"
        text    about_key, "OPTION 1: ABOUT"
        text    quit_key, "OPTION 1: QUIT"
        text    flip_key, "OPTION 2: FLIP"
        text    turn_key, "LEFT AND RIGHT: TURN"
        text    thrust_key, "UP OR B: THRUST   A: FIRE"
        text    jump_key, "DOWN: HYPERSPACE"
        text    about1, "BREAK EVERY OID."
        text    about2, "SHOOT MINES FOR GEMS."
        text    about3, "RUNS ON THE QPROF RUNTIME"

    .repeat 10, digit
.ident(.sprintf("digit%d", digit)):
        letters .sprintf("%d", digit)
    .endrepeat

        .export _text_digits := *
    .repeat 10, digit
        .addr   .ident(.sprintf("digit%d", digit))
    .endrepeat
