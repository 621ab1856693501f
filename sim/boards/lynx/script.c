#include "sim/boards/lynx/script.h"

#include "sim/image/text.h"

#include <string.h>

enum { SCRIPT_LIMIT = 16 * MIB };

static const struct {
    const char *name;
    uint16_t buttons;
} button_names[] = {
    {"up", BUTTON_UP},
    {"down", BUTTON_DOWN},
    {"left", BUTTON_LEFT},
    {"right", BUTTON_RIGHT},
    {"a", BUTTON_A},
    {"b", BUTTON_B},
    {"option1", BUTTON_OPTION1},
    {"option2", BUTTON_OPTION2},
    {"opt1", BUTTON_OPTION1},
    {"opt2", BUTTON_OPTION2},
    {"pause", BUTTON_PAUSE},
    {"none", 0},
};

typedef struct {
    Script *script;
    char *rest;     /* of the line */
    Step step;      /* being read; its frame carries over to a line that gives none */
    GError **error; /* gets the place added afterwards */
} Parser;

/* The line's next word, or NULL at its end or its comment. */
static const char *next_word(Parser *parser) {
    static const char blanks[] = " \t,";
    char *word = parser->rest + strspn(parser->rest, blanks);
    if (!*word || *word == '#' || *word == ';')
        return NULL;
    parser->rest = word + strcspn(word, blanks);
    if (*parser->rest)
        *parser->rest++ = '\0';
    return word;
}

static bool is_word(const char *word, const char *name) {
    return word && g_ascii_strcasecmp(word, name) == 0;
}

static bool add_step(Parser *parser, StepKind kind) {
    parser->step.kind = kind;
    g_array_append_val(parser->script->steps, parser->step);
    return true;
}

static bool parse_buttons(Parser *parser, const char *word) {
    parser->step.buttons = 0;
    for (; word; word = next_word(parser)) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(button_names) && !is_word(word, button_names[i].name))
            i++;
        if (i == G_N_ELEMENTS(button_names))
            return fail(parser->error,
                        "'%s' is not a button; use up, down, left, right, a, b, option1, option2, "
                        "pause or none",
                        word);
        parser->step.buttons |= button_names[i].buttons;
    }
    return add_step(parser, STEP_HOLD);
}

static bool parse_place(Parser *parser, const char *usage) {
    const char *word = next_word(parser);
    if (!word)
        return fail(parser->error, "an address is missing; write '%s'", usage);
    return symbols_resolve(parser->script->symbols, word, &parser->step.place, parser->error);
}

static bool parse_wait(Parser *parser) {
    if (!parse_place(parser, "wait ADDR"))
        return false;
    const char *extra = next_word(parser);
    if (extra)
        return fail(parser->error, "'%s' follows the address; give it a line of its own", extra);
    add_step(parser, STEP_WAIT);
    parser->step.frame = 0;
    return true;
}

static bool parse_set(Parser *parser) {
    if (!parse_place(parser, "set ADDR BYTE..."))
        return false;
    if (parser->step.place.hit)
        return fail(parser->error, "'#N' counts hits, so it belongs in a wait, not a set");
    const char *word = next_word(parser);
    if (!word)
        return fail(parser->error, "a value is missing; write 'set ADDR BYTE...'");
    for (size_t address = parser->step.place.address; word; word = next_word(parser), address++) {
        uint64_t value;
        if (!text_to_number(word, &value) || value > UINT8_MAX)
            return fail(parser->error,
                        "'%s' is not a byte; write 0 to 255 or $00 to $FF, low byte first", word);
        if (address == MEMORY_SIZE)
            return fail(parser->error, "the bytes run past the end of memory");
        parser->step.place.address = (uint16_t)address;
        parser->step.value = (uint8_t)value;
        add_step(parser, STEP_SET);
    }
    return true;
}

static bool parse_line(Parser *parser) {
    const char *word = next_word(parser);
    if (!word)
        return true;
    uint64_t frame;
    bool has_frame = text_to_number(word, &frame);
    if (has_frame) {
        if (frame < parser->step.frame)
            return fail(parser->error,
                        "frame %s comes after frame %" G_GUINT64_FORMAT "; put the lines in order",
                        word, parser->step.frame);
        parser->step.frame = frame;
        word = next_word(parser);
    }
    if (is_word(word, "wait"))
        return parse_wait(parser);
    if (is_word(word, "set"))
        return parse_set(parser);
    if (!has_frame)
        return fail(parser->error, "a line starts with a frame number, 'wait' or 'set', not '%s'",
                    word);
    return parse_buttons(parser, word);
}

Script *script_read(const char *path, const Symbols *symbols, GError **error) {
    g_autofree char *text = text_read(path, SCRIPT_LIMIT, error);
    if (!text)
        return NULL;
    g_autoptr(Script) script = g_new(Script, 1);
    *script = (Script){g_array_new(false, false, sizeof(Step)), symbols};
    Parser parser = {.script = script, .error = error};
    for (char *rest = text; (parser.rest = text_next_line(&rest));) {
        parser.step.line++;
        if (!parse_line(&parser)) {
            g_prefix_error(error, "%s:%u: ", path, parser.step.line);
            return NULL;
        }
    }
    return g_steal_pointer(&script);
}

void script_free(Script *script) {
    if (!script)
        return;
    g_array_unref(script->steps);
    g_free(script);
}
