/* bench [OPTION...] PROGRAM...: times qprof and its peers side by side. qprof uses two cores, so it
 * is given both in elapsed time and in processor time. */
#include "sim/error.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

enum { FRAMES_PER_SECOND = 60, BOOT_FRAMES = 300 };

typedef enum { PEER_HANDY, PEER_BEETLE, PEER_GEARLYNX, PEER_COUNT } Peer;

typedef struct {
    char *qprof, *libretro, *sim65, *system_dir;
    char *cores[PEER_COUNT];
    int seconds, repeats;
} Bench;

typedef struct {
    double elapsed, processor;
} Seconds;

/* Ratios of speeds, by qprof's elapsed time unless it says otherwise. */
typedef struct {
    GArray *to_faster, *to_faster_by_processor, *to_gearlynx;
} Ratios;

static double children_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

/* Runs a command. Returns what it printed, or NULL if it failed. */
static char *run(const char *const *argv, Seconds *seconds, GError **error) {
    g_autofree char *out = NULL;
    g_autofree char *messages = NULL;
    int status;
    double start = children_seconds();
    int64_t began = g_get_monotonic_time();
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &messages,
                      &status, error))
        return NULL;
    *seconds = (Seconds){(double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC,
                         children_seconds() - start};
    if (!status)
        return g_steal_pointer(&out);
    g_autofree char *command = g_strjoinv(" ", (char **)argv);
    fail(error, "%s failed:\n%s", command, messages);
    return NULL;
}

/* Lowers `least` to a command's time. */
static bool time_command(const char *const *argv, Seconds *least, GError **error) {
    Seconds seconds;
    g_autofree char *out = run(argv, &seconds, error);
    if (out)
        *least = (Seconds){MIN(least->elapsed, seconds.elapsed),
                           MIN(least->processor, seconds.processor)};
    return out;
}

/* Raises `best` to a peer's speed, which it measures itself once the cart has booted. */
static bool time_peer(const Bench *bench, Peer peer, const char *cart, double *best,
                      GError **error) {
    g_autofree char *frames = g_strdup_printf("--frames=%d", bench->seconds * FRAMES_PER_SECOND);
    g_autofree char *skip = g_strdup_printf("--skip=%d", BOOT_FRAMES);
    const char *argv[] = {bench->libretro,
                          frames,
                          skip,
                          "--system",
                          bench->system_dir ? bench->system_dir : ".",
                          "--option=gearlynx_legacy_sprite_renderer=Enabled",
                          bench->cores[peer],
                          cart,
                          NULL};
    Seconds seconds;
    g_autofree char *out = run(argv, &seconds, error);
    if (!out)
        return false;
    const char *figure = strrchr(out, ',');
    *best = MAX(*best, figure ? g_ascii_strtod(figure + 1, NULL) : 0);
    return true;
}

/* Also adds it to `ratios`, unless that is NULL. */
static void print_ratio(GArray *ratios, double ours, double theirs) {
    if (theirs <= 0) {
        printf(" %9s", "-");
        return;
    }
    double ratio = ours / theirs;
    if (ratios)
        g_array_append_val(ratios, ratio);
    printf(" %8.1fx", ratio);
}

static int compare_ratios(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_summary(const char *rival, GArray *ratios) {
    if (!ratios->len)
        return;
    g_array_sort(ratios, compare_ratios);
    const double *all = &g_array_index(ratios, double, 0);
    double log_sum = 0;
    for (guint i = 0; i < ratios->len; i++)
        log_sum += log(all[i]);
    printf("Against %s: geometric mean %.1fx, median %.1fx, least %.1fx\n", rival,
           exp(log_sum / ratios->len), (all[(ratios->len - 1) / 2] + all[ratios->len / 2]) / 2,
           all[0]);
}

static bool bench_cart(const Bench *bench, const char *cart, Ratios ratios, GError **error) {
    g_autofree char *length = g_strdup_printf("--seconds=%d", bench->seconds);
    const char *argv[] = {bench->qprof, "run", length, "--format=json", cart, NULL};
    Seconds least = {INFINITY, INFINITY};
    double speeds[PEER_COUNT] = {0};
    for (int i = 0; i < bench->repeats; i++) {
        if (!time_command(argv, &least, error))
            return false;
        for (Peer peer = 0; peer < PEER_COUNT; peer++)
            if (bench->cores[peer] && !time_peer(bench, peer, cart, &speeds[peer], error))
                return false;
    }
    g_autofree char *name = g_path_get_basename(cart);
    double speed = bench->seconds / least.elapsed, by_processor = bench->seconds / least.processor;
    double faster = MAX(speeds[PEER_HANDY], speeds[PEER_BEETLE]);
    printf("%-20s %8.0f %8.0f", name, speed, by_processor);
    for (Peer peer = 0; peer < PEER_COUNT; peer++)
        speeds[peer] > 0 ? printf(" %8.0f", speeds[peer]) : printf(" %8s", "-");
    print_ratio(ratios.to_faster, speed, faster);
    print_ratio(ratios.to_faster_by_processor, by_processor, faster);
    print_ratio(ratios.to_gearlynx, speed, speeds[PEER_GEARLYNX]);
    printf("\n");
    return true;
}

static bool bench_carts(const Bench *bench, char **carts, GError **error) {
    g_autoptr(GArray) to_faster = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) by_processor = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) to_gearlynx = g_array_new(false, false, sizeof(double));
    printf("Machine seconds per second\n%-20s %8s %8s %8s %8s %8s %9s %9s %9s\n", "cart", "qprof",
           "(proc.)", "Handy", "Beetle", "Gearlynx", "/ faster", "(proc.)", "/ Gearl.");
    for (; *carts; carts++)
        if (!bench_cart(bench, *carts, (Ratios){to_faster, by_processor, to_gearlynx}, error))
            return false;
    print_summary("the faster of Handy and Beetle", to_faster);
    print_summary("the same, in processor time", by_processor);
    print_summary("Gearlynx", to_gearlynx);
    return true;
}

static bool bench_bare(const Bench *bench, char **programs, GError **error) {
    printf("Seconds\n%-20s %8s %8s %8s %9s %9s\n", "program", "qprof", "(proc.)", "sim65", "ratio",
           "(proc.)");
    for (; *programs; programs++) {
        const char *ours[] = {bench->qprof, "run", "--format=json", *programs, NULL};
        const char *theirs[] = {bench->sim65 ? bench->sim65 : "sim65", *programs, NULL};
        Seconds our_seconds = {INFINITY, INFINITY}, their_seconds = our_seconds;
        for (int i = 0; i < bench->repeats; i++)
            if (!time_command(ours, &our_seconds, error) ||
                !time_command(theirs, &their_seconds, error))
                return false;
        g_autofree char *name = g_path_get_basename(*programs);
        printf("%-20s %8.3f %8.3f %8.3f", name, our_seconds.elapsed, our_seconds.processor,
               their_seconds.processor);
        print_ratio(NULL, their_seconds.processor, our_seconds.elapsed);
        print_ratio(NULL, their_seconds.processor, our_seconds.processor);
        printf("\n");
    }
    printf("\n");
    return true;
}

static bool run_command(Bench *bench, int argc, char **argv, GError **error) {
    g_auto(GStrv) programs = NULL;
    const GOptionArg file = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"qprof", 0, 0, file, &bench->qprof, "The program to time", "FILE"},
        {"libretro", 0, 0, file, &bench->libretro, "The host for the cores", "FILE"},
        {"handy", 0, 0, file, &bench->cores[PEER_HANDY], "Handy's libretro core", "FILE"},
        {"beetle", 0, 0, file, &bench->cores[PEER_BEETLE], "Beetle Lynx's", "FILE"},
        {"gearlynx", 0, 0, file, &bench->cores[PEER_GEARLYNX], "Gearlynx's", "FILE"},
        {"system", 0, 0, file, &bench->system_dir, "Folder of the cores' lynxboot.img", "DIR"},
        {"sim65", 0, 0, file, &bench->sim65, "The peer for --bare (sim65)", "FILE"},
        {"bare", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &programs, "A sim65 program", "FILE"},
        {"seconds", 0, 0, G_OPTION_ARG_INT, &bench->seconds, "Machine seconds a cart (60)", "N"},
        {"repeats", 0, 0, G_OPTION_ARG_INT, &bench->repeats, "Runs to take the best of (3)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("CART...");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if (!bench->qprof || !bench->libretro || bench->seconds < 1 || bench->repeats < 1 ||
        bench->seconds > G_MAXINT / FRAMES_PER_SECOND)
        return fail(error, "give --qprof, --libretro, and counts of 1 or more; see --help");
    return (!programs || bench_bare(bench, programs, error)) &&
           (argc == 1 || bench_carts(bench, argv + 1, error));
}

int main(int argc, char **argv) {
    static Bench bench = {.seconds = 60, .repeats = 3};
    g_autoptr(GError) error = NULL;
    setlinebuf(stdout);
    if (run_command(&bench, argc, argv, &error))
        return 0;
    g_printerr("bench: %s\n", error->message);
    return 2;
}
