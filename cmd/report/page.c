/* Lays out notes and tables as terminal text or Markdown. */
#include "cmd/report/page.h"

#include "cmd/report/quote.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { WIDTH = 80, MARGIN = 9, GAP = 2, BAR_WIDTH = 8, LONGEST_CELL = 120 };

/* GitHub drops a step's summary of over 1 MiB. Tables stop first, to leave room for the verdicts.
 */
enum { MARKDOWN_TABLE_BYTES = 768 * 1024, MARKDOWN_BYTES = 960 * 1024, MARKUP_BYTES = 8 };

typedef struct {
    char *text;
    Tone tone;
} TableCell;

typedef struct {
    bool numeric, used;
    int width;
} TableColumn;

struct Page {
    FILE *out;
    PageStyle style;
    bool started, apart; /* whether anything is written, and whether a blank line is owed */
    size_t bytes;        /* of Markdown, with MARKUP_BYTES around each text */
    bool is_full;
    GArray *columns;
    GArray *cells; /* the headings, then the rows */
};

static void cell_clear(void *cell) { g_free(((TableCell *)cell)->text); }

Page *page_new(FILE *out, PageStyle style) {
    Page *page = g_new(Page, 1);
    *page = (Page){.out = out,
                   .style = style,
                   .columns = g_array_new(false, false, sizeof(TableColumn)),
                   .cells = g_array_new(false, false, sizeof(TableCell))};
    g_array_set_clear_func(page->cells, cell_clear);
    return page;
}

void page_free(Page *page) {
    page_break(page);
    if (page->is_full)
        fputs("\nThe rest is in the JSON.\n", page->out);
    g_array_unref(page->columns);
    g_array_unref(page->cells);
    g_free(page);
}

static int text_width(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

static bool means_markdown(const char *text, const char *at) {
    if (*at == '_') /* not inside a word */
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (*at == ':') /* a link or an emoji */
        return at[1] && at[1] != ' ';
    if (*at == '.')
        return at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0;
    return strchr("\\`*[]<>|&~$#@", *at) != NULL;
}

/* Counts a text towards the size of a Markdown page, and says whether that is still in bounds. */
static bool fits(Page *page, const char *text, size_t limit) {
    if (page->style != PAGE_MARKDOWN)
        return true;
    size_t bytes = page->bytes + MARKUP_BYTES;
    for (const char *at = text; *at; at++)
        bytes += 1U + means_markdown(text, at);
    if (bytes <= limit)
        page->bytes = bytes;
    return bytes <= limit;
}

static bool row_fits(Page *page, const TableCell *row) {
    for (unsigned i = 0; i < page->columns->len; i++)
        if (!fits(page, row[i].text, MARKDOWN_TABLE_BYTES))
            return false;
    return true;
}

static void put(const Page *page, Tone tone, const char *text) {
    static const char *const COLOURS[] = {"", "1", "2", "32", "1;33", "1;31"};
    if (page->style == PAGE_MARKDOWN) {
        const char *bold = *text && tone != TONE_PLAIN && tone != TONE_FAINT ? "**" : "";
        fputs(bold, page->out);
        for (const char *at = text; *at; at++)
            fprintf(page->out, "%s%c", means_markdown(text, at) ? "\\" : "", *at);
        fputs(bold, page->out);
    } else if (page->style == PAGE_COLOUR && tone != TONE_PLAIN && *text) {
        fprintf(page->out, "\033[%sm%s\033[0m", COLOURS[tone], text);
    } else {
        fputs(text, page->out);
    }
}

static void begin_line(Page *page) {
    if (page->started && page->apart)
        fputc('\n', page->out);
    page->started = true;
    page->apart = false;
}

static void put_markdown_row(const Page *page, const TableCell *row, bool headings) {
    for (unsigned i = 0; i < page->columns->len; i++) {
        const TableColumn *column = &g_array_index(page->columns, TableColumn, i);
        if (!column->used)
            continue;
        fputs("| ", page->out);
        if (row)
            put(page, headings ? TONE_PLAIN : row[i].tone, row[i].text);
        else
            fputs(column->numeric ? "---:" : "---", page->out);
        fputc(' ', page->out);
    }
    fputs("|\n", page->out);
}

static void put_text_row(const Page *page, const TableCell *row) {
    int owed = 0; /* spaces, written only if something follows */
    for (unsigned i = 0; i < page->columns->len; i++) {
        const TableColumn *column = &g_array_index(page->columns, TableColumn, i);
        if (!column->used)
            continue;
        int slack = column->width - text_width(row[i].text);
        owed += column->numeric ? slack : 0;
        if (*row[i].text) {
            fprintf(page->out, "%*s", owed, "");
            put(page, row[i].tone, row[i].text);
            owed = 0;
        }
        owed += GAP + (column->numeric ? 0 : slack);
    }
    fputc('\n', page->out);
}

static void put_table(Page *page) {
    unsigned count = page->columns->len;
    const TableCell *cells = (const TableCell *)page->cells->data;
    for (unsigned i = 0; i < page->cells->len; i++) {
        TableColumn *column = &g_array_index(page->columns, TableColumn, i % count);
        column->width = MAX(column->width, text_width(cells[i].text));
        column->used |= i >= count && *cells[i].text;
    }
    begin_line(page);
    for (unsigned i = 0; i + count <= page->cells->len; i += count) {
        if (page->style != PAGE_MARKDOWN) {
            put_text_row(page, &cells[i]);
            continue;
        }
        if (!row_fits(page, &cells[i])) {
            fprintf(page->out, "\nAnd %u more rows, in the JSON.\n",
                    (page->cells->len - MAX(i, count)) / count);
            return;
        }
        put_markdown_row(page, &cells[i], i == 0);
        if (i == 0)
            put_markdown_row(page, NULL, false);
    }
}

void page_break(Page *page) {
    if (page->columns->len && page->cells->len > page->columns->len)
        put_table(page);
    g_array_set_size(page->columns, 0);
    g_array_set_size(page->cells, 0);
    page->apart = true;
}

void page_title(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = quote_printable(raw);

    page_break(page);
    begin_line(page);
    fputs(page->style == PAGE_MARKDOWN ? "### " : "", page->out);
    put(page, page->style == PAGE_MARKDOWN ? TONE_PLAIN : TONE_STRONG, text);
    fputc('\n', page->out);
    page_break(page);
}

/* Whether a word belongs on the line of the one before it, as a unit or a share does. */
static bool clings(const char *word) {
    return g_regex_match_simple("^(µs|ms|s|cycles?|ticks?|[0-9.]+%)[,;:)]*$", word, 0, 0);
}

static void put_wrapped(const Page *page, const char *text, int column) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        int width = text_width(*word);
        int follower = word[1] && clings(word[1]) ? 1 + text_width(word[1]) : 0;
        if (column > MARGIN && column + 1 + width + follower > WIDTH) {
            fputc('\n', page->out);
            column = 0;
        }
        int spaces = MAX(MARGIN - column, 1);
        fprintf(page->out, "%*s%s", spaces, "", *word);
        column += spaces + width;
    }
}

void page_note(Page *page, Tone tone, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = quote_printable(raw);

    if (page->columns->len)
        page_break(page);
    page->is_full |= !fits(page, label, MARKDOWN_BYTES) || !fits(page, text, MARKDOWN_BYTES);
    if (page->is_full)
        return;
    begin_line(page);
    if (page->style == PAGE_MARKDOWN) {
        fputs(tone == TONE_BAD       ? "- \u274c "
              : tone == TONE_WARNING ? "- \u26a0 "
                                     : "- ",
              page->out);
        put(page, TONE_STRONG, label);
        fputs(*label ? ": " : "", page->out);
        put(page, TONE_PLAIN, text);
    } else {
        put(page, tone, label);
        put_wrapped(page, text, text_width(label));
    }
    fputc('\n', page->out);
}

void page_command(Page *page, const char *command) {
    g_autofree char *text = quote_printable(command);
    if (page->style == PAGE_MARKDOWN) {
        page_break(page);
        page->is_full |= !fits(page, text, MARKDOWN_BYTES);
        if (page->is_full)
            return;
        begin_line(page);
        fprintf(page->out, "```sh\n%s\n```\n", text);
        page_break(page);
    } else {
        fprintf(page->out, "%*s%s\n", MARGIN, "", text);
    }
}

void page_toned_cell(Page *page, Tone tone, const char *text) {
    TableCell cell = {quote_printable(text), tone};
    if (g_utf8_strlen(cell.text, -1) > LONGEST_CELL)
        memcpy(g_utf8_offset_to_pointer(cell.text, LONGEST_CELL - 3), "...", sizeof "...");
    g_array_append_val(page->cells, cell);
}

void page_cell(Page *page, const char *text) { page_toned_cell(page, TONE_PLAIN, text); }

void page_column(Page *page, const char *heading, gboolean numeric) {
    if (!page->columns->len || page->cells->len > page->columns->len)
        page_break(page);
    TableColumn column = {.numeric = numeric};
    g_array_append_val(page->columns, column);
    page_toned_cell(page, TONE_STRONG, heading);
}

void page_columns(Page *page, const char *headings) {
    page_break(page);
    g_auto(GStrv) list = g_strsplit(headings, "|", -1);
    for (char **heading = list; *heading; heading++)
        page_column(page, *heading + (**heading == '>'), **heading == '>');
}

void page_bar(Page *page, double share) {
    static const gunichar FULL_BLOCK = 0x2588; /* followed by ever narrower ones, in eighths */
    g_autoptr(GString) bar = g_string_new(NULL);
    for (long eighths = lround(fmin(fmax(share, 0), 1) * BAR_WIDTH * 8); eighths > 0; eighths -= 8)
        g_string_append_unichar(bar, FULL_BLOCK + 8 - (gunichar)MIN(eighths, 8));
    page_toned_cell(page, TONE_FAINT, bar->str);
}
