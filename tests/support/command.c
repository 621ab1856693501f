/* Runs programs in a test's own folder, and checks what they did. */
#include "tests/support/command.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void delete_document(void *document) { cJSON_Delete(document); }

Sandbox *sandbox_new(void) {
    Sandbox *box = g_new0(Sandbox, 1);
    box->path = g_dir_make_tmp("qprof-test-XXXXXX", NULL);
    assert_non_null(box->path);
    box->environment = g_environ_unsetenv(g_get_environ(), "GITHUB_ACTIONS");
    box->environment = g_environ_unsetenv(box->environment, "GITHUB_STEP_SUMMARY");
    box->owned = g_ptr_array_new_with_free_func(g_free);
    box->documents = g_ptr_array_new_with_free_func(delete_document);
    return box;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place) {
    return remove(path);
}

void sandbox_free(Sandbox *box) {
    nftw(box->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_ptr_array_unref(box->documents);
    g_ptr_array_unref(box->owned);
    g_strfreev(box->environment);
    g_free(box->path);
    g_free(box);
}

static const char *own(Sandbox *box, char *text) {
    g_ptr_array_add(box->owned, text);
    return text;
}

const char *sandbox_path(Sandbox *box, const char *name) {
    return own(box, g_canonicalize_filename(name, box->path));
}

const char *tree_path(Sandbox *box, const char *name) {
    return own(box, g_canonicalize_filename(name, NULL));
}

const char *sandbox_write_bytes(Sandbox *box, const char *name, const void *data, size_t size) {
    const char *path = sandbox_path(box, name);
    assert_int_equal(g_mkdir_with_parents(own(box, g_path_get_dirname(path)), 0700), 0);
    assert_true(g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                         0644, NULL));
    return path;
}

const char *sandbox_write(Sandbox *box, const char *name, const char *text) {
    return sandbox_write_bytes(box, name, text, strlen(text));
}

const char *sandbox_read(Sandbox *box, const char *name, size_t *size) {
    char *data = NULL;
    if (!g_file_get_contents(sandbox_path(box, name), &data, size, NULL))
        fail_msg("cannot read %s", name);
    return own(box, data);
}

const char *sandbox_copy(Sandbox *box, const char *name, const char *original) {
    size_t size = 0;
    const char *data = sandbox_read(box, tree_path(box, original), &size);
    return sandbox_write_bytes(box, name, data, size);
}

bool sandbox_has(Sandbox *box, const char *name) {
    return g_file_test(sandbox_path(box, name), G_FILE_TEST_EXISTS);
}

static void limit_time(G_GNUC_UNUSED void *unused) {
    setrlimit(RLIMIT_CPU, &(struct rlimit){60, 60});
}

static const char *collect(Sandbox *box, int file, size_t *size) {
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    const char *data = sandbox_read(box, path, size);
    close(file);
    return data;
}

Outcome sandbox_run_argv(Sandbox *box, const char *const *argv) {
    int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC);
    g_autoptr(GError) error = NULL;
    GPid child = 0;
    if (!g_spawn_async_with_fds(box->path, (char **)argv, box->environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                    G_SPAWN_STDIN_FROM_DEV_NULL,
                                limit_time, NULL, &child, -1, out, err, &error))
        fail_msg("%s", error->message);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    Outcome outcome = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    outcome.out = collect(box, out, &outcome.out_size);
    outcome.err = collect(box, err, NULL);
    return outcome;
}

const char *qprof_path(void) {
    const char *path = g_getenv("QPROF");
    if (!path)
        fail_msg("set QPROF to the program's absolute path, or run this suite through make");
    return path;
}

Outcome sandbox_shell(Sandbox *box, const char *script) {
    const char *whole = own(box, g_strconcat("PATH=${QPROF%/*}:$PATH\n", script, NULL));
    return sandbox_run(box, "bash", "-c", whole);
}

Outcome expect_status(Outcome outcome, int status) {
    if (outcome.status != status)
        fail_msg("exit status %d, not %d:\n%s", outcome.status, status, outcome.err);
    return outcome;
}

/* Leaves a report in $QPROF_REPORTS, where `make test` checks it against the schema. */
static void keep_for_validation(const char *text) {
    const char *folder = g_getenv("QPROF_REPORTS");
    if (!folder)
        return;
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

const cJSON *sandbox_json(Sandbox *box, const char *text) {
    cJSON *json = cJSON_ParseWithOpts(text, NULL, 1);
    if (!json)
        fail_msg("not JSON: %.400s", text);
    g_ptr_array_add(box->documents, json);
    if (cJSON_HasObjectItem(json, "bus"))
        keep_for_validation(text);
    return json;
}

static const cJSON *find_entry(const cJSON *list, const char *step) {
    const char *const keys[] = {"name", "kind"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        for (const cJSON *entry = list->child; entry; entry = entry->next)
            if (g_strcmp0(cJSON_GetStringValue(cJSON_GetObjectItem(entry, keys[i])), step) == 0)
                return entry;
    guint64 index = 0;
    return g_ascii_string_to_unsigned(step, 10, 0, G_MAXINT, &index, NULL)
               ? cJSON_GetArrayItem(list, (int)index)
               : NULL;
}

const cJSON *json_find(const cJSON *json, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; json && *step; step++)
        json = cJSON_IsArray(json) ? find_entry(json, *step)
                                   : cJSON_GetObjectItemCaseSensitive(json, *step);
    return json;
}

double json_number(const cJSON *json, const char *path) {
    const cJSON *value = json_find(json, path);
    if (!cJSON_IsNumber(value))
        fail_msg("no number at %s", path);
    return cJSON_GetNumberValue(value);
}

const char *json_string(const cJSON *json, const char *path) {
    const char *value = cJSON_GetStringValue(json_find(json, path));
    if (!value)
        fail_msg("no string at %s", path);
    return value;
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("'%s' is not in:\n%.2000s", part, text);
}

void assert_lacks(const char *text, const char *part) {
    if (strstr(text, part))
        fail_msg("'%s' is in:\n%.2000s", part, text);
}

void assert_refused(Outcome outcome, const char *part) {
    expect_status(outcome, 2);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, part);
}
