/* A program as its file holds it. */
#ifndef QPROF_IMAGE_H
#define QPROF_IMAGE_H

#include "sim/cpu/cpu.h"
#include "sim/image/text.h"

enum { IMAGE_LIMIT = 4 * MIB, LNX_HEADER_SIZE = 64, LNX_EEPROM_OFFSET = 60 };

/* IMAGE_RAW is any program for no particular machine: a plain binary, a PRG, Intel HEX or
 * S-records.
 */
typedef enum { IMAGE_CART, IMAGE_BS93, IMAGE_SIM65, IMAGE_RAW } ImageKind;

/* A run of bytes that the file puts in memory. */
typedef struct {
    uint16_t address;
    uint32_t size;
    const uint8_t *bytes;
} ImagePart;

typedef struct {
    ImageKind kind;
    GBytes *file;        /* the whole file */
    GBytes *unpacked;    /* what it stands for, if it cannot be used as it is; else NULL */
    size_t header_size;  /* in the file */
    const uint8_t *body; /* within one of them: the cart's banks, or what goes to `load`, with zeros
                            between parts */
    size_t body_size;    /* a cart's may be less than its banks declare */
    uint16_t load, entry;

    /* In order of address, and with no overlap. A cart loads itself, so it has a part, and an
     * `entry`, only if cc65's directory lists its main program. */
    ImagePart *parts;
    size_t part_count;
    bool has_linkers_length; /* the one part is all that was linked to be loaded, and no more */

    /* Carts */
    uint16_t page_size[2]; /* of each bank; 0 if absent */
    uint8_t rotation;      /* 0 none, 1 left, 2 right */
    bool audin_banks;
    uint8_t eeprom; /* as in the LNX header */

    CpuModel model; /* the likeliest, for a program that is not for a Lynx */

    /* sim65 programs */
    uint8_t c_stack_pointer; /* its zero-page address */
} Image;

/* What the user said about a file with no header. */
typedef struct {
    bool has_load, has_entry;
    uint16_t load, entry;
    bool entry_is_named;  /* by a symbol, so `entry` is not known yet */
    bool load_is_linkers; /* `load` is where the linker put the file, for want of `has_load` */
    bool bare;            /* a bare machine was asked for, so it is no cart */
    bool is_prg;          /* it starts with its address, whatever its name */
    uint32_t rom_end;     /* if not 0, a file with no address of its own ends just before this */
    uint16_t page_size;   /* 0 to go by the file's size */
} ImageHints;

/* Recognises the format by content, and a PRG by its name too. `hints` may be NULL. On failure
 * there is nothing to free. */
bool image_read(Image *image, const char *path, const ImageHints *hints, GError **error);

/* The same for bytes already read. `name` is the file's. */
bool image_parse(Image *image, GBytes *file, const char *name, const ImageHints *hints,
                 GError **error);

/* Copies the parts to their addresses in 64 KiB of memory, and leaves the rest alone. */
void image_place(const Image *image, uint8_t *memory);

void image_deinit(Image *image);

#endif
