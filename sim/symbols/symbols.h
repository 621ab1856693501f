/* Names and source lines for addresses. An empty set is valid and knows nothing. */
#ifndef QPROF_SYMBOLS_H
#define QPROF_SYMBOLS_H

#include "sim/image/image.h"

typedef struct Symbols Symbols;

enum { SYMBOL_FILE_LIMIT = 64 * MIB };

/* Segments that share addresses are overlays, numbered from 1. */
typedef uint16_t Overlay;
enum { NO_OVERLAY = 0 };

/* An ADDR as the user wrote it, resolved. */
typedef struct {
    uint16_t address;
    Overlay overlay;   /* it matches only while this one is loaded */
    uint16_t after;    /* of a queue's places: it matches only once after this call, unless 0 */
    uint16_t y_plus_1; /* ... and only while Y holds 1 less than this, unless 0 */
    uint64_t hit;      /* N of `#N`, from 1; 0 if not given */
} Place;

typedef struct {
    const char *file; /* to show: never absolute; NULL if unknown */
    unsigned line;
    uint32_t source; /* for symbols_source_path() */
} SourceLine;

Symbols *symbols_new(void);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* Before reading: a folder in which to look for the sources that a debug file names. */
void symbols_add_source_folder(Symbols *symbols, const char *folder);

/* The same for the folders around a debug file. */
void symbols_look_near(Symbols *symbols, const char *debug_path);

/* Before reading: sources under this folder are shown relative to it. */
void symbols_set_source_root(Symbols *symbols, const char *folder);

/* Adds a file of any supported format. `name` is for messages, and `image` supplies the bytes that
 * tell overlays apart. */
bool symbols_parse(Symbols *symbols, GBytes *file, const char *name, const Image *image,
                   GError **error);

/* Whether a text, or its first lines, is a listing from vasm and not from another tool. */
bool vasm_listing_recognise(const char *text);

/* Looks for signs that a file is from another link than the image. `of_one_link` says that the
 * files should also agree with each other. Comes after the last file, and before symbols_index().
 */
void symbols_check_fit(Symbols *symbols, const Image *image, bool of_one_link);

/* Why the file of this name does not fit, as a clause; NULL if nothing speaks against it. */
const char *symbols_misfit(const Symbols *symbols, const char *name);

/* Whether any file gave a name. */
bool symbols_come_from_files(const Symbols *symbols);

/* Whether there is no file but a debug file, which may lack the library's names. */
bool symbols_lack_library(const Symbols *symbols);

/* Names the routines of a cc65 library that it finds in the image. It must have parts. Comes before
 * symbols_index(). */
void symbols_recognise(Symbols *symbols, const Image *image, GBytes *library_file);

/* Names the routines of cc65's boot loader, if the image is a cart with that. Comes likewise. */
void symbols_name_boot_loader(Symbols *symbols, const Image *image);

/* What symbols_resolve() adds when it does not know a name. */
void symbols_set_excuse(Symbols *symbols, const char *excuse);

/* Whether there is such an excuse, so that the program may well have a name that is not known. */
bool symbols_are_partial(const Symbols *symbols);

/* Rebuilds the look-up tables. Comes after the last file, and before any name or address is asked
 * for. */
void symbols_index(Symbols *symbols);

/* Looks for a line's file. NULL if it is gone or has changed since the build. Free with g_free().
 */
char *symbols_source_path(const Symbols *symbols, SourceLine line);

/* A table from the SourceLine.file of each source that is found to its path from the working
 * folder. The caller frees it. */
GHashTable *symbols_locate_sources(const Symbols *symbols);

/* Whether the line's file is the user's own, and not a library's. */
bool symbols_source_is_users(const Symbols *symbols, SourceLine line);

/* Looks for every source file, and adds the paths of those found to `paths`, which frees them. */
void symbols_list_sources(const Symbols *symbols, GPtrArray *paths);

/* Parses `$1234`, `0x1234`, `file.c:12`, `name` or `name+N`, with an optional `#N`. C names need no
 * underscore. A name may be qualified: `scope::name`, `SEGMENT:name`, or `::name` for exactly that.
 */
bool symbols_resolve(const Symbols *symbols, const char *text, Place *place, GError **error);

/* The overlay that `memory` holds at an address, or NO_OVERLAY. If it holds none of those that
 * belong there, this is one that has no names. */
Overlay symbols_overlay_at(const Symbols *symbols, uint16_t address, const uint8_t *memory);

/* The segment's name; NULL for NO_OVERLAY. */
const char *symbols_overlay_name(const Symbols *symbols, Overlay overlay);

/* The best name for exactly this address, or NULL. */
const char *symbols_name(const Symbols *symbols, uint16_t address, Overlay overlay);

/* `name`, `name+N` from the label of the routine or data that holds it, or `$1234`. Free with
 * g_free(). */
char *symbols_describe(const Symbols *symbols, uint16_t address, Overlay overlay);

/* The address of the label that symbols_describe() counts from; `address` itself if it has none. */
uint16_t symbols_label_of(const Symbols *symbols, uint16_t address, Overlay overlay);

/* The same for a variable, which may be a static local of C: `_routine::name`. */
char *symbols_describe_cell(const Symbols *symbols, uint16_t address);

/* Whether a routine starts here: a C function, a .proc or an exported code label. */
bool symbols_is_function(const Symbols *symbols, uint16_t address, Overlay overlay);

/* The uint16_t addresses at which that holds in any overlay, in order. The caller frees it. */
GArray *symbols_functions(const Symbols *symbols);

SourceLine symbols_line(const Symbols *symbols, uint16_t address, Overlay overlay);

/* The address for which ld65 linked the first byte of `output`, if its debug file says. */
bool symbols_find_origin(GBytes *debug_file, const char *output, uint16_t *address);

#endif
