/* Carries the page crossings of each instruction over to the switches and the tasks. */
#include "cmd/program/crossings.h"

#include "cmd/report/figures.h"

#include <zlib.h>

static void describe_switch_code(Report *report, const GPtrArray *functions) {
    unsigned long checksum = 0;
    unsigned crossings = 0;
    for (unsigned i = 0; i < report->code->len; i++) {
        const CodeCost *code = &g_array_index(report->code, CodeCost, i);
        if (!code->cost.count || code->function >= functions->len ||
            figure_or_zero(functions->pdata[code->function], "switch_cycles") == 0)
            continue;
        checksum = crc32(checksum, code->bytes, 1);
        crossings += code->cost.crossings > 0;
    }
    cJSON *object =
        cJSON_AddObjectToObject(cJSON_GetObjectItem(report->figures, "switches"), "code");
    figure_add(object, "checksum", (double)checksum);
    figure_add(object, "crossings", crossings);
}

/* A function's crossings are shared out as its cycles are. */
static void share_among_tasks(Report *report, const GPtrArray *functions) {
    g_autoptr(GPtrArray) tasks = figure_entries(report->figures, "tasks");
    g_autofree double *by_function = g_new0(double, functions->len);
    g_autofree double *by_task = g_new0(double, tasks->len);
    for (unsigned i = 0; i < report->code->len; i++) {
        const CodeCost *code = &g_array_index(report->code, CodeCost, i);
        if (code->function < functions->len)
            by_function[code->function] += (double)code->cost.crossings;
    }
    for (unsigned i = 0; i < functions->len; i++)
        by_function[i] /= fmax(figure_number(functions->pdata[i], "self_cycles"), 1);
    for (unsigned i = 0; i < report->calls->len; i++) {
        const CallNode *call = &g_array_index(report->calls, CallNode, i);
        by_task[call->task] += fmin(by_function[call->function], 1) * (double)call->self.cycles;
    }
    for (unsigned i = 0; i < tasks->len; i++)
        figure_add(tasks->pdata[i], "crossing_share",
                   round(1e5 * by_task[i] / fmax(figure_number(tasks->pdata[i], "cycles"), 1)) /
                       1e5);
}

void crossings_add(Report *report) {
    g_autoptr(GPtrArray) functions = figure_entries(report->figures, "functions");
    describe_switch_code(report, functions);
    share_among_tasks(report, functions);
}
