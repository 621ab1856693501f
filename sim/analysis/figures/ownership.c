/* Tells the program's own functions from a library's, so that a library routine's cost can be shown
 * under the code that called it. */
#include "sim/analysis/figures/figures.h"

/* Without source lines, only a routine that was recognised by its bytes is known as a library's. */
static void find_own_functions(Figures *figures) {
    const Symbols *symbols = figures->symbols;
    const GPtrArray *all = figures->session->taps->functions.all;
    bool has_lines = false;
    EACH_POINTER (const Function, function, all)
        has_lines |= function->is_users;
    EACH_POINTER (const Function, function, all)
        figures->functions[function->id].is_own =
            has_lines ? function->is_users
                      : symbols_come_from_files(symbols) ||
                            !symbols_name(symbols, function->address, function->overlay);
}

void figures_ownership(Figures *figures) {
    const GPtrArray *nodes = figures->accounts->tree.nodes;
    g_autofree bool *leads = g_new0(bool, nodes->len + 1);
    find_own_functions(figures);
    for (guint id = nodes->len; id; id--) {
        const Node *node = nodes->pdata[id - 1];
        FunctionFacts *facts = &figures->functions[node->function_id];
        if (!facts->is_own && !leads[id])
            continue;
        facts->leads_to_own = true;
        if (node->parent)
            leads[node->parent->id] = true;
    }
}

const Node *figures_owner(const Figures *figures, const Node *node) {
    while (node->parent && !figures->functions[node->function_id].is_own)
        node = node->parent;
    return node;
}
