/* The cells that all the tables of a summary are made of. */
#include "cmd/report/summary.h"

void summary_share(const Summary *summary, double ticks) {
    page_cell(summary->page, say_share(ticks / summary->run_ticks).text);
    page_bar(summary->page, ticks / summary->run_ticks);
}

void summary_count(const Summary *summary, double count) {
    page_cell(summary->page, isnan(count) ? "" : say_count(count).text);
}

bool summary_has_room(const Summary *summary, unsigned row, double ticks) {
    enum { LEADING_ROWS = 3 };
    double least_share = row < LEADING_ROWS ? 0.002 : 0.02;
    return row <= summary->rows / 2 && ticks >= least_share * summary->run_ticks;
}
