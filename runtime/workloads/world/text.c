/* Lines of text. Each is a chain of glyphs from art/font.png, which has the digits, a heart and
 * the capitals. */
#include "world.h"

#include <string.h>

#define ADVANCE (ASSET_FONT_WIDTH - 1)
#define GLYPH_A 11

/* How many glyphs each line can show, spaces aside. */
static const byte capacities[LINES] = {6, 5, 15, 8, 11, 9};

/* A line starts with a sprite that draws nothing but sets the pens. */
static const byte nothing = 0;
static SCB_REHV_PAL heads[LINES];
static SCB_RENONE glyphs[6 + 5 + 15 + 8 + 11 + 9];
static SCB_RENONE *first_glyph[LINES];
static byte font[ASSET_FONT_SIZE];

QP_OVERLAY_BEGIN(SETUP)

void text_init(void) {
    register SCB_RENONE *glyph = glyphs;
    byte line, count;
    check(qp_load_at(ASSET_FONT, font) == QP_OK, "no font");
    for (line = 0; line < LINES; ++line) {
        screen_make_sprite(&heads[line], ASSET_FONT_BPP | TYPE_NONCOLL, LITERAL);
        heads[line].data = (byte *)&nothing;
        heads[line].penpal[0] = PEN_BLACK;
        first_glyph[line] = glyph;
        for (count = capacities[line]; count != 0; --count, ++glyph) {
            *glyph = *(SCB_RENONE *)&heads[line];
            glyph->sprctl1 = LITERAL | REUSEPAL;
        }
    }
}

QP_OVERLAY_END()

void __fastcall__ text_put(byte line, byte x, byte y, byte pen, const char *text) {
    register SCB_RENONE *glyph = first_glyph[line];
    register SCB_RENONE *last = (SCB_RENONE *)&heads[line];
    static byte left, top, i, letter;
    ((SCB_REHV_PAL *)last)->penpal[1] = pen << 4 | PEN_RED;
    left = x == CENTRED ? WIDTH / 2 - (byte)strlen(text) * (ADVANCE / 2) : x;
    top = y;
    for (i = 0; (letter = text[i]) != '\0'; ++i, left += ADVANCE) {
        if (letter == ' ')
            continue;
        letter -= letter < 'A' ? '0' : 'A' - GLYPH_A;
        glyph->data = QP_FRAME(font, letter);
        glyph->hpos = left;
        glyph->vpos = top;
        last->next = (char *)glyph;
        last = glyph;
        ++glyph;
    }
    last->next = 0;
}

void __fastcall__ text_hide(byte line) { heads[line].next = 0; }

void text_hide_page(void) {
    byte line;
    for (line = LINE_1; line < LINES; ++line)
        text_hide(line);
}

/* The result lasts until the next call. */
const char *__fastcall__ text_number(const char *label, unsigned number, const char *tail) {
    static const unsigned powers[] = {10000, 1000, 100, 10};
    static char text[24];
    static unsigned rest, power;
    static byte i, digit, length, start;
    strcpy(text, label);
    start = length = strlen(text);
    rest = number;
    for (i = 0; i < sizeof powers / sizeof *powers; ++i) {
        power = powers[i];
        for (digit = '0'; rest >= power; ++digit)
            rest -= power;
        text[length] = digit;
        if (digit != '0' || length != start)
            ++length;
    }
    text[length] = '0' + (byte)rest;
    text[++length] = 0;
    if (number != 0)
        strcat(text, tail);
    return text;
}

static qp_status draw_text(void) {
    static byte line;
    register SCB_REHV_PAL *head = heads;
    for (line = 0; line < LINES; ++line, ++head)
        if (head->next != 0)
            qp_draw(head);
    return QP_OK;
}

const qp_task text_task = {"text", QP_ORDER_DRAW + 16, 0, draw_text};
