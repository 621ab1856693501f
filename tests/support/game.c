/* Builds the small game that the suites of reports share. */
#include "tests/support/game.h"

const char *game_profile(Sandbox *box) { return tree_path(box, "tests/report/programs/game.json"); }

const char *game_build(Sandbox *box, const char *name, const char *define) {
    char *cart = g_strconcat(name, ".lnx", NULL);
    g_autofree char *profile = g_strconcat(name, ".qprof.json", NULL);
    g_ptr_array_add(box->owned, cart);
    expect_status(qprof(box, "build", game_profile(box), "-o", cart, define ? "-D" : NULL, define),
                  0);
    sandbox_write(box, profile,
                  expect_status(sandbox_run(box, "jq", "del(.program)", game_profile(box)), 0).out);
    return cart;
}
