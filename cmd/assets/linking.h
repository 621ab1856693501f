/* The sources and the linker configuration that put a catalog's assets on a cart. Free each with
 * g_free(). */
#ifndef QPROF_ASSETS_LINKING_H
#define QPROF_ASSETS_LINKING_H

#include "cmd/assets/layout.h"

/* The files that linking_whole_directory() includes, by bank. */
extern const char *const LINKING_BANK_FILES[2];

/* The source of a cc65 cart directory: the program, then each asset by id. Only the entries of the
 * program and the overlays are filled in. */
char *linking_directory(const Catalog *catalog);

/* The same with every entry, and with the layout's assets between it and the program. `chip` is
 * the EEPROM as the LNX header has it. */
char *linking_whole_directory(const Catalog *catalog, const Layout *layout, uint8_t chip);

typedef struct {
    CartShape shape;
    size_t directory_size;
    unsigned overlay_size; /* of the area that overlays share, above the C stack */
    bool links_second_bank;
} LinkPlan;

/* cc65's Lynx layout, changed to suit the plan. */
char *linking_config(const Catalog *catalog, const LinkPlan *plan);

#endif
