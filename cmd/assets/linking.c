#include "cmd/assets/linking.h"

static const char directory_start[] =
    ".import __BANK0BLOCKSIZE__, __STARTOFDIRECTORY__, __STARTUP_LOAD__, __BSS_LOAD__\n"
    ".export __DEFDIR__: absolute = 1\n"
    ".macro entry position, flag, first, last\n"
    "  .byte <((position) / __BANK0BLOCKSIZE__)\n"
    "  .word (position) .mod __BANK0BLOCKSIZE__\n"
    "  .byte flag\n"
    "  .word first, last - first\n"
    ".endmacro\n"
    ".segment \"DIRECTORY\"\n"
    "entry __STARTOFDIRECTORY__ + 8 * (QP_LAST_ASSET + 1), $88, __STARTUP_LOAD__, __BSS_LOAD__\n"
    ".macro overlay position, first, last\n"
    "  .import position, first, last\n"
    "  entry position - 64, 0, first, last\n"
    ".endmacro\n";

char *linking_directory(const Catalog *catalog) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "QP_LAST_ASSET = %u\n%s", catalog->assets->len, directory_start);
    for (unsigned i = 0; i < catalog->assets->len; i++) {
        const Asset *asset = catalog->assets->pdata[i];
        if (!asset->data)
            g_string_append_printf(text, "overlay __%s_FILEOFFS__, __%s_START__, __%s_LAST__\n",
                                   asset->source, asset->source, asset->source);
        else
            g_string_append(text, asset->matches ? ".res 8\n.forceimport qp_unpack\n" : ".res 8\n");
    }
    return g_string_free(text, false);
}

#define CONFIG                                                                                     \
    "SYMBOLS {\n"                                                                                  \
    "  __STACKSIZE__: type = weak, value = $0800;\n"                                               \
    "  __STARTOFDIRECTORY__: type = weak, value = $00CB;\n"                                        \
    "  __BANK0BLOCKSIZE__: type = weak, value = %u;\n"                                             \
    "  __BLOCKSIZE__: type = weak, value = __BANK0BLOCKSIZE__; # for the library of 2.19\n"        \
    "  __BANK1BLOCKSIZE__: type = weak, value = 0;\n"                                              \
    "  __OVERLAYSIZE__: type = weak, value = %u;\n"                                                \
    "  __EXEHDR__: type = import;\n"                                                               \
    "  __BOOTLDR__: type = import;\n"                                                              \
    "}\n"                                                                                          \
    "MEMORY {\n"                                                                                   \
    "  ZP: file = \"\", define = yes, start = 0, size = $100;\n"                                   \
    "  HEADER: file = %%O, start = 0, size = $40;\n"                                               \
    "  BOOT: file = %%O, start = $200, size = __STARTOFDIRECTORY__;\n"                             \
    "  DIR: file = %%O, start = 0, size = $800;\n"                                                 \
    "  MAIN: file = %%O, define = yes, start = $200,\n"                                            \
    "    size = $BE38 - __STACKSIZE__ - __OVERLAYSIZE__;\n"                                        \
    "%s}\n"                                                                                        \
    "SEGMENTS {\n"                                                                                 \
    "  ZEROPAGE: load = ZP, type = zp;\n"                                                          \
    "  EXTZP: load = ZP, type = zp, optional = yes;\n"                                             \
    "  APPZP: load = ZP, type = zp, optional = yes;\n"                                             \
    "  EXEHDR: load = HEADER, type = ro;\n"                                                        \
    "  BOOTLDR: load = BOOT, type = ro;\n"                                                         \
    "  DIRECTORY: load = DIR, type = ro;\n"                                                        \
    "  STARTUP: load = MAIN, type = ro, define = yes;\n"                                           \
    "  LOWCODE: load = MAIN, type = ro, define = yes, optional = yes;\n"                           \
    "  ONCE: load = MAIN, type = ro, define = yes, optional = yes;\n"                              \
    "  CODE: load = MAIN, type = ro, define = yes;\n"                                              \
    "  RODATA: load = MAIN, type = ro, define = yes;\n"                                            \
    "  DATA: load = MAIN, type = rw, define = yes;\n"                                              \
    "  BSS: load = MAIN, type = bss, define = yes;\n"                                              \
    "%s}\n"                                                                                        \
    "FEATURES {\n"                                                                                 \
    "  CONDES: type = constructor, segment = ONCE,\n"                                              \
    "    label = __CONSTRUCTOR_TABLE__, count = __CONSTRUCTOR_COUNT__;\n"                          \
    "  CONDES: type = destructor, segment = RODATA,\n"                                             \
    "    label = __DESTRUCTOR_TABLE__, count = __DESTRUCTOR_COUNT__;\n"                            \
    "  CONDES: type = interruptor, segment = RODATA, import = __CALLIRQ__,\n"                      \
    "    label = __INTERRUPTOR_TABLE__, count = __INTERRUPTOR_COUNT__;\n"                          \
    "}\n"

char *linking_config(const Catalog *catalog, unsigned block_size, unsigned overlay_size) {
    g_autoptr(GString) areas = g_string_new(NULL), segments = g_string_new(NULL);
    for (unsigned i = 0; i < catalog->assets->len; i++) {
        const Asset *asset = catalog->assets->pdata[i];
        if (asset->data)
            continue;
        g_string_append_printf(
            areas, "  %s: file = %%O, define = yes, size = $FFFF, start = ", asset->source);
        if (asset->address)
            g_string_append_printf(areas, "%u;\n", asset->address);
        else /* until they have been measured they start low, so that any size links */
            g_string_append(areas, overlay_size ? "$C038 - __OVERLAYSIZE__;\n" : "$200;\n");
        /* In one segment, cc65 would put a function's static data at its entry point. */
        for (int is_data = 0; is_data < 2; is_data++)
            g_string_append_printf(segments, "  %s%s: load = %s, type = rw, optional = yes;\n",
                                   asset->source, is_data ? "_DATA" : "", asset->source);
    }
    return g_strdup_printf(CONFIG, block_size, overlay_size, areas->str, segments->str);
}
