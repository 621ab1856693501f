/* Hands the stints over in batches, since there are two for each call. */
#include "sim/analysis/books/stints.h"

void stints_start(Stints *stints, const Window *window) {
    stints->window = window;
    for (size_t i = 0; i < window->timeline_count; i++)
        if (window->timelines[i].stints)
            stints->next = stints->batch;
}

G_GNUC_NO_INLINE void stints_flush(Stints *stints) {
    if (!stints->next)
        return;
    WINDOW_TELL(stints->window, stints, stints->batch, (size_t)(stints->next - stints->batch));
    stints->next = stints->batch;
}
