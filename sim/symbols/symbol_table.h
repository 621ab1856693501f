/* What the readers of symbol files fill in. Private to this folder. */
#ifndef QPROF_SYMBOL_TABLE_H
#define QPROF_SYMBOL_TABLE_H

#include "sim/symbols/outline.h"
#include "sim/symbols/symbols.h"

enum { MOST_SYMBOLS = 500000, MOST_SEGMENTS = 1024, MOST_FILES = 20000, LONGEST_NAME = 1024 };

typedef struct {
    const char *name;
    uint32_t start, end;
    uint8_t *bytes;  /* as linked; NULL if unknown */
    uint32_t *lines; /* by offset: 1 + an index into Symbols.lines, or 0; may be NULL */
    bool is_data;
    bool is_loaded; /* its bytes are in memory when the program starts */
    bool is_boot;   /* stored encrypted, and gone once the program is loaded */
    Overlay overlay;
} Segment;

/* In rising order of merit as a name for its address. */
typedef enum __attribute__((packed)) {
    RANK_CONSTANT, /* can be looked up, but never names an address */
    RANK_LOCAL,
    RANK_MODULE,
    RANK_ALIAS,
    RANK_LABEL,
    RANK_EXPORT,
    RANK_FUNCTION,
} Rank;

typedef struct {
    const char *name, *full_name; /* `loop` and `draw::loop`; interned */
    Segment *segment;             /* NULL if the file does not say */
    uint32_t size;                /* of a function, if known */
    uint16_t address;
    Rank rank;
    bool is_private : 1;    /* to a library, so the user's own names come first */
    bool listed : 1;        /* it comes from a label file, which lists exports and locals alike */
    bool is_unexported : 1; /* as far as its place in that file tells */
    bool is_export : 1;     /* so its name is the only one in the link */

    /* Set by symbols_index() */
    bool in_function : 1, name_is_shared : 1;
    const Segment *home;
} Symbol;

typedef struct {
    const char *name, *shown; /* as the debug file has it, and as in SourceLine; interned */
    uint32_t size, time;
    const char *sample; /* for want of the size: the text of one line; else NULL */
    uint32_t sample_line;
    bool is_users; /* the user's own, and neither a library's nor the compiler's */
} SourceFile;

typedef struct {
    uint32_t file, line; /* `file` is an index into Symbols.files */
} FileLine;

typedef struct {
    uint32_t start, end;
} AddressRange;

/* A symbol file that has been read. */
typedef struct {
    char *name;
    uint32_t first, count; /* of Symbols.symbols, until symbols_index() */
    GArray *extents;       /* Extent: of its segments */
    bool is_debug_file;
    bool is_linkers;      /* it lists every export of a link, and is no selection */
    bool tells_constants; /* from labels */
    char *misfit;         /* why it is not for this program; NULL if it may be */
    bool fails_alone;     /* whatever the other files say */
} Origin;

/* What is linked at an address. */
typedef struct {
    uint16_t likeliest : 14; /* 1 + the index of a segment, or 0 */
    uint16_t has_bytes : 1, is_contested : 1;
} Tenancy;

struct Symbols {
    GStringChunk *strings;
    GPtrArray *segments;       /* Segment */
    GArray *symbols;           /* Symbol; by address, then best first */
    GArray *files;             /* SourceFile */
    GArray *lines;             /* FileLine */
    GPtrArray *folders;        /* where sources may be */
    char *source_root;         /* may be NULL */
    bool has_debug_file;       /* then its segments are the only ones */
    GPtrArray *origins;        /* Origin */
    Outline *outline;          /* NULL until it is needed */
    const char *excuse;        /* for an unknown name; may be NULL */
    GPtrArray *neighbourhoods; /* folders in whose subfolders the user's sources may be */
    GHashTable *names;  /* a name or full name, less leading underscores, to a GSList of Symbols */
    GSList *links;      /* all of those lists' nodes */
    Tenancy *tenancies; /* by address; NULL while there are no segments */
};

const char *symbols_intern(Symbols *symbols, const char *text);
bool symbols_add(Symbols *symbols, Symbol symbol, GError **error);
Segment *symbols_add_segment(Symbols *symbols, const char *name, uint32_t start, uint32_t size,
                             GError **error);

/* Returns its index in Symbols.files. */
uint32_t sources_add(Symbols *symbols, SourceFile file);

/* The first byte that a line of a source gave. */
bool sources_find_line(const Symbols *symbols, const char *name, uint64_t line, Place *place,
                       GError **error);

/* The file that is being read. */
Origin *symbols_origin(const Symbols *symbols);
const Outline *symbols_outline(Symbols *symbols, const Image *image);

/* Says why the file is not for this program, unless there is a reason already. */
void origin_condemn(Origin *origin, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* In files that do not tell labels from constants, capitals are the only hint. */
bool symbol_is_shouted(const char *name);

/* Part of symbols_index(). */
void overlays_index(Symbols *symbols);

/* In order of address, the Symbols whose name or full name is `name` but for leading underscores.
 */
const GSList *symbols_named(const Symbols *symbols, const char *name);

/* Whether segments share the address, and bytes can tell them apart. */
bool overlays_contest(const Symbols *symbols, uint16_t address);

/* The segment meant by an address and an overlay, or NULL. */
const Segment *overlays_segment(const Symbols *symbols, uint16_t address, Overlay overlay);

/* The readers. Their messages start with the line number, if there is one. */
bool debug_file_parse(Symbols *symbols, GBytes *text, const Image *image, GError **error);
bool label_file_parse(Symbols *symbols, char *text, GError **error);
bool map_file_parse(Symbols *symbols, char *text, GError **error);
bool vasm_listing_parse(Symbols *symbols, char *text, const Image *image, GError **error);
bool elf_file_parse(Symbols *symbols, const uint8_t *data, size_t size, GError **error);

#endif
