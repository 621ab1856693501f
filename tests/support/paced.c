/* Builds the paced game. */
#include "tests/support/paced.h"

const char *paced_source(Sandbox *box) { return tree_path(box, "tests/report/programs/paced.s"); }

const char *paced_build(Sandbox *box, const char *cart, const char *defines, ...) {
    va_list arguments;
    va_start(arguments, defines);
    g_autofree char *text = g_strdup_vprintf(defines, arguments);
    va_end(arguments);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, qprof_path(), "build", paced_source(box), "-o", cart, NULL);
    for (char **word = words; *word; word++)
        g_strv_builder_add_many(command, "-D", *word, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    expect_status(sandbox_run_argv(box, (const char *const *)argv), 0);
    return cart;
}
