/* Picks the subcommand, and turns its error into a message and a status. */
#include "cmd/cleanup.h"
#include "cmd/commands.h"
#include "cmd/console.h"
#include "cmd/home.h"
#include "cmd/options/arguments.h"
#include "cmd/output.h"
#include "cmd/version.h"
#include "sim/nearest.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void print_overview(FILE *out) {
    fputs("qprof: a cycle-budget profiler for the Atari Lynx and for 6502 schedulers\n\nUsage:\n",
          out);
    for (const Subcommand *each = SUBCOMMANDS; each->name; each++)
        fprintf(out, "  qprof %-7s %-34s %s\n", each->name, each->usage, each->summary);
    fprintf(out, "  qprof %-7s %-34s %s\n", "list", "[workloads|profiles|formats]",
            "show what is available");
    fputs("  qprof --version\n"
          "\nExamples:\n"
          "  qprof run                 profile the reference workload\n"
          "  qprof run game.lnx        profile a cart\n"
          "  qprof run switch --budget 'switches.cost_cycles.max<=52'\n"
          "  qprof compare baseline.json game.lnx\n"
          "\nExit status: 0 fine; 1 a broken budget or a regression; 2 bad usage or input;\n"
          "3 the simulated program failed.\n"
          "\nFor a command's options: qprof run --help. For the rest: man qprof.\n",
          out);
}

static Status print_help(const Subcommand *subcommand) {
    printf("Usage: qprof %s %s\n%c%s.\n\n%s", subcommand->name, subcommand->usage,
           g_ascii_toupper(subcommand->summary[0]), subcommand->summary + 1, subcommand->details);
    arguments_describe(subcommand->command, stdout);
    printf("\nExamples:\n%s", subcommand->examples);
    return STATUS_FINE;
}

static bool asks_for_help(const char *word) {
    return word && g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, word);
}

/* Returns only if that fails. */
static Status start_program(const Subcommand *subcommand, char **argv, GError **error) {
    g_autofree char *name = g_strconcat("qprof-", subcommand->name, NULL),
                    *path = home_program(name);
    argv[0] = path;
    execv(path, argv);
    if (errno == ENOENT)
        fail(error,
             "%s is not installed. Install the package of that name, or build it, with SDL2, by: "
             "make deps %s",
             name, subcommand->name);
    else
        fail(error, "cannot start %s: %s", path, g_strerror(errno));
    return STATUS_BAD_INPUT;
}

static Status run_subcommand(const Subcommand *subcommand, int argc, char **argv, GError **error) {
    g_autoptr(Options) options = arguments_parse(subcommand->command, argc, argv, error);
    if (!options)
        return STATUS_BAD_INPUT;
    if (option_given(options, OPTION_HELP))
        return print_help(subcommand);
    return subcommand->main ? subcommand->main(options, error)
                            : start_program(subcommand, argv, error);
}

static Status run_list(const char *what, GError **error) {
    if (!asks_for_help(what))
        return list_main(what, error);
    puts("Usage: qprof list [workloads|profiles|formats|COMMAND|--OPTION]\n"
         "Show the workloads (the default), the ready-made profiles, the output formats,\n"
         "a command's options, or an option's choices.");
    return STATUS_FINE;
}

static Status fail_unknown(const char *word, GError **error) {
    Nearest nearest = {.word = word};
    for (const Subcommand *each = SUBCOMMANDS; each->name; each++)
        nearest_consider(&nearest, each->name);
    for (const char *const *other = (const char *[]){"list", "--help", "--version", NULL}; *other;
         other++)
        nearest_consider(&nearest, *other);
    if (nearest_hint(&nearest)[0])
        fail(error, "unknown command '%s'%s", word, nearest_hint(&nearest));
    else if (word[0] == '-')
        fail(error, "unknown command '%s'; options follow the command, see qprof --help", word);
    else
        fail(error, "unknown command '%s'; did you mean 'qprof run %s'?", word, word);
    return STATUS_BAD_INPUT;
}

static Status dispatch(int argc, char **argv, GError **error) {
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    if (subcommand_find(argv[1]))
        return run_subcommand(subcommand_find(argv[1]), argc - 1, argv + 1, error);
    if (strcmp(argv[1], "list") == 0)
        return run_list(argv[2], error);
    if (asks_for_help(argv[1]) && argv[2] && subcommand_find(argv[2]))
        return print_help(subcommand_find(argv[2]));
    if (asks_for_help(argv[1]))
        print_overview(stdout);
    else if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0)
        puts("qprof " QPROF_VERSION);
    else
        return fail_unknown(argv[1], error);
    return STATUS_FINE;
}

int main(int argc, char **argv) {
    output_hold_standard_streams();
    cleanup_watch_signals();
    g_autoptr(GError) error = NULL;
    Status status = dispatch(argc, argv, &error);
    g_autoptr(Output) standard = output_open(NULL, NULL);
    if (!error && !output_commit(standard, &error))
        status = STATUS_BAD_INPUT;
    if (error)
        console_message("%s", error->message);
    return (int)status;
}
