/* Runs the examples in the README, the guides and qprof(1).
 *
 * In a `console` block, a line after `$ ` is a command, and each other line must be among what it
 * prints. A block whose info string has a file's name after the language is saved as that file.
 * In the man page, each one-line display under EXAMPLES is a command. */
#include "tests/support/command.h"

typedef struct {
    Sandbox *box;
    const char *printed;
    unsigned commands;
} Reader;

static void run_line(Reader *reader, const char *command) {
    int status = g_str_has_suffix(command, "# exit status 1");
    reader->printed = expect_status(sandbox_run(reader->box, "sh", "-c", command), status).out;
    reader->commands++;
}

static void read_block(Reader *reader, const char *info, char **lines) {
    const char *name = strchr(info, ' ');
    if (name) {
        g_autofree char *text = g_strjoinv("\n", lines);
        sandbox_write(reader->box, name + 1, text);
    }
    for (; *lines; lines++) {
        const char *step = strstr(*lines, "- run: ");
        if (g_str_equal(info, "yaml") && step)
            run_line(reader, step + strlen("- run: "));
        else if (g_str_equal(info, "console") && g_str_has_prefix(*lines, "$ "))
            run_line(reader, *lines + strlen("$ "));
        else if (g_str_equal(info, "console"))
            assert_contains(reader->printed, *lines);
    }
}

static void check_page(const char *page, unsigned least_commands) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *folder = g_path_get_dirname(qprof_path()), *text = NULL;
    g_autofree char *path = g_strconcat(folder, ":", g_getenv("PATH"), NULL);
    box->environment = g_environ_setenv(box->environment, "PATH", path, TRUE);
    box->environment = g_environ_setenv(box->environment, "GITHUB_STEP_SUMMARY", "summary", TRUE);
    expect_status(sandbox_run(box, "cp", "-RT", tree_path(box, "docs/tutorial"), "."), 0);
    assert_true(g_file_get_contents(page, &text, NULL, NULL));

    Reader reader = {box, "", 0};
    g_auto(GStrv) parts = g_strsplit(text, "\n```", -1);
    for (char **part = parts + 1; part[0] && part[1]; part += 2) {
        g_auto(GStrv) lines = g_strsplit(*part, "\n", -1);
        if (lines[0])
            read_block(&reader, lines[0], lines + 1);
    }
    for (const char *at = strstr(text, ".Sh EXAMPLES"); at && (at = strstr(at, "\n.Dl "));) {
        at += strlen("\n.Dl ");
        g_autofree char *command = g_strndup(at, strcspn(at, "\n"));
        run_line(&reader, command);
    }
    assert_true(reader.commands >= least_commands);
}

static void readme(void **state) {
    (void)state;
    check_page("README.md", 4);
}

static void tutorial(void **state) {
    (void)state;
    check_page("docs/tutorial.md", 18);
}

static void oids(void **state) {
    (void)state;
    check_page("docs/oids.md", 2);
}

static void manual(void **state) {
    (void)state;
    check_page("man/qprof.1", 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(readme), cmocka_unit_test(tutorial),
                                       cmocka_unit_test(oids), cmocka_unit_test(manual)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
