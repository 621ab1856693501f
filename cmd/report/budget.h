/* Budgets: `METRIC<=N`, checked against a report's figures. */
#ifndef QPROF_BUDGET_H
#define QPROF_BUDGET_H

#include "cmd/report/page.h"
#include "sim/analysis/report.h"
#include "sim/error.h"

#include <stdio.h>

/* In rising order of gravity. With the last two, *error says which metric, and what there is. */
typedef enum {
    BUDGETS_KEPT,
    BUDGETS_BROKEN,
    BUDGETS_UNMEASURED, /* a metric matches nothing in this run */
    BUDGETS_MISSPELT,   /* it would match nothing in any */
} BudgetVerdict;

/* Checks the syntax alone, so that a slip is caught before the run. */
bool budget_validate(const char *text, GError **error);

/* Sets `budgets` in the figures, whatever the verdict. `texts` ends in NULL, or is NULL. */
BudgetVerdict budgets_check(Report *report, const char *const *texts, GError **error);

/* Of one entry of `budgets`. */
bool budget_is_kept(const cJSON *budget);

/* What became of one entry of `budgets`, as a sentence. Free with g_free(). */
char *budget_outcome(const cJSON *budget);

/* Prints a line for each broken budget: by how much, and in which frame. */
void budgets_print_broken(const cJSON *figures, FILE *out);

/* The same as notes on a page, and how many were kept. */
void budgets_lay_out(Page *page, const cJSON *figures);

#endif
