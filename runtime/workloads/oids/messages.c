/* Words over the game, and the title's logo. */
#include "oids.h"

#define MOST_LINES 8
#define UNFOLD_FRAMES 8

extern qp_sprite oid_sprite, logo_i_sprite, logo_d_sprite, logo_s_sprite;

static SCB_REHV_PAL lines[MOST_LINES];
static SCB_REHV_PAL *free_line = lines;
static byte unfolded = UNFOLD_FRAMES, heading_lines;

/* Makes a sprite control block show the text. It ends a chain. */
void __fastcall__ label_set(register SCB_REHV_PAL *label, const Text *text, byte x, byte y,
                            byte pen) {
    label->sprctl0 = BPP_1 | TYPE_NONCOLL;
    label->sprctl1 = LITERAL | REHV;
    label->next = 0;
    label->data = (byte *)text->image;
    label->hpos = x;
    label->vpos = y;
    label->hsize = label->vsize = 0x100;
    label->penpal[0] = pen;
}

void messages_clear(void) {
    free_line = lines;
    heading_lines = 0;
}

static void __fastcall__ add(const Text *text, byte x, byte y, byte pen) {
    if (free_line == lines + MOST_LINES) {
        check(0, "there are too many lines of text");
        return;
    }
    label_set(free_line, text, x, y, pen);
    if (free_line != lines)
        free_line[-1].next = (char *)free_line;
    ++free_line;
}

void __fastcall__ messages_line(const Text *text, byte y, byte pen) {
    add(text, (byte)(WIDTH - text->width) >> 1, y, pen);
}

static void __fastcall__ add_large(const Text *text, byte x, byte y) {
    add(text, x, y, PEN_YELLOW);
    free_line[-1].hsize = 0x200;
    ++heading_lines;
}

/* Replaces what is shown with large words, and a number unless it is 0. They unfold downwards. */
void __fastcall__ messages_heading(const Text *text, byte number, byte y) {
    byte x = WIDTH / 2 - text->width - (number == 0 ? 0 : number < 10 ? 9 : 15);
    messages_clear();
    add_large(text, x, y);
    x += 2 * text->width + 8;
    if (number >= 10) {
        add_large(text_digits[number / 10], x, y);
        x += 12;
    }
    if (number != 0)
        add_large(text_digits[number < 10 ? number : number % 10], x, y);
    unfolded = 0;
}

static qp_status draw_messages(void) {
    static byte n;
    if (free_line == lines)
        return QP_OK;
    if (unfolded < UNFOLD_FRAMES) {
        ++unfolded;
        for (n = 0; n < heading_lines; ++n)
            lines[n].vsize = unfolded * (0x200 / UNFOLD_FRAMES);
    }
    return qp_draw(lines);
}

/* The letters are one chain, led by an oid for the O. */
#define LETTERS 4
#define LOGO_Y 20

static qp_sprite logo_o_sprite;
static qp_sprite *const letters[LETTERS] = {&logo_o_sprite, &logo_i_sprite, &logo_d_sprite,
                                            &logo_s_sprite};

static qp_status __fastcall__ add_logo(const qp_task *) {
    static const byte columns[LETTERS] = {39, 66, 76, 100};
    byte n;
    logo_o_sprite = oid_sprite;
    logo_o_sprite.hsize = logo_o_sprite.vsize = 0x155;
    logo_o_sprite.palette[2] = PEN_RED << 4 | PEN_ORANGE;
    logo_o_sprite.palette[3] = PEN_YELLOW << 4 | PEN_WHITE;
    for (n = 0; n < LETTERS; ++n) {
        letters[n]->hpos = columns[n];
        letters[n]->next = n + 1 < LETTERS ? letters[n + 1] : 0;
    }
    return QP_OK;
}

/* A wave passes through the letters, and the O spins. */
static qp_status draw_logo(void) {
    static const byte heights[16] = {2, 3, 3, 4, 4, 4, 3, 3, 2, 1, 1, 0, 0, 0, 1, 1};
    static byte picture, phase;
    phase = frames >> 2;
    logo_o_sprite.vpos = (byte)(LOGO_Y - 3 + heights[phase & 15]);
    logo_i_sprite.vpos = (byte)(LOGO_Y + heights[(byte)(phase - 2) & 15]);
    logo_d_sprite.vpos = (byte)(LOGO_Y + heights[(byte)(phase - 4) & 15]);
    logo_s_sprite.vpos = (byte)(LOGO_Y + heights[(byte)(phase - 6) & 15]);
    if ((frames & 3) == 0 && ++picture == logo_o_sprite.count)
        picture = 0;
    logo_o_sprite.image = logo_o_sprite.frames[picture];
    return qp_draw(&logo_o_sprite);
}

const qp_task logo_task = {"logo", QP_ORDER_DRAW + 12, 0, draw_logo, add_logo};
const qp_task messages_task = {"messages", QP_ORDER_DRAW + 14, QP_TASK_SYSTEM, draw_messages};
