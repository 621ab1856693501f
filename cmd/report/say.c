/* Puts numbers, times and places into words. */
#include "cmd/report/say.h"
#include "sim/cpu/cpu.h"

#include <string.h>

static Words G_GNUC_PRINTF(1, 2) say(const char *format, ...) {
    Words words;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

Words say_decimal(double value, int decimals) {
    if (!isfinite(value))
        return say("-");
    if (fabs(value) >= 1e18)
        return say("%g", value);
    double scale = pow(10, decimals); /* printf alone would round a half to even */
    Words plain = say("%.*f", decimals, round(fabs(value) * scale) / scale), words = {{0}};
    size_t whole = strcspn(plain.text, "."), end = strlen(plain.text);
    while (end > whole && strchr("0.", plain.text[end - 1]))
        end--;
    char *out = words.text;
    if (value < 0)
        *out++ = '-';
    for (size_t i = 0; i < end; i++) {
        if (i && i < whole && (whole - i) % 3 == 0)
            *out++ = ',';
        *out++ = plain.text[i];
    }
    return words;
}

Words say_count(double value) { return say_decimal(value, 0); }

Words say_many(double count, const char *one, const char *several) {
    return say("%s %s", say_count(count).text, count == 1 ? one : several);
}

Words say_share(double share) {
    if (!isfinite(share))
        return say("-");
    if (share > 0 && share < 0.00005)
        return say("<0.01%%");
    return say("%.*f%%", share == 0 ? 0 : share < 0.00995 ? 2 : 1, 100 * share);
}

Words say_amount(double value, Unit unit) {
    if (unit == UNIT_SHARE && isfinite(value))
        return say("%s%%", say_decimal(100 * value, 4).text);
    if (unit == UNIT_COUNT || !isfinite(value))
        return say_decimal(value, 3);
    const char *plural = unit_name(unit);
    return say("%s %.*s", say_decimal(value, 3).text, (int)strlen(plural) - (value == 1), plural);
}

Words say_time(const cJSON *figures, double ticks) {
    if (!isfinite(ticks))
        return say("-");
    if (!figure_is(figures, "program.machine", "lynx1") &&
        !figure_is(figures, "program.machine", "lynx2"))
        return say_many(round(ticks), "cycle", "cycles");
    double seconds = ticks / figure_number(figures, "run.ticks_per_second");
    if (seconds < 0.0009995)
        return say("%s µs", say_decimal(seconds * 1e6, seconds < 0.0001).text);
    return seconds < 0.999995 ? say("%.2f ms", seconds * 1e3) : say("%.2f s", seconds);
}

Words say_when(const cJSON *record) {
    if (figure(record, "frame"))
        return say("frame %.0f", figure_number(record, "frame"));
    return say("cycle %s", say_count(figure_number(record, "tick")).text);
}

Words say_source(const cJSON *record) {
    if (!figure(record, "file"))
        return say("%s", "");
    g_autofree char *file = g_path_get_basename(figure_text(record, "file"));
    return say("%.50s:%.0f", file, figure_or_zero(record, "line"));
}

Words say_flags(unsigned p) {
    static const unsigned flags[] = {FLAG_N, FLAG_V, FLAG_D, FLAG_I, FLAG_Z, FLAG_C};
    Words words = {"NVDIZC"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (!(p & flags[i]))
            words.text[i] = '.';
    return words;
}

Words say_change(double before, double after) {
    return say("%s%s", after > before ? "+" : "",
               say_decimal(after - before, fabs(after - before) < 100 ? 2 : 0).text);
}

char *say_hazard(const cJSON *hazard, bool with_advice) {
    const cJSON *first = figure(hazard, "first");
    return g_strdup_printf("%s: %s (%s, first at %s in %s, %s).%s%s", figure_text(hazard, "kind"),
                           figure_text(hazard, "message"),
                           say_many(figure_number(hazard, "count"), "time", "times").text,
                           figure_text(first, "place"), figure_text(first, "task"),
                           say_when(first).text, with_advice ? " " : "",
                           with_advice ? figure_text(hazard, "advice") : "");
}
