/* Questions about a board's description. */
#include "sim/boards/bare/board.h"

bool board_check_image(const BoardPlan *board, const Image *image, GError **error) {
    for (const ImagePart *part = image->parts; part < image->parts + image->part_count; part++)
        for (uint32_t i = 0; i < part->size; i++)
            if (board->map[part->address + i] == BOARD_NOTHING && part->bytes[i] != 0 &&
                part->bytes[i] != UINT8_MAX)
                return fail(error, "has a byte for $%04X, where the board has no RAM or ROM",
                            part->address + i);
    return true;
}

bool board_is_loaded(const BoardPlan *board, const Image *image, uint16_t address) {
    for (size_t i = 0; i < image->part_count; i++)
        if ((uint32_t)(address - image->parts[i].address) < image->parts[i].size)
            return true;
    return board && board->is_loaded[address];
}

uint16_t board_entry(const BoardPlan *board, const Image *image) {
    enum { RESET = 0xFFFC };
    if (board_is_loaded(NULL, image, RESET) || !board->is_loaded[RESET])
        return image->entry;
    return (uint16_t)(board->memory[RESET] | board->memory[RESET + 1] << 8);
}

int board_terminal(const BoardPlan *board) {
    for (unsigned i = 0; i < board->chip_count; i++)
        if (chip_type(board->chips[i].setup.kind)->receive)
            return (int)i;
    return -1;
}

uint32_t board_rom_end(const BoardPlan *board) {
    const uint8_t *last = memrchr(board->map, BOARD_ROM, MEMORY_SIZE);
    return last ? (uint32_t)(last - board->map) + 1 : 0;
}
