/* One entry of a profile's `assets`, checked. */
#ifndef QPROF_ASSETS_ENTRY_H
#define QPROF_ASSETS_ENTRY_H

#include "cmd/options/options.h"

enum { MOST_ASSETS = 4095, RAM_START = 0x0200, RAM_END = 0xFC00 };
enum { MAIN_END = 0xC038 /* where cc65 puts the screens */, DEEPEST_PIXEL = 4 };

typedef enum { ASSET_DATA, ASSET_SPRITE, ASSET_PALETTE, ASSET_OVERLAY } AssetKind;
typedef enum { COMPRESS_IF_SMALLER, COMPRESS_NEVER, COMPRESS_ALWAYS } Compression;

typedef struct {
    AssetKind kind;
    char *source; /* the file, or an overlay's segment */
    char *name;   /* in capitals, for the constants */
    Compression compression;
    unsigned address;       /* 0 for the heap, or for the area that overlays share */
    unsigned overlay_limit; /* the bytes that `qprof pack` keeps for an overlay */

    /* Sprites */
    unsigned bits;
    bool literal;
    char *palette;                    /* the name of one, in capitals; or NULL */
    unsigned tile_width, tile_height; /* 0 unless it is a sheet */
    unsigned split;                   /* frames in each asset; 0 for all in one */
} AssetEntry;

/* Reads an entry's JSON text. Call asset_entry_deinit() whatever the result. */
bool asset_entry_parse(AssetEntry *entry, const char *json, GError **error);
void asset_entry_deinit(AssetEntry *entry);

/* Adds the paths of the files that the entries name. */
void asset_entries_list_files(const Values *entries, GPtrArray *files);

#endif
