/* The output formats. A writer is opened before the run, since some formats listen to it. */
#ifndef QPROF_WRITER_H
#define QPROF_WRITER_H

#include "sim/analysis/report.h"
#include "sim/analysis/timeline.h"
#include "sim/sound.h"

#include <stdio.h>

typedef struct {
    bool colour;            /* whether the text format may use terminal colours */
    bool by_total;          /* whether it ranks routines and lines with all that they call */
    const char *callers_of; /* a routine whose callers it lists; may be NULL */
    const char *command;    /* one that repeats the run, given a length and a start */
    bool has_frames;
} WriterOptions;

typedef struct Format Format;

typedef struct {
    const Format *format;
    FILE *out;
    WriterOptions options;
    Timeline timeline; /* add it to RunSpec.timelines if the format `listens` */
    SoundSink sound;   /* give it the machine's sound if the format `needs_sound` */
} Writer;

struct Format {
    const char *name;
    const char *patterns; /* the file names that imply it, separated by spaces; may be NULL */
    const char *summary;  /* for --help */
    bool binary;          /* not for a terminal */
    bool pictures;        /* wants MachineSetup.pictures and RunSpec.pictures */
    bool snapshots;       /* wants Report.snapshots too, which are dear */
    bool steps;           /* wants Report.steps */
    bool closeups;        /* wants Report.closeups */
    bool needs_screen;    /* impossible on a bare machine: refuse before the run */
    bool needs_sound;     /* likewise */
    bool listens;         /* wants Writer.timeline to hear the run */

    void (*open)(Writer *writer); /* sets `timeline` or `sound` */
    bool (*write)(Writer *writer, const Report *report, GError **error);
    void (*close)(Writer *writer); /* frees what `open` made */
};

/* All formats, ending in one with no name. */
extern const Format FORMATS[];

/* The error lists the formats. */
const Format *format_by_name(const char *name, GError **error);

/* By extension, in any letter case. The error says how to name a format. */
const Format *format_by_path(const char *path, GError **error);

/* The caller owns `out`, and checks it for write errors when closing it. */
Writer *writer_new(const Format *format, FILE *out, WriterOptions options);
bool writer_write(Writer *writer, const Report *report, GError **error);
void writer_free(Writer *writer);

#endif
