#include "sim/image/image.h"

#include <string.h>

enum {
    BS93_HEADER_SIZE = 10,
    SIM65_HEADER_SIZE = 12,
    PAGES_PER_BANK = 256,
    BOOT_BLOCK_SIZE = 51,
    MOST_BOOT_BLOCKS = 5,
    BLANKED_LOADER_SIZE = 410,
    RESET_VECTOR = 0xFFFC,
};

static uint16_t little(const uint8_t *bytes) { return (uint16_t)(bytes[0] | bytes[1] << 8); }
static uint16_t big(const uint8_t *bytes) { return (uint16_t)(bytes[0] << 8 | bytes[1]); }

static bool has_mark(const Image *image, size_t offset, const char *mark) {
    size_t length = strlen(mark);
    return image->body_size >= offset + length && memcmp(image->body + offset, mark, length) == 0;
}

/* Returns the header and leaves the rest as the body. */
static const uint8_t *take_header(Image *image, size_t size, const char *format, GError **error) {
    const uint8_t *header = image->body;
    if (image->body_size <= size) {
        fail(error, "is truncated: %zu bytes are too few for a %zu-byte %s header and a program",
             image->body_size, size, format);
        return NULL;
    }
    image->body += size;
    image->body_size -= size;
    return header;
}

/* Some tools count padding that they never write, so a declared length may run a little over. */
static bool falls_short(size_t present, size_t declared, size_t slack) {
    return present < declared && declared - present > MIN(slack, declared / 2);
}

static void set_only_part(Image *image, const uint8_t *bytes, size_t size) {
    ImagePart part = {image->load, (uint32_t)MIN(size, (size_t)MEMORY_SIZE - image->load), bytes};
    image->parts = g_memdup2(&part, sizeof part);
    image->part_count = 1;
}

static bool load_body(Image *image, GError **error) {
    set_only_part(image, image->body, image->body_size);
    return image->load + image->body_size <= MEMORY_SIZE ||
           fail(error, "%zu bytes loaded at $%04X do not fit in 64 KiB", image->body_size,
                image->load);
}

/* The size of the encrypted frame that opens a cart; 0 if there is none. */
static size_t boot_frame_size(const Image *image) {
    size_t blocks = 256U - image->body[0];
    return blocks <= MOST_BOOT_BLOCKS ? 1 + blocks * BOOT_BLOCK_SIZE : 0;
}

static bool loader_is_blanked(const Image *image) {
    size_t zeros = 0;
    while (zeros < image->body_size && image->body[zeros] == 0)
        zeros++;
    return zeros >= BLANKED_LOADER_SIZE && zeros < image->body_size;
}

/* A cart's header says nothing of its real length, but the directory that cc65 writes does. */
static bool read_directory(Image *image, GError **error) {
    enum { DIRECTORY = 0xCB, ENTRY_SIZE = 8, EXECUTABLE = 0x88, SLACK = 256 };
    if (image->body_size < DIRECTORY + ENTRY_SIZE)
        return true;
    const uint8_t *entry = image->body + DIRECTORY;
    size_t start = little(entry + 1), length = little(entry + 6);
    bool is_directory = entry[0] == 0 && entry[3] == EXECUTABLE && start > DIRECTORY &&
                        start < image->page_size[0] && (start - DIRECTORY) % ENTRY_SIZE == 0;
    size_t present = image->body_size - MIN(start, image->body_size);
    if (is_directory && present > 0) {
        image->load = image->entry = little(entry + 4);
        set_only_part(image, image->body + start, MIN(length, present));
        image->has_linkers_length = start == DIRECTORY + ENTRY_SIZE && length <= present;
    }
    return !is_directory || !falls_short(present, length, SLACK) ||
           fail(error, "is truncated: its directory lists a program of %zu bytes, and %zu remain",
                length, present);
}

static bool check_cart(Image *image, GError **error) {
    size_t frame = boot_frame_size(image);
    if (frame == 0 && !loader_is_blanked(image))
        return fail(error, "has no boot loader: a cart starts with $FB to $FF, not $%02X",
                    image->body[0]);
    if (image->body_size < frame)
        return fail(error, "is truncated: its boot loader takes %zu bytes, and %zu remain", frame,
                    image->body_size);
    return read_directory(image, error);
}

static bool is_page_size(uint16_t size) {
    return size == 256 || size == 512 || size == 1024 || size == 2048;
}

static bool parse_lnx(Image *image, GError **error) {
    const uint8_t *header = take_header(image, LNX_HEADER_SIZE, "LNX", error);
    if (!header)
        return false;
    image->kind = IMAGE_CART;
    for (int bank = 0; bank < 2; bank++) {
        uint16_t size = image->page_size[bank] = little(header + 4 + 2 * bank);
        if (!is_page_size(size) && (bank == 0 || size != 0))
            return fail(
                error, "its LNX header gives bank %d pages of %u bytes, not 256, 512, 1024 or 2048",
                bank, size);
    }
    image->rotation = header[58] <= 2 ? header[58] : 0;
    image->audin_banks = header[59] & 1;
    image->eeprom = header[LNX_EEPROM_OFFSET];
    return check_cart(image, error);
}

/* A full bank shows its page size. A short one has the size that cc65 and BLL use. */
static uint16_t page_size_for(size_t cart_size) {
    enum { USUAL = 1024, LARGEST = 2048, OVERHANG = 4096 };
    if (cart_size == 256 * PAGES_PER_BANK || cart_size == 512 * PAGES_PER_BANK)
        return (uint16_t)(cart_size / PAGES_PER_BANK);
    return cart_size < USUAL * PAGES_PER_BANK + OVERHANG ? USUAL : LARGEST;
}

static bool parse_lyx(Image *image, const ImageHints *hints, GError **error) {
    if (boot_frame_size(image) == 0 && !loader_is_blanked(image))
        return fail(error, "is not a Lynx cart, a BS93 file or a sim65 program; "
                           "for a raw binary give --machine, --load and --entry");
    if (hints->page_size && !is_page_size(hints->page_size))
        return fail(error, "a cart's page size is 256, 512, 1024 or 2048");
    image->kind = IMAGE_CART;
    image->page_size[0] = hints->page_size ? hints->page_size : page_size_for(image->body_size);
    return check_cart(image, error);
}

static bool parse_bs93(Image *image, GError **error) {
    enum { SLACK = 64 };
    const uint8_t *header = take_header(image, BS93_HEADER_SIZE, "BS93", error);
    if (!header)
        return false;
    size_t declared = big(header + 4), present = image->body_size + BS93_HEADER_SIZE;
    if (falls_short(present, declared, SLACK))
        return fail(error, "is truncated: its BS93 header declares %zu bytes, and it has %zu",
                    declared, present);
    if (declared > BS93_HEADER_SIZE)
        image->body_size = MIN(present, declared) - BS93_HEADER_SIZE;
    image->kind = IMAGE_BS93;
    image->has_linkers_length = declared == present;
    image->load = image->entry = big(header + 2);
    return load_body(image, error);
}

static bool parse_sim65(Image *image, GError **error) {
    const uint8_t *header = take_header(image, SIM65_HEADER_SIZE, "sim65", error);
    if (!header)
        return false;
    if (header[5] != 2)
        return fail(error,
                    "its sim65 header has version %u, not 2; link it with cc65 2.19 or later",
                    header[5]);
    if (header[6] > 2)
        return fail(error, "its sim65 header names an unknown CPU, number %u", header[6]);
    image->kind = IMAGE_SIM65;
    image->has_linkers_length = true;
    image->model = header[6] == 1 ? CPU_65C02 : CPU_6502;
    image->c_stack_pointer = header[7];
    image->load = little(header + 8);
    image->entry = little(header + 10);
    return load_body(image, error);
}

static bool parse_raw(Image *image, const ImageHints *hints, GError **error) {
    bool is_placed = hints->has_load || hints->load_is_linkers;
    if (!is_placed && image->body_size != MEMORY_SIZE)
        return fail(error, "has no header, so give the address to load it at with --load");
    image->kind = IMAGE_RAW;
    image->load = image->entry = is_placed ? hints->load : 0;
    if (image->load <= RESET_VECTOR && image->load + image->body_size >= RESET_VECTOR + 2)
        image->entry = little(image->body + (RESET_VECTOR - image->load));
    return load_body(image, error);
}

/* Says what to do with files that are often taken for programs. */
static bool check_not_foreign(const Image *image, GError **error) {
    static const struct {
        const char *mark, *advice;
    } foreign[] = {
        {"Uzna", "is a ca65 object file; link it first: qprof build FILE -o game.lnx"},
        {"naUz", "is a cc65 library; name it after the sources that use it"},
        {"\177ELF", "is an ELF file; name the program, and give this file to --symbols"},
        {"PK\3\4", "is a zip archive; unpack it first"},
        {"7z\xBC\xAF", "is a 7-Zip archive; unpack it first"},
        {"\x1F\x8B\x08", "is compressed with gzip; unpack it first"},
        {"\x89PNG", "is a picture, not a program"},
        {"\xFF\xD8\xFF", "is a picture, not a program"},
        {"LNX2", "has an LNX2 header; convert it to an ordinary LNX file"},
        {"NES\x1A", "is a NES cart, not a Lynx one"},
        {"version\tmajor", "is a debug file; name the program, and give this file to --symbols"},
        {"version https://git-lfs", "is a Git LFS pointer; fetch the file with git lfs pull"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
        if (has_mark(image, 0, foreign[i].mark))
            return fail(error, "%s", foreign[i].advice);
    return true;
}

static bool parse_format(Image *image, const ImageHints *hints, GError **error) {
    if (image->body_size == 0)
        return fail(error, "is empty");
    if (has_mark(image, 0, "LYNX"))
        return parse_lnx(image, error);
    if (has_mark(image, 6, "BS93"))
        return parse_bs93(image, error);
    if (has_mark(image, 0, "sim65"))
        return parse_sim65(image, error);
    if (!check_not_foreign(image, error))
        return false;
    if (hints->bare || hints->has_load || hints->has_entry)
        return parse_raw(image, hints, error);
    return parse_lyx(image, hints, error);
}

static bool apply_hints(Image *image, const ImageHints *hints, GError **error) {
    if (image->kind == IMAGE_CART && (hints->has_load || hints->has_entry))
        return fail(error, "is a cart, which loads itself; leave out --load and --entry");
    if (hints->has_load && hints->load != image->load)
        return fail(error, "its header loads it at $%04X; leave out --load", image->load);
    if (hints->has_entry)
        image->entry = hints->entry;
    return true;
}

bool image_parse(Image *image, GBytes *file, const char *name, const ImageHints *hints,
                 GError **error) {
    static const ImageHints no_hints = {0};
    hints = hints ? hints : &no_hints;
    *image = (Image){0};
    image->body = g_bytes_get_data(file, &image->body_size);
    if (!parse_format(image, hints, error) || !apply_hints(image, hints, error)) {
        g_prefix_error(error, "%s: ", name);
        image_deinit(image);
        return false;
    }
    image->file = g_bytes_ref(file);
    return true;
}

bool image_read(Image *image, const char *path, const ImageHints *hints, GError **error) {
    *image = (Image){0};
    g_autoptr(GBytes) file = file_read(path, IMAGE_LIMIT, error);
    return file && image_parse(image, file, path, hints, error);
}

void image_place(const Image *image, uint8_t *memory) {
    for (size_t i = 0; i < image->part_count; i++)
        memcpy(memory + image->parts[i].address, image->parts[i].bytes, image->parts[i].size);
}

void image_deinit(Image *image) {
    g_free(image->parts);
    g_clear_pointer(&image->file, g_bytes_unref);
    *image = (Image){0};
}
