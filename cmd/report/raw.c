/* The formats that write a part of the report as it is. */
#include "cmd/report/formats.h"

bool json_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    quote_json(writer->out, report->figures, JSON_INDENTED);
    fputc('\n', writer->out);
    return true;
}

bool ram_write(Writer *writer, const Report *report, G_GNUC_UNUSED GError **error) {
    fwrite(report->ram, 1, sizeof report->ram, writer->out);
    return true;
}
