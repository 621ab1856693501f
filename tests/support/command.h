/* Runs qprof, or any other program, as a user would: in a folder, with its output captured.
 * Every function fails the running test when it cannot do its job. */
#ifndef QPROF_TESTS_COMMAND_H
#define QPROF_TESTS_COMMAND_H

#include <cjson/cJSON.h>
#include <glib.h>
#include <stdbool.h>

/* cmocka needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A temporary folder. It owns every result and string below, until sandbox_free(). */
typedef struct {
    char *path;
    char **environment; /* of the programs run here; change it with g_environ_setenv() */
    GPtrArray *owned, *documents;
} Sandbox;

typedef struct {
    int status; /* 128 + N if signal N ended it */
    const char *out, *err;
    size_t out_size;
} Outcome;

Sandbox *sandbox_new(void);
void sandbox_free(Sandbox *box);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

/* The absolute path of a file in the sandbox, and of one in the source tree. */
const char *sandbox_path(Sandbox *box, const char *name);
const char *tree_path(Sandbox *box, const char *name);

/* These make missing folders, and return the file's absolute path. */
const char *sandbox_write(Sandbox *box, const char *name, const char *text);
const char *sandbox_write_bytes(Sandbox *box, const char *name, const void *data, size_t size);

/* Copies a file of the source tree. */
const char *sandbox_copy(Sandbox *box, const char *name, const char *original);

/* A file's contents with a zero byte after them. `size` may be NULL. */
const char *sandbox_read(Sandbox *box, const char *name, size_t *size);
bool sandbox_has(Sandbox *box, const char *name);

/* Runs a program from PATH in the sandbox, with no input and at most a minute of processor time. */
Outcome sandbox_run_argv(Sandbox *box, const char *const *argv);
#define sandbox_run(box, ...) sandbox_run_argv(box, (const char *const[]){__VA_ARGS__, NULL})

/* The program under test: $QPROF. */
const char *qprof_path(void);
#define qprof(box, ...) sandbox_run(box, qprof_path(), __VA_ARGS__)

/* Runs a bash script, in which `qprof` is the program under test. */
Outcome sandbox_shell(Sandbox *box, const char *script);

/* Checks the exit status, showing the program's messages if it is another. */
Outcome expect_status(Outcome outcome, int status);

/* Runs qprof, expects status 0 and parses its standard output. */
#define qprof_json(box, ...) sandbox_json(box, expect_status(qprof(box, __VA_ARGS__), 0).out)
const cJSON *sandbox_json(Sandbox *box, const char *text);

/* Follows a dotted path. List entries are picked by `name` or `kind`, else by number from 0. */
const cJSON *json_find(const cJSON *json, const char *path); /* NULL if absent */
double json_number(const cJSON *json, const char *path);
const char *json_string(const cJSON *json, const char *path);

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

/* Expects status 2, no report, and a message that holds `part`. */
void assert_refused(Outcome outcome, const char *part);

#endif
