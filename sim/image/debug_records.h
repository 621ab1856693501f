/* The records of an ld65 debug file, as they stand in it. */
#ifndef QPROF_DEBUG_RECORDS_H
#define QPROF_DEBUG_RECORDS_H

#include "sim/error.h"

#include <stdint.h>

#define ABSENT UINT32_MAX

/* Strings point into the text, and are empty if absent. Lists are numbers joined by `+`. */
typedef struct {
    const char *name, *mod;
    uint32_t size;
} FileRecord;

typedef struct {
    const char *name;
    uint32_t file, lib;
} ModuleRecord;

typedef struct {
    const char *name, *type, *oname;
    uint32_t start, size, ooffs;
} SegmentRecord;

typedef struct {
    uint32_t seg, start, size, type; /* only data has a type */
} SpanRecord;

typedef struct {
    const char *span;
    uint32_t file, line, type;
} LineRecord;

typedef struct {
    const char *name;
    uint32_t parent, sym, size, mod;
} ScopeRecord;

typedef struct {
    const char *name, *type;
    uint32_t val, seg, scope, parent, exp;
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
} RecordKind;

typedef struct {
    GArray *of[RECORD_KINDS]; /* by id */
} DebugRecords;

/* Cuts `text` up in place. Call debug_records_deinit() whatever the result. */
bool debug_records_parse(DebugRecords *records, char *text, GError **error);
void debug_records_deinit(DebugRecords *records);

/* NULL if there is no such id. */
const void *debug_record(const DebugRecords *records, RecordKind kind, uint32_t id);

/* Takes the next id from a list; false at its end. */
bool debug_list_next(const char **list, uint32_t *id);

#endif
