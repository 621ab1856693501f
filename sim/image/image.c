/* Tells a program's format, and reads its header. */
#include "sim/image/image.h"

#include "sim/image/foreign.h"
#include "sim/image/hex_records.h"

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
    image->header_size += size;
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

/* Both kinds of header end alike. */
static void read_accessories(Image *image, const uint8_t *header) {
    image->rotation = header[58] <= 2 ? header[58] : 0;
    image->eeprom = header[LNX_EEPROM_OFFSET];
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
    image->audin_banks = header[59] & 1;
    read_accessories(image, header);
    return check_cart(image, error);
}

typedef struct {
    size_t offset, pages, page_size; /* the page size is 0 if it is absent */
} Bank;

/* In the order of an LNX2 header and its data: bank 0, the same with AUDIN high, and then bank 1.
 */
enum { BANK_COUNT = 4 };

/* Lays the banks out as an LNX file has them. One with fewer address lines repeats, and one that
 * AUDIN does not switch is there twice. */
static void unpack_banks(Image *image, const Bank *banks) {
    enum { OPEN_BUS = 0xFF };
    size_t size = (size_t)PAGES_PER_BANK * (image->page_size[0] + image->page_size[1]) *
                  (1U + image->audin_banks);
    uint8_t *all = g_malloc(size), *to = all;
    for (unsigned slot = 0; to < all + size; slot++) {
        unsigned number = slot % 2, high = slot / 2;
        const Bank *bank = &banks[2 * number + (high && banks[2 * number + 1].page_size)];
        for (size_t page = 0; page < PAGES_PER_BANK; page++) {
            for (size_t at = 0; at < image->page_size[number]; at++) {
                size_t from = bank->offset + (page & (bank->pages - 1)) * bank->page_size +
                              (at & (bank->page_size - 1));
                *to++ = bank->page_size && from < image->body_size ? image->body[from] : OPEN_BUS;
            }
        }
    }
    image->unpacked = g_bytes_new_take(all, size);
    image->body = g_bytes_get_data(image->unpacked, &image->body_size);
}

/* A byte describes each bank: two bits of kind, three for its pages and three for their size. */
static bool parse_lnx2(Image *image, GError **error) {
    enum { ABSENT_BANK = 0, ROM_BANK = 3 };
    const uint8_t *header = take_header(image, LNX_HEADER_SIZE, "LNX2", error);
    if (!header)
        return false;
    if (little(header + 8) != 1)
        return fail(error, "its LNX2 header has version %u, not 1", little(header + 8));
    Bank banks[BANK_COUNT] = {0};
    for (size_t i = 0, offset = 0; i < BANK_COUNT; i++) {
        unsigned about = header[4 + i], kind = about >> 6;
        if (kind == ABSENT_BANK)
            continue;
        if (kind != ROM_BANK)
            return fail(error,
                        "its LNX2 header puts RAM in bank %zu, and a cart's RAM is not simulated",
                        i / 2);
        banks[i] = (Bank){offset, 2U << (about >> 3 & 7), 16U << (about & 7)};
        offset += banks[i].pages * banks[i].page_size;
        image->page_size[i / 2] = (uint16_t)MAX(image->page_size[i / 2], banks[i].page_size);
        image->audin_banks |= i % 2;
    }
    if (!banks[0].page_size)
        return fail(error, "its LNX2 header has no bank 0 to start from");
    image->kind = IMAGE_CART;
    read_accessories(image, header);
    if (!check_cart(image, error))
        return false;
    unpack_banks(image, banks);
    return true;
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
        return fail(error,
                    "is not a Lynx cart, a BS93 file, a sim65 program, a .prg file, Intel HEX or "
                    "S-records; for a raw binary give --machine, --load and --entry");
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

static const uint8_t *byte_at(const Image *image, uint32_t address) {
    for (size_t i = 0; i < image->part_count; i++)
        if (address - image->parts[i].address < image->parts[i].size)
            return image->parts[i].bytes + (address - image->parts[i].address);
    return NULL;
}

/* A program starts at its reset vector, else where the file says, else at its first byte. */
static void finish_raw(Image *image, CpuModel model, uint32_t stated_entry) {
    const uint8_t *vector = byte_at(image, RESET_VECTOR);
    image->kind = IMAGE_RAW;
    image->model = model;
    image->entry = vector && byte_at(image, RESET_VECTOR + 1) ? little(vector)
                   : stated_entry < MEMORY_SIZE               ? (uint16_t)stated_entry
                                                              : image->load;
}

static bool parse_raw(Image *image, const ImageHints *hints, GError **error) {
    bool is_placed = hints->has_load || hints->load_is_linkers;
    size_t end = hints->rom_end && image->body_size != MEMORY_SIZE ? hints->rom_end : MEMORY_SIZE;
    if (!is_placed && (hints->rom_end ? image->body_size > end : image->body_size != end))
        return fail(error, "has no header, so give the address to load it at with --load");
    image->load = is_placed ? hints->load : (uint16_t)(end - image->body_size);
    if (!load_body(image, error))
        return false;
    finish_raw(image, CPU_65C02, MEMORY_SIZE);
    return true;
}

/* The address in a first line of BASIC such as `10 SYS 2061`; MEMORY_SIZE if there is none. */
static uint32_t find_sys(const uint8_t *prg, size_t size) {
    enum { FIRST_TOKEN = 6, TOKEN_SYS = 0x9E, LONGEST_LINE = 88 };
    if (size <= FIRST_TOKEN || prg[0] != 1 ||
        (uint16_t)(little(prg + 2) - little(prg)) > LONGEST_LINE)
        return MEMORY_SIZE;
    g_autofree char *line =
        g_strndup((const char *)prg + FIRST_TOKEN, MIN(size - FIRST_TOKEN, (size_t)LONGEST_LINE));
    char *at = line + strspn(line, " ");
    if ((uint8_t)*at++ != TOKEN_SYS)
        return MEMORY_SIZE;
    at += strspn(at, " (");
    at[strspn(at, "0123456789")] = '\0';
    uint64_t address = MEMORY_SIZE;
    text_to_digits(at, 10, &address);
    return (uint32_t)MIN(address, MEMORY_SIZE);
}

/* Nothing marks a PRG but its name or its BASIC. With another --load than its own, it is raw. */
static bool is_prg(const Image *image, const char *name, const ImageHints *hints) {
    if (hints->is_prg)
        return true;
    if (image->body_size < 2 || (hints->has_load && hints->load != little(image->body)))
        return false;
    return name_ends_in(name, ".prg") || find_sys(image->body, image->body_size) < MEMORY_SIZE;
}

static bool parse_prg(Image *image, GError **error) {
    uint32_t entry = find_sys(image->body, image->body_size);
    const uint8_t *header = take_header(image, 2, "PRG", error);
    if (!header)
        return false;
    image->load = little(header);
    if (!load_body(image, error))
        return false;
    finish_raw(image, CPU_6502, entry);
    return true;
}

static bool parse_hex(Image *image, char *text, GError **error) {
    g_autofree HexRecords *records = g_new0(HexRecords, 1);
    if (!hex_records_parse(records, text, error))
        return false;
    const bool *first = memchr(records->is_filled, true, MEMORY_SIZE);
    const bool *last = memrchr(records->is_filled, true, MEMORY_SIZE);
    if (!first)
        return fail(error, "has no data records");
    image->load = (uint16_t)(first - records->is_filled);
    image->unpacked = g_bytes_new(records->memory + image->load, (size_t)(last + 1 - first));
    image->body = g_bytes_get_data(image->unpacked, &image->body_size);
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(ImagePart));
    for (uint32_t at = 0; at < image->body_size; at++) {
        ImagePart part = {(uint16_t)(image->load + at), 0, image->body + at};
        for (; at < image->body_size && first[at]; at++)
            part.size++;
        if (part.size > 0)
            g_array_append_val(parts, part);
    }
    image->parts = g_array_steal(parts, &image->part_count);
    finish_raw(image, CPU_65C02, records->start);
    return true;
}

static bool parse_format(Image *image, const char *name, const ImageHints *hints, GError **error) {
    if (image->body_size == 0)
        return fail(error, "is empty");
    if (has_mark(image, 0, "LYNX"))
        return parse_lnx(image, error);
    if (has_mark(image, 0, "LNX2"))
        return parse_lnx2(image, error);
    if (has_mark(image, 6, "BS93"))
        return parse_bs93(image, error);
    if (has_mark(image, 0, "sim65"))
        return parse_sim65(image, error);
    bool is_placed = hints->has_load || hints->load_is_linkers || hints->is_prg;
    const char *advice =
        foreign_advice(image->file, name, is_placed && image->body_size <= MEMORY_SIZE);
    if (advice)
        return fail(error, "%s", advice);
    g_autofree char *text = text_decode(g_bytes_ref(image->file), name, NULL);
    if (text && hex_records_recognise(text))
        return parse_hex(image, text, error);
    if (text && name_ends_in(name, ".hex .ihex .ihx .s19 .s28 .s37 .srec .mot"))
        return fail(error, "is text, but neither Intel HEX nor S-records; make a binary of it");
    if (is_prg(image, name, hints))
        return parse_prg(image, error);
    if (hints->bare || hints->has_load || hints->has_entry)
        return parse_raw(image, hints, error);
    return parse_lyx(image, hints, error);
}

static bool apply_hints(Image *image, const ImageHints *hints, GError **error) {
    if (image->kind == IMAGE_CART && (hints->has_load || hints->has_entry))
        return fail(error, "is a cart, which loads itself; leave out --load and --entry");
    if (hints->has_load && hints->load != image->load)
        return fail(error, "says itself that it loads at $%04X; leave out --load", image->load);
    if (hints->has_entry && !hints->entry_is_named)
        image->entry = hints->entry;
    return true;
}

bool image_parse(Image *image, GBytes *file, const char *name, const ImageHints *hints,
                 GError **error) {
    static const ImageHints no_hints = {0};
    hints = hints ? hints : &no_hints;
    *image = (Image){.file = g_bytes_ref(file)};
    image->body = g_bytes_get_data(file, &image->body_size);
    if (!parse_format(image, name, hints, error) || !apply_hints(image, hints, error)) {
        g_prefix_error(error, "%s: ", name);
        image_deinit(image);
        return false;
    }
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
    g_clear_pointer(&image->unpacked, g_bytes_unref);
    g_clear_pointer(&image->file, g_bytes_unref);
    *image = (Image){0};
}
