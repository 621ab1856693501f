/* The `folded` format: `task;outer;inner CYCLES` for each calling context. */
#include "cmd/report/formats.h"

#include <inttypes.h>

/* The format has no escapes. Readers split at semicolons, and take a number after a space for a
 * count. */
static GPtrArray *frame_names(const cJSON *figures, const char *list) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (entry, figures, list) {
        char *name = quote_printable(figure_text(entry, "name"));
        g_ptr_array_add(names, g_strdelimit(g_strdelimit(name, ";", ':'), " ", '_'));
    }
    return names;
}

typedef struct {
    FILE *out;
    const CallNode *nodes;
    const GPtrArray *tasks, *functions;
} FoldedStacks;

/* A stack starts where its task does, so that each task's lines sum to its row. */
static void put_stack(const FoldedStacks *stacks, const CallNode *node) {
    if (node->parent != NO_PARENT && stacks->nodes[node->parent].task == node->task)
        put_stack(stacks, &stacks->nodes[node->parent]);
    else
        fputs(stacks->tasks->pdata[node->task], stacks->out);
    fputc(';', stacks->out);
    fputs(stacks->functions->pdata[node->function], stacks->out);
}

bool folded_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    g_autoptr(GPtrArray) tasks = frame_names(report->figures, "tasks");
    g_autoptr(GPtrArray) functions = frame_names(report->figures, "functions");
    FoldedStacks stacks = {writer->out, (const CallNode *)report->calls->data, tasks, functions};
    for (unsigned i = 0; i < report->calls->len; i++) {
        if (!stacks.nodes[i].self.cycles)
            continue;
        put_stack(&stacks, &stacks.nodes[i]);
        fprintf(writer->out, " %" PRIu64 "\n", stacks.nodes[i].self.cycles);
    }
    return true;
}
