/* Files that are often taken for programs that qprof can run, and what to say about each. */
#ifndef QPROF_FOREIGN_H
#define QPROF_FOREIGN_H

#include <glib.h>
#include <stdbool.h>

/* What the file is and what to do about it, as a clause; or NULL. If the user has `vouched` for it
 * by giving an address, only an unmistakable mark counts. */
const char *foreign_advice(GBytes *file, const char *name, bool vouched);

/* In any letter case. `extensions` have their dots, and spaces between them. */
bool name_ends_in(const char *name, const char *extensions);

#endif
