/* Recognises archives, disk images and other machines' programs by mark, size or extension. */
#include "sim/image/foreign.h"

#include <stdint.h>
#include <string.h>

#define DISK(kind) "is " kind "; take the program out of it first"
#define ROM(machine) "is " machine ", and qprof simulates no console but the Lynx"

typedef struct {
    const char *advice;
    const char *mark;
    size_t offset;
    const char *extensions;
    size_t sizes[4];
} Foreign;

static const Foreign certain[] = {
    {"is a ca65 object file; link it first: qprof build FILE -o game.lnx", .mark = "Uzna"},
    {"is a cc65 library; name it after the sources that use it", .mark = "naUz"},
    {"is an ELF file; name the program, and give this file to --symbols", .mark = "\177ELF"},
    {"is a zip archive; unpack it first", .mark = "PK\3\4"},
    {"is a 7-Zip archive; unpack it first", .mark = "7z\xBC\xAF"},
    {"is compressed with gzip; unpack it first", .mark = "\x1F\x8B\x08"},
    {"is a picture, not a program", .mark = "\x89PNG"},
    {"is a picture, not a program", .mark = "\xFF\xD8\xFF"},
    {"is a NES cart, not a Lynx one", .mark = "NES\x1A"},
    {"is a debug file; name the program, and give this file to --symbols",
     .mark = "version\tmajor"},
    {"is a Git LFS pointer; fetch the file with git lfs pull", .mark = "version https://git-lfs"},
    {DISK("a Commodore G64 disk image"), .mark = "GCR-1541"},
    {DISK("a Commodore T64 tape image"), .mark = "C64 tape image"},
    {DISK("a Commodore T64 tape image"), .mark = "C64S tape"},
    {DISK("a Commodore TAP tape image"), .mark = "C64-TAPE-RAW"},
    {DISK("a Commodore 64 cartridge image"), .mark = "C64 CARTRIDGE"},
    {DISK("an Apple II WOZ disk image"), .mark = "\xFF\n\r\n", 4},
    {ROM("an Atari 7800 cart"), .mark = "ATARI7800", 1},
};

static const Foreign likely[] = {
    {DISK("a Commodore D64 disk image"), .extensions = ".d64",
     .sizes = {174848, 175531, 196608, 197376}},
    {DISK("a Commodore D71 disk image"), .extensions = ".d71", .sizes = {349696, 351062}},
    {DISK("a Commodore D81 disk image"), .extensions = ".d81", .sizes = {819200, 822400}},
    {DISK("an Apple II disk image"), "2IMG", .extensions = ".do .po .nib",
     .sizes = {143360, 232960}},
    {DISK("an Atari ATR disk image"), "\x96\x02", .extensions = ".atr .xfd"},
    {DISK("a BBC Micro disk image"), .extensions = ".ssd .dsd"},
    {DISK("a disk image"), .extensions = ".dsk"},
    {"is a relocatable o65 file; place it with reloc65 -x, and give --load", .mark = "o65", 2},
    {"is an Atari 8-bit program, and qprof does not simulate that computer",
     .extensions = ".xex .car"},
    {"is an Atari ST program, which is not for a 6502", .mark = "\x60\x1A"},
    {ROM("a Famicom disk image"), "FDS\x1A", .extensions = ".fds"},
    {ROM("a NES cart"), "UNIF", .extensions = ".nes"},
    {ROM("a Game Boy cart"), "\xCE\xED\x66\x66", 0x104, .extensions = ".gb .gbc"},
    {ROM("a Game Boy Advance cart"), "\x24\xFF\xAE\x51", 4, .extensions = ".gba"},
    {ROM("a Nintendo 64 cart"), "\x80\x37\x12\x40", .extensions = ".n64 .z64 .v64"},
    {ROM("a Super Nintendo cart"), .extensions = ".sfc .smc"},
    {ROM("a Mega Drive cart"), "SEGA ", 0x100, .extensions = ".gen .smd"},
    {ROM("a Master System or Game Gear cart"), "TMR SEGA", 0x7FF0, .extensions = ".sms .gg"},
    {ROM("a PC Engine cart"), .extensions = ".pce"},
    {ROM("an Atari 2600 cart"), .extensions = ".a26"},
    {ROM("an Atari 5200 cart"), .extensions = ".a52"},
    {ROM("an Atari 7800 cart"), .extensions = ".a78"},
    {ROM("an Atari Jaguar cart"), .extensions = ".j64 .jag"},
};

bool name_ends_in(const char *name, const char *extensions) {
    const char *dot = strrchr(name, '.');
    g_auto(GStrv) list = g_strsplit(extensions, " ", -1);
    for (char **each = list; dot && *each; each++)
        if (g_ascii_strcasecmp(dot, *each) == 0)
            return true;
    return false;
}

/* A Lynx cart with no header may have any size, but starts with $FB to $FF. */
static bool matches(const Foreign *kind, GBytes *file, const char *name) {
    enum { LOWEST_BOOT_BYTE = 0xFB };
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(file, &size);
    if (kind->mark && size >= kind->offset + strlen(kind->mark) &&
        memcmp(data + kind->offset, kind->mark, strlen(kind->mark)) == 0)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(kind->sizes) && size > 0; i++)
        if (kind->sizes[i] == size && data[0] < LOWEST_BOOT_BYTE)
            return true;
    return kind->extensions && name_ends_in(name, kind->extensions);
}

const char *foreign_advice(GBytes *file, const char *name, bool vouched) {
    for (size_t i = 0; i < G_N_ELEMENTS(certain); i++)
        if (matches(&certain[i], file, name))
            return certain[i].advice;
    for (size_t i = 0; i < G_N_ELEMENTS(likely) && !vouched; i++)
        if (matches(&likely[i], file, name))
            return likely[i].advice;
    return NULL;
}
