/* Standard error: messages, the simulated program's output and the progress line. Whatever comes
 * from a user's file is shown as text, never obeyed by the terminal. */
#ifndef QPROF_CONSOLE_H
#define QPROF_CONSOLE_H

#include "sim/log.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    bool is_terminal, shows_progress, in_line, after_return;
    gint64 next_progress; /* monotonic time */
    char partial[4];      /* an unfinished UTF-8 sequence */
    size_t partial_size;
} Console;

Console console_start(void);

/* Ends any open line and erases the progress line. */
void console_finish(Console *console);

/* These two fit Observers, with a Console for their context. Progress appears on a terminal after a
 * second; it returns false after Ctrl-C. */
void console_print(void *console, const char *text, size_t size);
bool console_progress(void *console, double share, Time now);

/* Prints `qprof: `, the message and a line end. */
void console_message(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints whole lines as they are, such as a tool's warnings. */
void console_lines(const char *text);

/* Follows the terminal, NO_COLOR and TERM. */
bool console_has_colour(FILE *stream);

#endif
