/* The table of subcommands. */
#include "cmd/commands.h"

#include <string.h>

#define ABOUT_INPUT                                                                                \
    "INPUT is a cart (.lnx, .lyx, BS93 .o), a sim65 program, a raw binary, sources (.s, .c),\n"    \
    "a profile (.json) or a workload's name (see qprof list). The default is oids.\n"
#define ABOUT_ADDR                                                                                 \
    "ADDR is 0x1234, '$1234', symbol or symbol+N; #N after it picks the Nth hit.\n"                \
    "METRIC is a path into the JSON report, such as tasks.music.run_cycles.p99.\n"

const Subcommand SUBCOMMANDS[] = {
    {"run", COMMAND_RUN, run_main, "[options] [INPUT...]", "simulate a program and report on it",
     ABOUT_INPUT
     "game.dbg, game.lbl, game.map and game.qprof.json beside game.lnx are picked up.\n" ABOUT_ADDR
     "Standard output gets text on a terminal or with -o, else JSON (see qprof list formats).\n",
     "  qprof run game.lnx\n"
     "  qprof run game.lnx --seed 1 --from-frame 300 --frames 600 -o report.html\n"
     "  qprof run game.lnx --task draw_world --budget 'tasks.draw_world.run_cycles.max<=20000'\n"
     "  qprof run main.c music.s -D TICK_RATE=240\n"
     "  qprof run test.bin --machine 65c02 --load 0 --entry 0x400\n"},
    {"build", COMMAND_BUILD, build_main, "[options] INPUT... -o game.lnx",
     "make a cart and its symbol files",
     "INPUT is sources (.s, .c), objects (.o) and libraries (.lib), a profile or a workload's\n"
     "name. They are linked against qprof's runtime. The .dbg, .lbl and .map go beside the cart.\n",
     "  qprof build main.c music.s -o game.lnx\n"
     "  qprof build -C game.cfg -I include src/*.c -o game.lnx\n"
     "  qprof build oids -o oids.lnx\n"},
    {"pack", COMMAND_PACK, pack_main, "[options] PROFILE -o FOLDER",
     "convert assets for a makefile of your own",
     "FOLDER gets the profile's assets, asset_ids.h and asset_ids.inc to include, assets.s to\n"
     "assemble and link, assets.cfg to link with, and assets.mk, which has cl65's options.\n"
     "See qprof-assets(3), and the project in share/qprof/starter.\n",
     "  qprof pack game.qprof.json -o build\n"},
    {"play", COMMAND_PLAY, NULL, "[options] INPUT -o play.txt",
     "play in a window, and record a script",
     "The window shows the load of each picture. On leaving, the script is written to the first "
     "-o,\n"
     "and the scene that you marked is reported as by qprof run. An --input script is played "
     "first.\n"
     "Console:  arrows, X for A, Z for B, 1 and 2 for the options, Enter for Pause; or a gamepad.\n"
     "qprof:    P pauses, S steps, R rewinds, F runs fast, M marks a scene's start and end,\n"
     "          and Escape leaves.\n",
     "  qprof play game.lnx -o level1.txt\n"
     "  qprof play game.lnx --input level1.txt -o level2.txt -o report.html\n"},
    {"compare", COMMAND_COMPARE, compare_main, "[options] OLD NEW",
     "show what changed, and fail on a regression",
     "OLD and NEW are each a saved report (json or baseline) or an INPUT of qprof run.\n"
     "The status is 1 if the picture rate fell, the longest gap between pictures grew, a switch\n"
     "costs more cycles, a job's cost rose by over 2%, a queue's latency by over 5% (its\n"
     "maximum, 10%), more frames are missed, or a hazard is new.\n"
     "The formats are text, markdown, html, json and github.\n",
     "  qprof compare old.lnx new.lnx --seed 1\n"
     "  qprof run game.lnx -o game.baseline.json\n"
     "  qprof compare game.baseline.json game.lnx --tolerance tasks.draw=5% -o changes.md\n"},
    {"sweep", COMMAND_SWEEP, sweep_main, "[options] INPUT... -D NAME=1,2,4 | --seeds LIST",
     "run once for each value or seed, and make one table",
     "Every combination of the -D values and the seeds is run, on all cores.\n"
     "The formats are text, markdown, json and github.\n",
     "  qprof sweep main.c music.s -D TICK_RATE=60,120,240\n"
     "  qprof sweep game.lnx --seeds 1-100 --seconds 60\n"
     "  qprof sweep game.lnx --seeds 1-20 --metric tasks.draw.run_cycles.max\n"},
    {"search", COMMAND_SEARCH, search_main, "[options] INPUT... -o found.txt",
     "look for a fault or a worst case",
     "It varies the buttons and the moments at which interrupts arrive, and writes an input "
     "script\n"
     "that qprof run repeats. Without --worst it looks for a failure, a hazard or a broken "
     "budget,\n"
     "and the status is 1 if it finds one. It starts where the script of --input ends.\n"
     "The formats are text, markdown, json and github.\n",
     "  qprof search game.lnx -o found.txt\n"
     "  qprof search game.lnx --from-frame 300 --worst frames.busy_ticks.max -o worst.txt\n"
     "  qprof search main.c --seconds 2 --worst 'tasks.music.wake_ticks.max' -o worst.txt\n"},
    {0},
};

const Subcommand *subcommand_find(const char *name) {
    for (const Subcommand *subcommand = SUBCOMMANDS; subcommand->name; subcommand++)
        if (strcmp(subcommand->name, name) == 0)
            return subcommand;
    return NULL;
}
