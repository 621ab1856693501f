/* Loads a libretro core and runs a cart in it. */
#include "tests/bench/libretro.h"

#include "cmd/cleanup.h"
#include "cmd/paths.h"

#include <dlfcn.h>
#include <png.h>
#include <string.h>
#include <time.h>

/* The part of the libretro interface that we need. */
enum {
    GET_SYSTEM_DIRECTORY = 9,
    SET_PIXEL_FORMAT = 10,
    GET_VARIABLE = 15,
    SET_VARIABLES = 16,
    GET_LOG_INTERFACE = 27,
    GET_SAVE_DIRECTORY = 31,
    GET_INPUT_BITMASKS = 0x10033,
};
enum { FORMAT_XRGB8888 = 1, FORMAT_RGB565 = 2 };
enum { LOG_ERROR = 3, MEMORY_SAVE_RAM = 0, MEMORY_SYSTEM_RAM = 2, ALL_BUTTONS = 256 };

typedef struct {
    const char *key, *value;
} Variable;

typedef struct {
    const char *path;
    const void *data;
    size_t size;
    const char *meta;
} Game;

typedef struct {
    unsigned sizes[4];
    float aspect_ratio;
    double frame_rate, sample_rate;
} MediaInfo;

typedef void Log(int level, const char *format, ...);

typedef struct {
    void (*set_environment)(bool (*)(unsigned, void *));
    void (*set_video_refresh)(void (*)(const void *, unsigned, unsigned, size_t));
    void (*set_audio_sample_batch)(size_t (*)(const int16_t *, size_t));
    void (*set_input_poll)(void (*)(void));
    void (*set_input_state)(int16_t (*)(unsigned, unsigned, unsigned, unsigned));
    void (*init)(void);
    bool (*load_game)(const Game *);
    void (*get_system_av_info)(MediaInfo *);
    void (*run)(void);
    void *(*get_memory_data)(unsigned);
    size_t (*get_memory_size)(unsigned);
    void (*unload_game)(void);
    void (*deinit)(void);
} Core;

/* The callbacks of libretro take no context. */
static struct Host {
    const char *system_dir, *save_dir;
    GHashTable *options;
    unsigned buttons;
    int format;
    const uint8_t *picture;
    unsigned width, height;
    size_t pitch;
    uint64_t samples;
} host;

G_GNUC_PRINTF(2, 3) static void on_log(int level, const char *format, ...) {
    if (level < LOG_ERROR)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_printerr("%s", text);
}

/* Each is declared as "Title; default|other|other". */
static void take_defaults(const Variable *variable) {
    for (; variable->key; variable++) {
        const char *values = strstr(variable->value, "; ");
        if (values && !g_hash_table_contains(host.options, variable->key))
            g_hash_table_insert(host.options, g_strdup(variable->key),
                                g_strndup(values + 2, strcspn(values + 2, "|")));
    }
}

static bool on_environment(unsigned command, void *data) {
    Variable *variable = data;
    switch (command) {
    case GET_SYSTEM_DIRECTORY:
        *(const char **)data = host.system_dir;
        return true;
    case GET_SAVE_DIRECTORY:
        *(const char **)data = host.save_dir;
        return true;
    case SET_PIXEL_FORMAT:
        host.format = *(const int *)data;
        return host.format == FORMAT_XRGB8888 || host.format == FORMAT_RGB565;
    case GET_VARIABLE:
        variable->value = g_hash_table_lookup(host.options, variable->key);
        return variable->value != NULL;
    case SET_VARIABLES:
        take_defaults(variable);
        return true;
    case GET_LOG_INTERFACE:
        *(Log **)data = on_log;
        return true;
    default:
        return command == GET_INPUT_BITMASKS;
    }
}

static void on_picture(const void *picture, unsigned width, unsigned height, size_t pitch) {
    if (!picture)
        return;
    host.picture = picture;
    host.width = width;
    host.height = height;
    host.pitch = pitch;
}

static size_t on_sound(const int16_t *samples G_GNUC_UNUSED, size_t count) {
    host.samples += count;
    return count;
}

static void on_poll(void) {}

static int16_t on_input(unsigned port, unsigned device G_GNUC_UNUSED, unsigned index G_GNUC_UNUSED,
                        unsigned id) {
    if (port != 0)
        return 0;
    return (int16_t)(id == ALL_BUTTONS ? host.buttons : host.buttons >> id % 16 & 1);
}

static bool hold_buttons(char *const *names, GError **error) {
    static const char *const by_id[] = {"b",    "",      "",  "pause", "up",      "down",
                                        "left", "right", "a", "",      "option1", "option2"};
    for (; names && *names; names++) {
        unsigned id = 0;
        while (id < G_N_ELEMENTS(by_id) && g_ascii_strcasecmp(by_id[id], *names) != 0)
            id++;
        if (id == G_N_ELEMENTS(by_id))
            return fail(error, "%s: use up, down, left, right, a, b, option1, option2 or pause",
                        *names);
        host.buttons |= 1U << id;
    }
    return true;
}

static bool set_options(char *const *options, GError **error) {
    for (; options && *options; options++) {
        g_auto(GStrv) parts = g_strsplit(*options, "=", 2);
        if (g_strv_length(parts) != 2)
            return fail(error, "%s: write an option as KEY=VALUE", *options);
        g_hash_table_insert(host.options, g_strdup(parts[0]), g_strdup(parts[1]));
    }
    return true;
}

static bool find_functions(void *library, Core *core) {
#define FIND(name) (*(void **)&core->name = dlsym(library, "retro_" #name))
    return FIND(set_environment) && FIND(set_video_refresh) && FIND(set_audio_sample_batch) &&
           FIND(set_input_poll) && FIND(set_input_state) && FIND(init) && FIND(load_game) &&
           FIND(get_system_av_info) && FIND(run) && FIND(get_memory_data) &&
           FIND(get_memory_size) && FIND(unload_game) && FIND(deinit);
#undef FIND
}

/* The Lynx has four bits for each colour, so those are all that is kept. */
static void convert_pixel(unsigned x, unsigned y, uint8_t *rgb) {
    static const unsigned shifts[2][3] = {{12, 7, 1}, {20, 12, 4}};
    bool wide = host.format == FORMAT_XRGB8888;
    const void *row = host.picture + y * host.pitch;
    uint32_t pixel = wide ? ((const uint32_t *)row)[x] : ((const uint16_t *)row)[x];
    for (unsigned i = 0; i < 3; i++)
        rgb[i] = (uint8_t)((pixel >> shifts[wide][i] & 15) * 17);
}

static bool save_picture(const char *path, GError **error) {
    if (!host.picture)
        return fail(error, "%s: the core showed no picture; run more frames", path);
    g_autofree uint8_t *rgb = g_malloc_n((size_t)host.width * host.height, 3);
    for (unsigned i = 0; i < host.width * host.height; i++)
        convert_pixel(i % host.width, i / host.width, rgb + 3 * i);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = host.width,
                       .height = host.height,
                       .format = PNG_FORMAT_RGB};
    return png_image_write_to_file(&image, path, 0, rgb, 0, NULL) ||
           fail(error, "%s: %s", path, image.message);
}

static bool save_ram(const Core *core, const char *path, GError **error) {
    const char *ram = core->get_memory_data(MEMORY_SYSTEM_RAM);
    if (!ram)
        return fail(error, "%s: the core does not show its RAM", path);
    return g_file_set_contents(path, ram, (gssize)core->get_memory_size(MEMORY_SYSTEM_RAM), error);
}

/* Some cores keep the EEPROM in a file themselves, and some leave that to their host. */
static char *eeprom_path(const Core *core, const char *cart) {
    g_autofree char *name = g_path_get_basename(cart), *file = path_with_extension(name, ".srm");
    return core->get_memory_size(MEMORY_SAVE_RAM) ? g_build_filename(host.save_dir, file, NULL)
                                                  : NULL;
}

static void load_eeprom(const Core *core, const char *path) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (path && g_file_get_contents(path, &bytes, &size, NULL))
        memcpy(core->get_memory_data(MEMORY_SAVE_RAM), bytes,
               MIN(size, core->get_memory_size(MEMORY_SAVE_RAM)));
}

static bool save_eeprom(const Core *core, const char *path, GError **error) {
    return !path || g_file_set_contents(path, core->get_memory_data(MEMORY_SAVE_RAM),
                                        (gssize)core->get_memory_size(MEMORY_SAVE_RAM), error);
}

static LibretroTimes time_frames(const Core *core, unsigned frames) {
    MediaInfo media;
    core->get_system_av_info(&media);
    host.samples = 0;
    clock_t start = clock();
    for (unsigned i = 0; i < frames; i++)
        core->run();
    return (LibretroTimes){(double)(clock() - start) / CLOCKS_PER_SEC,
                           (double)host.samples / media.sample_rate};
}

static bool play(const Core *core, const LibretroRun *run, LibretroTimes *times, GError **error) {
    g_autofree char *data = NULL;
    Game game = {.path = run->cart};
    if (!g_file_get_contents(run->cart, &data, &game.size, error))
        return false;
    game.data = data;
    core->set_environment(on_environment);
    core->set_video_refresh(on_picture);
    core->set_audio_sample_batch(on_sound);
    core->set_input_poll(on_poll);
    core->set_input_state(on_input);
    core->init();
    bool ok = core->load_game(&game) ||
              fail(error, "%s: the core cannot load it; does it need lynxboot.img in %s?",
                   run->cart, run->system_dir);
    if (ok) {
        g_autofree char *eeprom = eeprom_path(core, run->cart);
        load_eeprom(core, eeprom);
        time_frames(core, run->skip);
        *times = time_frames(core, run->frames);
        ok = save_eeprom(core, eeprom, error) && (!run->png || save_picture(run->png, error)) &&
             (!run->ram || save_ram(core, run->ram, error));
        core->unload_game();
    }
    core->deinit();
    return ok;
}

static bool run_core(const LibretroRun *run, const char *save_dir, LibretroTimes *times,
                     GError **error) {
    g_autoptr(GHashTable) options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    host = (struct Host){.system_dir = run->system_dir, .save_dir = save_dir, .options = options};
    if (!hold_buttons(run->buttons, error) || !set_options(run->options, error))
        return false;
    g_autofree char *path = g_canonicalize_filename(run->core, NULL);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        return fail(error, "%s", dlerror());
    Core core;
    bool ok = find_functions(library, &core) ? play(&core, run, times, error)
                                             : fail(error, "%s: not a libretro core", run->core);
    dlclose(library);
    return ok;
}

/* Handy attaches an EEPROM only if it has a folder to keep it in. */
bool libretro_run(const LibretroRun *run, LibretroTimes *times, GError **error) {
    if (run->save_dir)
        return g_file_test(run->save_dir, G_FILE_TEST_IS_DIR)
                   ? run_core(run, run->save_dir, times, error)
                   : fail(error, "%s: is not a folder", run->save_dir);
    g_autofree char *folder = cleanup_make_folder(error);
    if (!folder)
        return false;
    bool ok = run_core(run, folder, times, error);
    cleanup_remove(folder);
    return ok;
}
