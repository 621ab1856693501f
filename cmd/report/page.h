/* Lays out notes and tables, for a terminal or as Markdown. Whatever it is given stays text. */
#ifndef QPROF_PAGE_H
#define QPROF_PAGE_H

#include <glib.h>
#include <stdio.h>

typedef enum { PAGE_PLAIN, PAGE_COLOUR, PAGE_MARKDOWN } PageStyle;
typedef enum { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_WARNING, TONE_BAD } Tone;

typedef struct Page Page;

Page *page_new(FILE *out, PageStyle style);

/* Writes the table that is still open. */
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

void page_title(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A paragraph with a short label in the margin. */
void page_note(Page *page, Tone tone, const char *label, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A command line to copy, never wrapped. */
void page_command(Page *page, const char *command);

/* Ends the open table or run of notes; what follows is set apart. */
void page_break(Page *page);

/* Adds a column, opening a table if need be. Cells then fill it row by row. A column whose cells
 * are all empty is left out. */
void page_column(Page *page, const char *heading, gboolean numeric);

/* The same for several: headings between bars, numeric ones after `>`, as in "Task|>Runs". */
void page_columns(Page *page, const char *headings);

void page_cell(Page *page, const char *text);
void page_toned_cell(Page *page, Tone tone, const char *text);

/* A cell with a bar, full at a share of 1. */
void page_bar(Page *page, double share);

#endif
