/* Writes the sources and the linker configuration for a catalog of assets. */
#include "cmd/assets/linking.h"

const char *const LINKING_BANK_FILES[2] = {"assets.bank0", "assets.bank1"};

static const char directory_start[] =
    ".import __BANK0BLOCKSIZE__, __STARTOFDIRECTORY__, __STARTUP_LOAD__, __BSS_LOAD__\n"
    ".export __DEFDIR__: absolute = 1\n"
    ".macro entry position, flag, first, last\n"
    "  .byte <((position) / __BANK0BLOCKSIZE__)\n"
    "  .word .loword((position) .mod __BANK0BLOCKSIZE__)\n"
    "  .byte flag\n"
    "  .word first, last - first\n"
    ".endmacro\n"
    ".macro overlay position, first, last\n"
    "  .import position, first, last\n"
    "  entry position - 64, 0, first, last\n"
    ".endmacro\n"
    ".segment \"DIRECTORY\"\n"
    "entry __STARTOFDIRECTORY__ + DIRECTORY_SIZE, $88, __STARTUP_LOAD__, __BSS_LOAD__\n";

/* Without a layout, the entries of files stay blank. */
static GString *start_directory(const Catalog *catalog, const Layout *layout, size_t size) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "DIRECTORY_SIZE = %zu\n%s", size, directory_start);
    bool is_compressed = false;
    for (unsigned id = 1; id <= catalog->assets->len; id++) {
        const Asset *asset = catalog->assets->pdata[id - 1];
        is_compressed |= asset->matches != NULL;
        if (!asset->data)
            g_string_append_printf(text, "overlay __%s_FILEOFFS__, __%s_START__, __%s_LAST__",
                                   asset->source, asset->source, asset->source);
        for (unsigned i = 0; i < ENTRY_BYTES && asset->data; i++)
            g_string_append_printf(text, "%s$%02X", i ? ", " : ".byte ",
                                   layout ? layout_entry(layout, id)[i] : 0);
        g_string_append_c(text, '\n');
    }
    return g_string_append(text, is_compressed ? ".forceimport qp_unpack\n" : "");
}

static size_t entries_size(const Catalog *catalog) {
    return ((size_t)catalog->assets->len + 1) * ENTRY_BYTES;
}

char *linking_directory(const Catalog *catalog) {
    return g_string_free(start_directory(catalog, NULL, entries_size(catalog)), false);
}

/* What `qprof build` checks after linking, the linker checks here. */
static void append_checks(GString *text, const Asset *asset, unsigned id) {
    g_autofree char *size =
        asset->data ? g_strdup_printf("%u", asset->data->len)
                    : g_strdup_printf("(__%s_LAST__ - __%s_START__)", asset->source, asset->source);
    if (!asset->data)
        g_string_append_printf(
            text,
            ".assert %s > 0, lderror, \"overlay %s is empty: no source puts anything there\"\n"
            ".assert %s <= %u, lderror, \"overlay %s is over %u bytes: raise its size in the "
            "profile\"\n",
            size, asset->source, size, asset->overlay_limit, asset->source, asset->overlay_limit);
    if (asset->address)
        g_string_append_printf(
            text,
            ".assert (%u >= __BSS_LOAD__ || %u + %s <= __STARTUP_LOAD__) && %u + %s <= %d, "
            "lderror, \"asset %u at $%04X would overwrite the program, or run past RAM\"\n",
            asset->address, asset->address, size, asset->address, size, RAM_END, id,
            asset->address);
}

/* The loader takes the directory to end where the program starts, until this runs. */
#define DIRECTORY_END                                                                              \
    ".import qp_cart_directory_end\n"                                                              \
    ".constructor qp_end_directory, 6\n"                                                           \
    ".segment \"ONCE\"\n"                                                                          \
    "qp_end_directory:\n"                                                                          \
    ".repeat 3, i\n"                                                                               \
    "  lda #<((%zu << 8 | %zu) >> (8 * i))\n"                                                      \
    "  sta qp_cart_directory_end + i\n"                                                            \
    ".endrepeat\n"                                                                                 \
    "  rts\n"

/* cc65's own has no way to name an EEPROM. */
#define LNX_HEADER                                                                                 \
    ".export __EXEHDR__: absolute = 1\n"                                                           \
    ".segment \"EXEHDR\"\n"                                                                        \
    ".byte \"LYNX\"\n"                                                                             \
    ".word %u, %u, 1 ; each bank's block size, and the version\n"                                  \
    ".res 50, 0 ; names, rotation and AUDIN\n"                                                     \
    ".byte %u, 0, 0, 0 ; the EEPROM\n"

char *linking_whole_directory(const Catalog *catalog, const Layout *layout, uint8_t chip) {
    GString *text = start_directory(catalog, layout, layout->banks[0]->len - DIRECTORY_START);
    unsigned block_size = layout->shape.block_size;
    g_string_append_printf(text,
                           ".incbin \"%s\"\n"
                           ".assert __BANK0BLOCKSIZE__ = %u && __STARTOFDIRECTORY__ = %d, lderror, "
                           "\"the linker configuration must have the SYMBOLS of assets.cfg\"\n"
                           ".segment \"LOWCODE\" ; cc65 2.19 cannot link a cart without it\n",
                           LINKING_BANK_FILES[0], block_size, DIRECTORY_START);
    for (unsigned id = 1; id <= catalog->assets->len; id++)
        append_checks(text, catalog->assets->pdata[id - 1], id);
    size_t end = DIRECTORY_START + entries_size(catalog);
    if (end < layout->banks[0]->len)
        g_string_append_printf(text, DIRECTORY_END, end % block_size, end / block_size);
    if (layout->shape.has_second_bank)
        g_string_append_printf(text, ".segment \"SECOND_BANK\"\n.incbin \"%s\"\n",
                               LINKING_BANK_FILES[1]);
    if (chip || layout->shape.has_second_bank)
        g_string_append_printf(text, LNX_HEADER, block_size,
                               layout->shape.has_second_bank ? block_size : 0, chip);
    return g_string_free(text, false);
}

#define CONFIG                                                                                     \
    "SYMBOLS {\n"                                                                                  \
    "  __STACKSIZE__: type = weak, value = $0800;\n"                                               \
    "  __STARTOFDIRECTORY__: type = weak, value = $00CB;\n"                                        \
    "  __BANK0BLOCKSIZE__: type = weak, value = %u;\n"                                             \
    "  __BLOCKSIZE__: type = weak, value = __BANK0BLOCKSIZE__; # for the library of 2.19\n"        \
    "  __BANK1BLOCKSIZE__: type = weak, value = %u;\n"                                             \
    "  __OVERLAYSIZE__: type = weak, value = %u;\n"                                                \
    "  __EXEHDR__: type = import;\n"                                                               \
    "  __BOOTLDR__: type = import;\n"                                                              \
    "%s}\n"                                                                                        \
    "MEMORY {\n"                                                                                   \
    "  ZP: file = \"\", define = yes, start = 0, size = $100;\n"                                   \
    "  HEADER: file = %%O, start = 0, size = $40;\n"                                               \
    "  BOOT: file = %%O, start = $200, size = __STARTOFDIRECTORY__;\n"                             \
    "  DIR: file = %%O, start = 0, size = %zu;\n"                                                  \
    "  MAIN: file = %%O, define = yes, start = $200,\n"                                            \
    "    size = $BE38 - __STACKSIZE__ - __OVERLAYSIZE__;\n"                                        \
    "  MARKS: file = %%O, define = yes, start = $10000, size = $400;\n"                            \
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
    "  MARKS: load = MARKS, type = ro, optional = yes;\n"                                          \
    "%s}\n"                                                                                        \
    "FEATURES {\n"                                                                                 \
    "  CONDES: type = constructor, segment = ONCE,\n"                                              \
    "    label = __CONSTRUCTOR_TABLE__, count = __CONSTRUCTOR_COUNT__;\n"                          \
    "  CONDES: type = destructor, segment = RODATA,\n"                                             \
    "    label = __DESTRUCTOR_TABLE__, count = __DESTRUCTOR_COUNT__;\n"                            \
    "  CONDES: type = interruptor, segment = RODATA, import = __CALLIRQ__,\n"                      \
    "    label = __INTERRUPTOR_TABLE__, count = __INTERRUPTOR_COUNT__;\n"                          \
    "}\n"

static const char second_bank_areas[] =
    "  FIRST_BANK_USED: file = %O, define = yes, start = 0, size = 0;\n"
    "  FIRST_BANK_REST: file = %O, fill = yes, fillval = $FF, start = 0,\n"
    "    size = $80040 - __FIRST_BANK_USED_FILEOFFS__;\n"
    "  SECOND_BANK: file = %O, start = 0, size = $80000;\n";

char *linking_config(const Catalog *catalog, const LinkPlan *plan) {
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
            g_string_append(areas, plan->overlay_size ? "$C038 - __OVERLAYSIZE__;\n" : "$200;\n");
        /* In one segment, cc65 would put a function's static data at its entry point. */
        for (int is_data = 0; is_data < 2; is_data++)
            g_string_append_printf(segments, "  %s%s: load = %s, type = rw, optional = yes;\n",
                                   asset->source, is_data ? "_DATA" : "", asset->source);
    }
    CartShape shape = plan->shape;
    if (plan->links_second_bank) {
        g_string_append(areas, second_bank_areas);
        g_string_append(segments, "  SECOND_BANK: load = SECOND_BANK, type = ro;\n");
    }
    return g_strdup_printf(CONFIG, shape.block_size, shape.has_second_bank ? shape.block_size : 0,
                           plan->overlay_size,
                           shape.has_second_bank ? "  qp_second_bank: type = import;\n" : "",
                           plan->directory_size, areas->str, segments->str);
}
