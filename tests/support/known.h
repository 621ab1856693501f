/* Profiles the small programs in tests/analysis/programs, whose costs are counted by hand. Every
 * report is checked to balance. */
#ifndef QPROF_TESTS_KNOWN_H
#define QPROF_TESTS_KNOWN_H

#include "tests/support/command.h"

/* Runs NAME.s from $0200 on a bare 65C02, with further options. */
#define known_bare(box, ...) known_run(box, "65c02", (const char *const[]){__VA_ARGS__, NULL})

/* Runs NAME.s, which starts with `lynx_start`, as a BS93 program. */
#define known_lynx(box, ...) known_run(box, "lynx2", (const char *const[]){__VA_ARGS__, NULL})

/* `arguments` holds the name, then any -DNAME=VALUE for the assembler, then qprof's options. */
const cJSON *known_run(Sandbox *box, const char *machine, const char *const *arguments);

/* Writes a profile with these members, and returns its path. */
const char *known_profile(Sandbox *box, const char *members);

void assert_books_balance(const cJSON *report);

#define assert_figure(report, path, value) assert_int_equal(json_number(report, path), value)

/* The stats at `path` has these. */
void assert_stats(const cJSON *report, const char *path, double count, double min, double max);

/* How many entries of a list have `kind`; all of them for NULL. */
int count_of_kind(const cJSON *report, const char *list, const char *kind);

#endif
