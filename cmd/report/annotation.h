/* The code that ran, with its costs: as source where that can be read, else as disassembly. */
#ifndef QPROF_ANNOTATION_H
#define QPROF_ANNOTATION_H

#include "sim/analysis/report.h"

typedef enum {
    ROW_CODE,  /* a source line or an instruction */
    ROW_LABEL, /* in disassembly */
    ROW_GAP,   /* stands for code that never ran */
} RowKind;

typedef struct {
    RowKind kind;
    unsigned position;    /* a line number in source, an address in disassembly */
    char *text;           /* printable */
    AddressCost cost;     /* of a source line: summed, with the count of its busiest instruction */
    uint64_t total_ticks; /* busy, with its calls and Suzy */
} Row;

/* An instruction that is charged to a section. */
typedef struct {
    unsigned code;     /* index into Report.code */
    unsigned position; /* of its row */
} Member;

typedef struct {
    char *title; /* printable */
    bool is_source;
    uint64_t cycles;
    GArray *rows;
    GArray *members; /* Member */
} Section;

/* The Sections, dearest first: one for each source file, and for the rest one for each overlay.
 * `remark` starts empty, and gets a printable sentence if some of the user's sources are missing.
 */
GPtrArray *annotation_build(const Report *report, GString *remark);

#endif
