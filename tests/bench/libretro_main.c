/* libretro [OPTION...] CORE CART: prints machine seconds, processor seconds and their ratio. */
#include "tests/bench/libretro.h"

#include <stdio.h>

static bool run_command(int argc, char **argv, GError **error) {
    int frames = 600;
    int skip = 0;
    g_autofree char *system_dir = NULL;
    g_autofree char *save_dir = NULL;
    g_autofree char *png = NULL;
    g_autofree char *ram = NULL;
    g_auto(GStrv) options = NULL;
    g_auto(GStrv) buttons = NULL;
    const GOptionEntry entries[] = {
        {"frames", 0, 0, G_OPTION_ARG_INT, &frames, "Frames to time (600)", "N"},
        {"skip", 0, 0, G_OPTION_ARG_INT, &skip, "Frames to run before those", "N"},
        {"system", 0, 0, G_OPTION_ARG_FILENAME, &system_dir, "Folder of lynxboot.img (.)", "DIR"},
        {"saves", 0, 0, G_OPTION_ARG_FILENAME, &save_dir, "Folder to keep the EEPROM in", "DIR"},
        {"option", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options, "Set a core's option", "KEY=VALUE"},
        {"hold", 0, 0, G_OPTION_ARG_STRING_ARRAY, &buttons, "Hold a button down", "BUTTON"},
        {"png", 0, 0, G_OPTION_ARG_FILENAME, &png, "Save the last picture", "FILE"},
        {"ram", 0, 0, G_OPTION_ARG_FILENAME, &ram, "Save the RAM", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("CORE CART");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if (argc != 3 || frames < 1 || skip < 0)
        return fail(error, "give a core, a cart and at least one frame; see --help");

    LibretroRun run = {
        .core = argv[1],
        .cart = argv[2],
        .system_dir = system_dir ? system_dir : ".",
        .save_dir = save_dir,
        .options = options,
        .buttons = buttons,
        .skip = (unsigned)skip,
        .frames = (unsigned)frames,
        .png = png,
        .ram = ram,
    };
    LibretroTimes times;
    if (!libretro_run(&run, &times, error))
        return false;
    printf("%.3f machine seconds, %.4f processor seconds, %.1f times real time\n",
           times.machine_seconds, times.processor_seconds,
           times.machine_seconds / times.processor_seconds);
    return true;
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (run_command(argc, argv, &error))
        return 0;
    g_printerr("libretro: %s\n", error->message);
    return 2;
}
