/* Reads Intel HEX and S-records, and checks every length, sum and count that they carry. */
#include "sim/image/hex_records.h"

#include <string.h>

enum { LONGEST_RECORD = 255 + 5, END_OF_FILE_MARK = 0x1A };

typedef struct {
    uint8_t bytes[LONGEST_RECORD];
    size_t size;
    uint8_t sum;
} HexRecord;

typedef struct {
    HexRecords *records;
    uint32_t base;       /* of Intel's addresses */
    uint32_t data_count; /* of S-records */
    bool is_intel, has_ended;
} HexReader;

bool hex_records_recognise(const char *text) {
    g_autofree char *start = g_strndup(text, 2 * KIB);
    return g_regex_match_simple("^\\s*(:|S[0-3])[0-9A-F]{8}", start,
                                G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool decode(const char *digits, HexRecord *record, GError **error) {
    *record = (HexRecord){0};
    for (const char *at = digits; *at; at += 2) {
        int high = g_ascii_xdigit_value(at[0]), low = g_ascii_xdigit_value(at[1]);
        if (high < 0 || low < 0)
            return fail(error, "expected pairs of hexadecimal digits");
        if (record->size == LONGEST_RECORD)
            return fail(error, "is longer than any record can be");
        record->bytes[record->size] = (uint8_t)(high << 4 | low);
        record->sum += record->bytes[record->size++];
    }
    return true;
}

static bool check_record(const HexRecord *record, size_t overhead, uint8_t sum, GError **error) {
    if (record->size != record->bytes[0] + overhead)
        return fail(error, "is not as long as it says, so it is cut short or damaged");
    return record->sum == sum || fail(error, "its checksum is wrong");
}

static uint32_t big_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static bool store(HexRecords *records, uint64_t address, const uint8_t *data, size_t size,
                  GError **error) {
    for (size_t i = 0; i < size; i++, address++) {
        if (address >= MEMORY_SIZE)
            return fail(error, "has data for $%" G_GINT64_MODIFIER "X, which is past $FFFF",
                        address);
        if (records->is_filled[address] && records->memory[address] != data[i])
            return fail(error, "gives $%04X another value than an earlier line did",
                        (unsigned)address);
        records->memory[address] = data[i];
        records->is_filled[address] = true;
    }
    return true;
}

/* `:` length, address, type, data, checksum */
static bool parse_intel(HexReader *reader, const char *line, GError **error) {
    enum { DATA, END, SEGMENT_BASE, SEGMENT_START, LINEAR_BASE, LINEAR_START, OVERHEAD = 5 };
    HexRecord record;
    if (!decode(line + 1, &record, error) || !check_record(&record, OVERHEAD, 0, error))
        return false;
    const uint8_t *data = record.bytes + 4, size = record.bytes[0], type = record.bytes[3];
    uint32_t address = big_endian(record.bytes + 1, 2);
    if (type == DATA)
        return store(reader->records, (uint64_t)reader->base + address, data, size, error);
    if (type == END) {
        reader->has_ended = true;
        reader->records->start = address ? address : reader->records->start;
    } else if ((type == SEGMENT_BASE || type == LINEAR_BASE) && size == 2) {
        reader->base = big_endian(data, 2) << (type == SEGMENT_BASE ? 4 : 16);
    } else if (type == SEGMENT_START && size == 4) {
        reader->records->start = big_endian(data, 2) * 16 + big_endian(data + 2, 2);
    } else if (type == LINEAR_START && size == 4) {
        reader->records->start = big_endian(data, 4);
    } else {
        return fail(error, "no record has type %u and %u bytes", type, size);
    }
    return true;
}

/* `S`, type, length, address, data, checksum. Tools with no start to give write 0. */
static bool parse_motorola(HexReader *reader, const char *line, GError **error) {
    static const uint8_t address_sizes[] = {2, 2, 3, 4, 0, 2, 3, 4, 3, 2};
    int type = g_ascii_digit_value(line[1]);
    size_t width = type < 0 ? 0 : address_sizes[type];
    HexRecord record;
    if (width == 0)
        return fail(error, "is no known kind of S-record");
    if (!decode(line + 2, &record, error) || !check_record(&record, 1, UINT8_MAX, error))
        return false;
    if (record.size < width + 2)
        return fail(error, "is too short to hold an address");
    uint32_t address = big_endian(record.bytes + 1, width);
    if (type >= 1 && type <= 3) {
        reader->data_count++;
        return store(reader->records, address, record.bytes + 1 + width, record.size - width - 2,
                     error);
    }
    if ((type == 5 || type == 6) && address != reader->data_count)
        return fail(error, "counts %u data records, and there are %u", address, reader->data_count);
    if (type >= 7) {
        reader->data_count = 0;
        reader->records->start = address ? address : reader->records->start;
    }
    return true;
}

/* Files that were joined have more records after an end. */
static bool parse_record(HexReader *reader, const char *line, GError **error) {
    if (line[0] == ':') {
        reader->base = reader->has_ended ? 0 : reader->base;
        reader->is_intel = true;
        reader->has_ended = false;
        return parse_intel(reader, line, error);
    }
    if (g_ascii_toupper(line[0]) == 'S')
        return parse_motorola(reader, line, error);
    return fail(error, "is neither an Intel HEX record nor an S-record");
}

bool hex_records_parse(HexRecords *records, char *text, GError **error) {
    HexReader reader = {.records = records};
    records->start = MEMORY_SIZE;
    *strchrnul(text, END_OF_FILE_MARK) = '\0';
    unsigned number = 0;
    for (char *line = NULL; (line = text_next_line(&text));) {
        number++;
        line[strcspn(line, ";#/")] = '\0';
        if (g_strchomp(line)[0] && !parse_record(&reader, line, error)) {
            g_prefix_error(error, "line %u: ", number);
            return false;
        }
    }
    return !reader.is_intel || reader.has_ended ||
           fail(error, "is truncated: it lacks Intel HEX's end record, :00000001FF");
}
