/* Follows a program's code from its entry and its interrupt vectors. */
#include "sim/symbols/outline.h"

#include "sim/cpu/disassemble.h"
#include "sim/cpu/instructions.h"

#include <string.h>

enum { FIRST_VECTOR = 0xFFFA };

/* Data after a call, or after a branch that is always taken, soon shows by an opcode that programs
 * do not use: a BRK, or one that the first 65C02 lacks. Returns the address after the last
 * instruction, or `start` if the stretch is data. */
static uint32_t measure_stretch(const Outline *outline, uint32_t start) {
    for (uint32_t at = start;
         (outline->marks[at] & OUTLINE_LOADED) && outline->is_usual[outline->memory[at]];) {
        if (outline->marks[at] & OUTLINE_OPCODE)
            return at;
        Instruction instruction = instruction_decode(CPU_65C02, (uint16_t)at, outline->memory + at);
        at += instruction.length;
        if (instruction.control != CONTROL_NONE)
            return at;
        if (at >= MEMORY_SIZE)
            break;
    }
    return start;
}

static void add_start(GArray *starts, uint32_t address) { g_array_append_val(starts, address); }

/* Marks the instructions up to the next transfer of control, and lists where that may lead. */
static void follow(Outline *outline, uint32_t start, GArray *starts) {
    uint32_t end = measure_stretch(outline, start);
    for (uint32_t at = start; at < end;) {
        Instruction instruction = instruction_decode(CPU_65C02, (uint16_t)at, outline->memory + at);
        Control control = instruction.control;
        outline->marks[at] |= OUTLINE_OPCODE;
        for (unsigned i = 1; i < instruction.length; i++)
            outline->marks[at + i] |= OUTLINE_OPERAND;
        at += instruction.length;
        if (instruction.has_address)
            outline->marks[instruction.address] |=
                control == CONTROL_CALL ? OUTLINE_NAMED | OUTLINE_CALLED : OUTLINE_NAMED;
        if (control == CONTROL_CALL || control == CONTROL_JUMP || control == CONTROL_BRANCH)
            add_start(starts, instruction.address);
        if (at < MEMORY_SIZE && (control == CONTROL_CALL || control == CONTROL_BRANCH))
            add_start(starts, at);
        if (at < MEMORY_SIZE && (control == CONTROL_CALL || control <= CONTROL_BRANCH))
            outline->marks[at] |= OUTLINE_FOLLOWS;
    }
}

static void classify_opcodes(Outline *outline) {
    enum { OPCODE_WAI = 0xCB };
    for (unsigned opcode = 0; opcode <= UINT8_MAX; opcode++) {
        Opcode about = opcode_describe(CPU_65C02, (uint8_t)opcode);
        outline->lengths[opcode] = about.length;
        outline->is_usual[opcode] =
            opcode == OPCODE_NOP || opcode == OPCODE_WAI ||
            (opcode != OPCODE_BRK && about.operation != OP_NOP && (opcode & 3) != 3);
    }
}

static void mark_mentions(Outline *outline, const ImagePart *part) {
    static const bool mentions[UINT8_MAX + 1] = {
        [0x20] = true, [0x4C] = true, [0x8C] = true, [0x8D] = true, [0x8E] = true,
        [0x99] = true, [0x9C] = true, [0x9D] = true, [0xCE] = true, [0xEE] = true};
    for (uint32_t at = 0; at + 2 < part->size; at++)
        if (mentions[part->bytes[at]])
            outline->marks[part->bytes[at + 1] | part->bytes[at + 2] << 8] |= OUTLINE_MENTIONED;
}

Outline *outline_new(const Image *image) {
    Outline *outline = g_new0(Outline, 1);
    classify_opcodes(outline);
    image_place(image, outline->memory);
    for (size_t i = 0; i < image->part_count; i++)
        memset(outline->marks + image->parts[i].address, OUTLINE_LOADED, image->parts[i].size);
    for (size_t i = 0; i < image->part_count; i++)
        mark_mentions(outline, &image->parts[i]);
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(uint32_t));
    add_start(starts, image->entry);
    for (uint32_t at = FIRST_VECTOR; at < MEMORY_SIZE; at += 2)
        if (outline->marks[at] & outline->marks[at + 1] & OUTLINE_LOADED)
            add_start(starts, outline->memory[at] | (uint32_t)outline->memory[at + 1] << 8);
    for (unsigned i = 0; i < starts->len; i++)
        follow(outline, g_array_index(starts, uint32_t, i), starts);
    return outline;
}

/* Reads on from `start` to the first return or jump that nothing before it leads past, but not
 * beyond `limit`. A jump to a routine is a tail call. Returns where that ends, or 0 if it meets
 * data. */
static uint32_t find_end(const Outline *outline, uint32_t start, uint32_t limit) {
    enum { LONGEST_JUMP = 2 * KIB };
    uint32_t farthest = start, at = start;
    while (at <= limit && at < MEMORY_SIZE) {
        if (!(outline->marks[at] & OUTLINE_LOADED) || !outline->is_usual[outline->memory[at]])
            return 0;
        Instruction instruction = instruction_decode(CPU_65C02, (uint16_t)at, outline->memory + at);
        Control control = instruction.control;
        at += instruction.length;
        if ((control == CONTROL_BRANCH || control == CONTROL_JUMP) &&
            instruction.address < at + LONGEST_JUMP &&
            !(outline->marks[instruction.address] & OUTLINE_CALLED))
            farthest = MAX(farthest, instruction.address);
        bool stops =
            control == CONTROL_JUMP || control == CONTROL_INDIRECT || control == CONTROL_RETURN;
        if (stops && (at > farthest || (outline->marks[at] & OUTLINE_CALLED)))
            break;
    }
    return at;
}

bool outline_parts_routines(const Outline *outline, uint16_t start, uint16_t address) {
    uint32_t end = find_end(outline, start, address);
    if (outline->marks[address] & OUTLINE_OPCODE)
        return end <= address && (end > 0 || !(outline->marks[start] & OUTLINE_OPCODE));
    return end > 0 && end <= address && find_end(outline, address, address + KIB) > 0;
}
