/* The cells that all the tables of a summary are made of. */
#include "cmd/report/summary.h"

void summary_share(const Summary *summary, double ticks) {
    page_cell(summary->page, say_share(ticks / summary->run_ticks).text);
    page_bar(summary->page, ticks / summary->run_ticks);
}

void summary_count(const Summary *summary, double count) {
    page_cell(summary->page, isnan(count) ? "" : say_count(count).text);
}
