/* The records of an ld65 debug file, as they stand in it. */
#ifndef QPROF_DEBUG_RECORDS_H
#define QPROF_DEBUG_RECORDS_H

#include "sim/error.h"

#include <stdint.h>

#define ABSENT UINT32_MAX

/* The words that `type` may be, as numbers. */
enum {
    TAG_READ_ONLY = 'r' << 8 | 'o',
    TAG_LABEL = 'l' << 16 | 'a' << 8 | 'b',
    TAG_EQUATE = 'e' << 16 | 'q' << 8 | 'u',
};

enum { LINE_TYPE_C = 1, LINE_TYPE_MACRO = 2 };

/* In the file, numbers joined by `+`. Read them with debug_list_at(). */
typedef struct {
    uint32_t first, count;
} IdList;

/* Strings and lists are empty if absent. */
typedef struct {
    const char *name;
    IdList mod;
    uint32_t size, mtime;
} FileRecord;

typedef struct {
    const char *name;
    uint32_t file, lib;
} ModuleRecord;

typedef struct {
    const char *name, *oname;
    uint32_t type, start, size, ooffs;
} SegmentRecord;

typedef struct {
    uint32_t seg, start, size, type; /* only data has a type */
} SpanRecord;

/* Only lines that have spans or are C are kept, so these alone are not listed by id. */
typedef struct {
    IdList span;
    uint32_t file, line, type;
} LineRecord;

typedef struct {
    const char *name;
    uint32_t parent, sym, size, mod;
} ScopeRecord;

typedef struct {
    const char *name;
    uint32_t type, val, seg, scope, parent, exp;
} SymbolRecord;

typedef enum {
    RECORD_LINE,
    RECORD_SPAN,
    RECORD_SYMBOL,
    RECORD_SCOPE,
    RECORD_FILE,
    RECORD_MODULE,
    RECORD_SEGMENT,
    RECORD_KINDS,
} DebugRecordKind;

typedef struct {
    void *data;
    size_t size; /* of one */
    uint32_t count, capacity;
} RecordList;

typedef struct {
    RecordList of[RECORD_KINDS]; /* by id */
    RecordList ids;              /* of every IdList */
    GStringChunk *strings;
} DebugRecords;

/* `text` is from text_view(). Call debug_records_deinit() whatever the result. */
bool debug_records_parse(DebugRecords *records, GBytes *text, GError **error);
void debug_records_deinit(DebugRecords *records);

/* NULL if there is no such id. */
static inline const void *debug_record(const DebugRecords *records, DebugRecordKind kind,
                                       uint32_t id) {
    const RecordList *list = &records->of[kind];
    return id < list->count ? (const char *)list->data + id * list->size : NULL;
}

static inline uint32_t debug_list_at(const DebugRecords *records, IdList list, uint32_t index) {
    return ((const uint32_t *)records->ids.data)[list.first + index];
}

#endif
