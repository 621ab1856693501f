/* Reads an input script into its steps. */
#include "sim/boards/script.h"

#include "sim/image/text.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_TYPED = 256 * KIB };

static const char BLANKS[] = " \t,", RELATION_SIGNS[] = "=!<>";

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
    Step step;      /* being read; its time carries over to a line that gives none */
    GError **error; /* gets the place added afterwards */
} ScriptParser;

/* The line's next word, or NULL at its end or its comment. */
static const char *next_word(ScriptParser *parser) {
    char *word = parser->rest + strspn(parser->rest, BLANKS);
    if (!*word || *word == '#' || *word == ';')
        return NULL;
    parser->rest = word + strcspn(word, BLANKS);
    if (*parser->rest)
        *parser->rest++ = '\0';
    return word;
}

static bool is_word(const char *word, const char *name) {
    return word && g_ascii_strcasecmp(word, name) == 0;
}

static bool add_step(ScriptParser *parser, StepKind kind) {
    parser->step.kind = kind;
    g_array_append_val(parser->script->steps, parser->step);
    return true;
}

static bool parse_buttons(ScriptParser *parser, const char *word) {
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

static bool parse_place(ScriptParser *parser, const char *usage) {
    const char *word = next_word(parser);
    if (!word)
        return fail(parser->error, "an address is missing; write '%s'", usage);
    return symbols_resolve(parser->script->symbols, word, &parser->step.place, parser->error);
}

/* Adds a step after which time counts from 0. */
static bool add_last_of_stretch(ScriptParser *parser, StepKind kind) {
    add_step(parser, kind);
    parser->step.frame = parser->step.picture = parser->step.poll = 0;
    return true;
}

static bool check_end(ScriptParser *parser, const char *what) {
    const char *extra = next_word(parser);
    return !extra ||
           fail(parser->error, "'%s' follows the %s; give it a line of its own", extra, what);
}

static uint8_t accepted_by(const char *relation) {
    static const struct {
        const char *relation;
        uint8_t accepts;
    } relations[] = {{"=", ACCEPTS_EQUAL},
                     {"==", ACCEPTS_EQUAL},
                     {"!=", ACCEPTS_LESS | ACCEPTS_MORE},
                     {"<", ACCEPTS_LESS},
                     {"<=", ACCEPTS_LESS | ACCEPTS_EQUAL},
                     {">", ACCEPTS_MORE},
                     {">=", ACCEPTS_MORE | ACCEPTS_EQUAL}};
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++)
        if (strcmp(relation, relations[i].relation) == 0)
            return relations[i].accepts;
    return 0;
}

/* `[byte|word] CELL`, up to the relation. */
static bool parse_cell(ScriptParser *parser) {
    const char *cell = next_word(parser), *second = next_word(parser);
    parser->step.is_word = second && is_word(cell, "word");
    if (!cell || (second && !parser->step.is_word && !is_word(cell, "byte")) || next_word(parser))
        return fail(parser->error, "write 'wait CELL = VALUE' or 'wait word CELL = VALUE'");
    if (!symbols_resolve(parser->script->symbols, second ? second : cell, &parser->step.place,
                         parser->error))
        return false;
    return !parser->step.place.hit ||
           fail(parser->error, "'#N' counts hits of an address, not of a value");
}

static bool parse_watch(ScriptParser *parser, char *sign) {
    g_autofree char *relation = g_strndup(sign, strspn(sign, RELATION_SIGNS));
    parser->step.accepts = accepted_by(relation);
    if (!parser->step.accepts)
        return fail(parser->error, "'%s' is no comparison; use =, !=, <, <=, > or >=", relation);
    *sign = '\0';
    if (!parse_cell(parser))
        return false;
    parser->rest = sign + strlen(relation);
    const char *word = next_word(parser);
    uint64_t value;
    if (!word || !text_to_number(word, &value) ||
        value > (parser->step.is_word ? UINT16_MAX : UINT8_MAX))
        return fail(parser->error,
                    "the value must be from 0 to 255, or to 65535 after 'wait word'");
    parser->step.value = (uint16_t)value;
    return check_end(parser, "value") && add_last_of_stretch(parser, STEP_WATCH);
}

/* Where a comparison starts in the rest of the line, before any comment; or NULL. */
static char *find_relation(char *rest) {
    for (char *at = rest; *at; at++) {
        if ((*at == '#' || *at == ';') && (at == rest || strchr(BLANKS, at[-1])))
            break;
        if (strchr(RELATION_SIGNS, *at))
            return at;
    }
    return NULL;
}

static bool parse_wait(ScriptParser *parser) {
    char *sign = find_relation(parser->rest);
    if (sign)
        return parse_watch(parser, sign);
    return parse_place(parser, "wait ADDR") && check_end(parser, "address") &&
           add_last_of_stretch(parser, STEP_WAIT);
}

static bool parse_count(ScriptParser *parser) {
    const char *unit = next_word(parser);
    if (!is_word(unit, "frames") && !is_word(unit, "pictures"))
        return fail(parser->error, "write 'count frames' or 'count pictures'");
    add_last_of_stretch(parser, STEP_COUNT);
    parser->step.in_pictures = is_word(unit, "pictures");
    return check_end(parser, "unit");
}

static bool parse_set(ScriptParser *parser) {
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
        parser->step.value = (uint16_t)value;
        add_step(parser, STEP_SET);
    }
    return true;
}

/* The byte that a backslash and what follows it at *at stand for, or -1. Moves past them. */
static int parse_escape(char **at) {
    static const char letters[] = "rnte\\\"", bytes[] = "\r\n\t\x1B\\\"";
    char *text = *at;
    if (text[1] == 'x' && g_ascii_isxdigit(text[2]) && g_ascii_isxdigit(text[3])) {
        *at += 4;
        return g_ascii_xdigit_value(text[2]) * 16 + g_ascii_xdigit_value(text[3]);
    }
    const char *letter = text[1] ? strchr(letters, text[1]) : NULL;
    *at += 2;
    return letter ? bytes[letter - letters] : -1;
}

/* Reads `"TEXT"`, which must end the line. */
static bool parse_text(ScriptParser *parser, GByteArray *text) {
    char *at = parser->rest + strspn(parser->rest, BLANKS);
    if (*at++ != '"')
        return fail(parser->error, "the text must be in straight double quotes");
    while (*at != '"') {
        if (!*at)
            return fail(parser->error, "the text has no closing quote");
        int byte = *at == '\\' ? parse_escape(&at) : (uint8_t)*at++;
        if (byte < 0)
            return fail(parser->error, "a backslash takes r, n, t, e, \\, \" or x and two digits");
        g_byte_array_append(text, &(uint8_t){(uint8_t)byte}, 1);
    }
    parser->rest = at + 1;
    return (text->len || fail(parser->error, "the text is empty")) && check_end(parser, "text");
}

static bool parse_typing(ScriptParser *parser, const char *word, bool has_time) {
    g_autoptr(GByteArray) text = g_byte_array_new();
    bool types = is_word(word, "type");
    if (!types && (has_time || !is_word(word, "wait")))
        return fail(parser->error,
                    "on a board, write '[MILLISECONDS] type \"TEXT\"' or 'wait \"TEXT\"'");
    if (!parse_text(parser, text))
        return false;
    if (parser->script->steps->len + text->len > MOST_TYPED)
        return fail(parser->error, "more than %d bytes are typed, which is the limit", MOST_TYPED);
    for (unsigned i = 0; types && i < text->len; i++) {
        parser->step.value = text->data[i];
        add_step(parser, STEP_TYPE);
    }
    if (types)
        return true;
    if (text->len > SCRIPT_PROMPT_SIZE)
        return fail(parser->error, "the text is longer than %d bytes, which is the limit",
                    SCRIPT_PROMPT_SIZE);
    parser->step.value = (uint16_t)text->len;
    parser->step.prompt = parser->script->prompts->len;
    g_byte_array_append(parser->script->prompts, text->data, text->len);
    return add_last_of_stretch(parser, STEP_PROMPT);
}

/* `N`, `N+POLLS` or `+POLLS`. Leaves `number` as it is for the last. */
static bool to_time(const char *word, uint64_t *number, uint64_t *polls) {
    const char *plus = strchr(word, '+');
    if (!plus)
        return text_to_number(word, number);
    g_autofree char *first = g_strndup(word, (size_t)(plus - word));
    return text_to_number(plus + 1, polls) && (!*first || text_to_number(first, number));
}

static bool set_time(ScriptParser *parser, const char *word, uint64_t number, uint64_t polls) {
    Step *step = &parser->step;
    uint64_t *last = step->in_pictures ? &step->picture : &step->frame;
    const char *unit = parser->script->prompts ? "millisecond"
                       : step->in_pictures     ? "picture"
                                               : "frame";
    if (!step->in_pictures && strchr(word, '+'))
        return fail(parser->error,
                    "'%s' counts polls after a picture, so it needs 'count pictures'", word);
    if (number < *last || (number == *last && polls < step->poll))
        return fail(parser->error, "%s %s comes after %s %" PRIu64 "%s; put the lines in order",
                    unit, word, unit, *last, step->poll ? " and later polls" : "");
    *last = number;
    step->poll = polls;
    return true;
}

/* `SOURCE#N TICKS` */
static bool parse_delay(ScriptParser *parser) {
    const char *firing = next_word(parser), *ticks = firing ? next_word(parser) : NULL;
    const char *mark = ticks ? strchr(firing, '#') : NULL;
    Delay delay = {0};
    if (!mark || mark - firing >= SOURCE_NAME_SIZE || !text_to_number(mark + 1, &delay.firing) ||
        !delay.firing || !text_to_number(ticks, &delay.ticks) || delay.ticks > UINT32_MAX)
        return fail(parser->error, "write 'delay SOURCE#N TICKS', as in 'delay timer2#30 1500'");
    memcpy(delay.source, firing, (size_t)(mark - firing));
    g_array_append_val(parser->script->delays, delay);
    return check_end(parser, "delay");
}

static bool parse_line(ScriptParser *parser) {
    const char *word = next_word(parser);
    if (!word)
        return true;
    if (is_word(word, "delay"))
        return parse_delay(parser);
    uint64_t number = parser->step.picture, polls = 0;
    bool has_time = to_time(word, &number, &polls);
    if (has_time && !set_time(parser, word, number, polls))
        return false;
    if (has_time)
        word = next_word(parser);
    if (parser->script->prompts)
        return parse_typing(parser, word, has_time);
    if (is_word(word, "type"))
        return fail(parser->error, "'type' is for a board's serial port, and this is a Lynx");
    if (is_word(word, "wait"))
        return parse_wait(parser);
    if (is_word(word, "set"))
        return parse_set(parser);
    if (is_word(word, "count"))
        return parse_count(parser);
    if (!has_time)
        return fail(parser->error,
                    "a line starts with a %s number, 'wait', 'set' or 'count', not '%s'",
                    parser->step.in_pictures ? "picture" : "frame", word);
    return parse_buttons(parser, word);
}

Script *script_new(const Symbols *symbols) {
    Script *script = g_new(Script, 1);
    *script = (Script){g_array_new(false, false, sizeof(Step)), symbols,
                       .delays = g_array_new(false, false, sizeof(Delay))};
    return script;
}

Script *script_read(const char *path, ScriptKind kind, const Symbols *symbols, GError **error) {
    g_autofree char *text = text_read(path, SCRIPT_LIMIT, error);
    return text ? script_parse(text, path, kind, symbols, error) : NULL;
}

Script *script_parse(const char *lines, const char *path, ScriptKind kind, const Symbols *symbols,
                     GError **error) {
    g_autofree char *text = g_strdup(lines);
    g_autoptr(Script) script = script_new(symbols);
    script->prompts = kind == SCRIPT_TYPING ? g_byte_array_new() : NULL;
    ScriptParser parser = {.script = script, .error = error};
    for (char *rest = text; (parser.rest = text_next_line(&rest));) {
        parser.step.line++;
        if (!parse_line(&parser)) {
            g_prefix_error(error, "%s:%u: ", path, parser.step.line);
            return NULL;
        }
    }
    delays_sort(script->delays);
    return g_steal_pointer(&script);
}

void script_write_hold(GString *text, const Step *step) {
    g_string_append_printf(text, "%" PRIu64, step->in_pictures ? step->picture : step->frame);
    if (step->poll)
        g_string_append_printf(text, "+%" PRIu64, step->poll);
    unsigned left = step->buttons;
    for (size_t i = 0; i < G_N_ELEMENTS(button_names); i++) {
        if (left & button_names[i].buttons)
            g_string_append_printf(text, " %s", button_names[i].name);
        left &= ~(unsigned)button_names[i].buttons;
    }
    g_string_append(text, step->buttons ? "\n" : " none\n");
}

char *script_essence(const Script *script) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < script->steps->len; i++) {
        const Step *step = &g_array_index(script->steps, Step, i);
        g_string_append_printf(text, "%d %" PRIu64 " %u %" PRIu64 " %u", step->kind, step->frame,
                               step->buttons, step->place.hit, step->value);
        if (step->in_pictures)
            g_string_append_printf(text, " at %" PRIu64 "+%" PRIu64, step->picture, step->poll);
        if (step->kind == STEP_WATCH)
            g_string_append_printf(text, " if %u %d", step->accepts, step->is_word);
        for (unsigned at = 0; step->kind == STEP_PROMPT && at < step->value; at++)
            g_string_append_printf(text, " %u", script->prompts->data[step->prompt + at]);
        g_string_append_c(text, '\n');
    }
    for (unsigned i = 0; i < script->delays->len; i++) {
        const Delay *delay = &g_array_index(script->delays, Delay, i);
        g_string_append_printf(text, "%s %" PRIu64 " %" PRIu64 "\n", delay->source, delay->firing,
                               delay->ticks);
    }
    return g_string_free(text, false);
}

void script_free(Script *script) {
    if (!script)
        return;
    g_array_unref(script->steps);
    g_array_unref(script->delays);
    g_clear_pointer(&script->prompts, g_byte_array_unref);
    g_free(script);
}
