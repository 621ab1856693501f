/* capture FILE.dsl [PROGRAM ADDRESS]: lists a capture's cycles, or compares the simulator with it.
 */
#include "tests/capture/replay.h"

#include <inttypes.h>
#include <stdio.h>

enum { AGREED, DIFFERED, FAILED };

static const char usage[] =
    "usage: capture FILE.dsl                    list the bus cycles of a Lynx II\n"
    "       capture FILE.dsl PROGRAM ADDRESS    compare them with the model and the simulator,\n"
    "                                           from the instruction at a hexadecimal address\n";

static int list(const GArray *cycles) {
    static const char *const kinds[] = {"read",  "fast",    "write", "register",
                                        "burst", "refresh", "suzy"};
    for (unsigned i = 0; i < cycles->len; i++) {
        const BusCycle *cycle = &g_array_index(cycles, BusCycle, i);
        printf("%" PRIu64 " %u %s %04X\n", cycle->tick, cycle->ticks, kinds[cycle->kind],
               cycle->address);
    }
    return AGREED;
}

static void print_agreement(const Agreement *agreement, bool stepped) {
    printf("%s: ticks %" PRIu64 " to %" PRIu64 " agree, with %" PRIu64 " CPU cycles in %" PRIu64
           " instructions and interrupts, %" PRIu64 " bursts and %" PRIu64 " refreshes.\n",
           stepped ? "Step by step" : "Running freely", agreement->first_tick, agreement->last_tick,
           agreement->cycles, agreement->steps, agreement->bursts, agreement->refreshes);
    for (unsigned i = 0; stepped && i < agreement->sleeps->len; i++) {
        const Sleep *sleep = &g_array_index(agreement->sleeps, Sleep, i);
        printf("  From tick %" PRIu64 " the console slept for %" PRIu64
               " and the simulator for %" PRIu64 " (%+" PRId64 ").\n",
               sleep->tick, sleep->console, sleep->simulator,
               (int64_t)(sleep->simulator - sleep->console));
    }
    if (agreement->difference)
        printf("  Then %s.\n", agreement->difference);
    else
        puts("  That is the end of the capture.");
}

static int compare(const GArray *cycles, const char *path, const char *address, GError **error) {
    guint64 from;
    Image image;
    if (!g_ascii_string_to_unsigned(address, 16, 0, UINT16_MAX, &from, error) ||
        !image_read(&image, path, NULL, error))
        return FAILED;
    int status = AGREED;
    for (int stepped = 1; stepped >= 0 && status == AGREED; stepped--) {
        Agreement agreement;
        if (replay_capture(cycles, &image, from, stepped, &agreement, error))
            print_agreement(&agreement, stepped);
        status = *error ? FAILED : agreement.difference ? DIFFERED : AGREED;
        agreement_deinit(&agreement);
    }
    image_deinit(&image);
    return status;
}

int main(int argc, char **argv) {
    if ((argc != 2 && argc != 4) || argv[1][0] == '-') {
        fputs(usage, stderr);
        return FAILED;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) cycles = capture_read(argv[1], &error);
    int status = !cycles     ? FAILED
                 : argc == 2 ? list(cycles)
                             : compare(cycles, argv[2], argv[3], &error);
    if (error)
        g_printerr("capture: %s\n", error->message);
    return status;
}
