/* An installed qprof, its shell completion, and `make deps`. */
#include "tests/support/command.h"

static int install(void **state) {
    Sandbox *box = *state = sandbox_new();
    g_autofree char *build = g_path_get_dirname(qprof_path());
    box->environment = g_environ_setenv(box->environment, "TREE", tree_path(box, "."), true);
    box->environment = g_environ_setenv(box->environment, "BUILT", build, true);
    box->environment = g_environ_unsetenv(box->environment, "MAKEFLAGS");
    /* Staged and then moved, as a package is. */
    sandbox_write(box, "tree-make", "make -s -C \"$TREE\" -o all BUILD=\"$BUILT\" \"$@\"\n");
    expect_status(sandbox_shell(box, "sh tree-make install DESTDIR=\"$PWD/stage\" PREFIX=/opt/q &&"
                                     "mv stage/opt/q 'my prefix' && mkdir bin &&"
                                     "ln -s '../my prefix/bin/qprof' bin/qprof"),
                  0);
    return 0;
}

static int remove_all(void **state) {
    sandbox_free(*state);
    return 0;
}

static void workloads_run_from_any_folder(void **state) {
    Sandbox *box = *state;
    Outcome installed = sandbox_run(box, sandbox_path(box, "bin/qprof"), "run", "switch");
    assert_string_equal(expect_status(installed, 0).out, qprof(box, "run", "switch").out);
}

static void game_builds_against_the_installed_runtime(void **state) {
    Sandbox *box = *state;
    expect_status(sandbox_shell(box, "bin/qprof build switch -o game.lnx"), 0);
    const char *debug = sandbox_read(box, "game.dbg", NULL);
    assert_contains(debug, "my prefix/share/qprof/runtime/include/");
    g_autofree char *in_tree = g_strconcat("\"", tree_path(box, "runtime"), NULL);
    assert_lacks(debug, in_tree);
}

static void bash_completes(void **state) {
    Sandbox *box = *state;
    Outcome outcome = sandbox_shell(
        box,
        ". 'my prefix/share/bash-completion/completions/qprof'\n"
        "try() { COMP_WORDS=(qprof \"$@\"); COMP_CWORD=$#; _qprof; echo \"${COMPREPLY[*]}\"; }\n"
        "try bu; try run --from; try build --from; try run -f js; try run --machine = ly;"
        "try run naive; try run --symbols tree");
    assert_string_equal(outcome.out,
                        "build\n--from --from-frame --from-picture\n\njson\nlynx1 lynx2\n"
                        "naive-switch\ntree-make\n");
}

/* With stand-ins for a system that has only cc65, and for a user who is not root. */
static void deps_installs_what_is_missing(void **state) {
    Sandbox *box = *state;
    sandbox_write(box, "fake/dpkg-query",
                  "#!/bin/sh\necho installed=cc65\necho not-installed=libpng-dev\n");
    sandbox_write(box, "fake/id", "#!/bin/sh\necho 1000\n");
    sandbox_write(box, "fake/sudo", "#!/bin/sh\necho sudo \"$@\"\n");
    const char *out =
        expect_status(sandbox_shell(box, "chmod +x fake/*; PATH=$PWD/fake:$PATH sh tree-make deps"),
                      0)
            .out;
    assert_contains(out, "sudo apt-get update\n");
    assert_contains(out, " libpng-dev");
    assert_lacks(out, "cc65");
    assert_contains(out, " valgrind");
    out =
        expect_status(sandbox_shell(box, "PATH=$PWD/fake:$PATH sh tree-make -n deps demo"), 0).out;
    assert_contains(out, " libpng-dev");
    assert_lacks(out, "valgrind");
}

static void uninstall_leaves_no_file(void **state) {
    Sandbox *box = *state;
    assert_true(sandbox_has(box, "my prefix/share/man/man5/qprof-profile.5"));
    Outcome outcome = sandbox_shell(box, "sh tree-make uninstall PREFIX=\"$PWD/my prefix\" &&"
                                         "find 'my prefix' ! -type d");
    assert_string_equal(expect_status(outcome, 0).out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workloads_run_from_any_folder),
        cmocka_unit_test(game_builds_against_the_installed_runtime),
        cmocka_unit_test(bash_completes),
        cmocka_unit_test(deps_installs_what_is_missing),
        cmocka_unit_test(uninstall_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, install, remove_all);
}
