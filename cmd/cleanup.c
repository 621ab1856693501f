/* Removes temporary files and ends child processes, even when a signal ends the program. */
#include "cmd/cleanup.h"

#include "cmd/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_SECONDS = 60, CHILD_MEMORY = 1 << 30, CHILD_FILE_SIZE = 1 << 28 };

/* Signals belong to the process, so this is the one piece of state that does too. */
static struct {
    GMutex lock;
    GSList *paths, *children;
    sigset_t signals;
    atomic_int holds;
    atomic_bool interrupted;
} pending;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place) {
    remove(path);
    return 0;
}

/* Another thread may add a file while the folder is being emptied. */
static void remove_tree(const char *path) {
    for (int attempt = 0; attempt < 8 && access(path, F_OK) == 0; attempt++)
        nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* Keeps the lock, so that nothing new can start. */
static void die_by(int number) {
    g_mutex_lock(&pending.lock);
    for (GSList *child = pending.children; child; child = child->next) {
        kill(GPOINTER_TO_INT(child->data), SIGKILL);
        waitid(P_PID, (id_t)GPOINTER_TO_INT(child->data), &(siginfo_t){0}, WEXITED | WNOWAIT);
    }
    for (GSList *path = pending.paths; path; path = path->next)
        remove_tree(path->data);
    pthread_sigmask(SIG_UNBLOCK, &pending.signals, NULL);
    raise(number);
}

static void *wait_for_signals(G_GNUC_UNUSED void *unused) {
    /* timeout(1) signals the process and then its group: that is still one request. */
    const gint64 echo = G_USEC_PER_SEC / 4;
    gint64 first = 0;
    for (int number = 0; sigwait(&pending.signals, &number) == 0;) {
        if (number == SIGINT && pending.holds > 0 && !pending.interrupted) {
            first = g_get_monotonic_time();
            pending.interrupted = true;
        } else if (number != SIGINT || !first || g_get_monotonic_time() - first > echo) {
            die_by(number);
        }
    }
    return NULL;
}

void cleanup_watch_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGXCPU};
    sigemptyset(&pending.signals);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction inherited;
        sigaction(endings[i], NULL, &inherited);
        /* nohup's choice stands, but a shell's background job still answers `kill -INT`. */
        if (inherited.sa_handler == SIG_IGN && endings[i] != SIGINT)
            continue;
        signal(endings[i], SIG_DFL);
        sigaddset(&pending.signals, endings[i]);
    }
    /* These two become write errors. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &pending.signals, NULL);
    g_thread_unref(g_thread_new("signals", wait_for_signals, NULL));
}

void cleanup_hold_interrupt(bool hold) { pending.holds += hold ? 1 : -1; }

bool cleanup_interrupted(void) { return pending.interrupted; }

int cleanup_make_file(char *pattern) {
    g_mutex_lock(&pending.lock);
    int file = g_mkstemp_full(pattern, O_RDWR | O_CLOEXEC, 0666), cause = errno;
    if (file >= 0)
        pending.paths = g_slist_prepend(pending.paths, g_strdup(pattern));
    g_mutex_unlock(&pending.lock);
    errno = cause;
    return file;
}

char *cleanup_make_folder(GError **error) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&pending.lock);
    g_autofree char *folder = g_dir_make_tmp("qprof-XXXXXX", error);
    if (!folder)
        return NULL;
    pending.paths = g_slist_prepend(pending.paths, g_canonicalize_filename(folder, NULL));
    return g_strdup(pending.paths->data);
}

static int compare_paths(const void *a, const void *b) { return strcmp(a, b); }

void cleanup_remove(const char *path) {
    g_mutex_lock(&pending.lock);
    GSList *link = g_slist_find_custom(pending.paths, path, compare_paths);
    g_assert(link);
    remove_tree(path);
    g_free(link->data);
    pending.paths = g_slist_delete_link(pending.paths, link);
    g_mutex_unlock(&pending.lock);
}

/* Returns 0 or an error number. */
static int spawn(pid_t *child, char *const *argv, char *const *environment, const char *folder,
                 int log) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (folder)
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    /* Looked up here, since PATH may hold folders relative to this one. */
    g_autofree char *found = g_find_program_in_path(argv[0]);
    g_autofree char *program = found ? path_absolute(found) : NULL;
    int cause =
        program ? posix_spawn(child, program, &actions, &attributes, argv, environment) : ENOENT;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void limit(pid_t child, int resource, rlim_t most) {
    prlimit(child, (unsigned)resource, &(struct rlimit){most, most}, NULL);
}

int cleanup_run_child(char *const *argv, char *const *environment, const char *folder, int log) {
    pid_t child = 0;
    g_mutex_lock(&pending.lock);
    int cause = spawn(&child, argv, environment, folder, log);
    if (cause == 0)
        pending.children = g_slist_prepend(pending.children, GINT_TO_POINTER(child));
    g_mutex_unlock(&pending.lock);
    if (cause != 0) {
        errno = cause;
        return -1;
    }
    limit(child, RLIMIT_CPU, CHILD_SECONDS);
    limit(child, RLIMIT_AS, CHILD_MEMORY);
    limit(child, RLIMIT_FSIZE, CHILD_FILE_SIZE);
    limit(child, RLIMIT_CORE, 0);

    /* Left a zombie until it is off the list, so that its number cannot pass to a stranger. */
    waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT);
    g_mutex_lock(&pending.lock);
    pending.children = g_slist_remove(pending.children, GINT_TO_POINTER(child));
    g_mutex_unlock(&pending.lock);
    int status = 0;
    return waitpid(child, &status, 0) == child ? status : -1;
}
