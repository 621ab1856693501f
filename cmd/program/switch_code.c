/* Sums up the instructions that ran in the functions that had a part in a switch. */
#include "cmd/program/switch_code.h"

#include "cmd/report/figures.h"

#include <zlib.h>

void switch_code_add(Report *report) {
    g_autoptr(GPtrArray) functions = figure_entries(report->figures, "functions");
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
