/* Booting a cart, its pages and banks, and its EEPROM. */
#include "sim/boards/lynx/loader.h"
#include "tests/support/lab.h"

#include <string.h>

/* The block that cc65 2.19 starts a cart with. It copies the next 151 bytes to $FB68 and runs them.
 */
static const uint8_t boot_block[] = {
    0x81, 0xCA, 0x33, 0xBE, 0x80, 0xA2, 0xC4, 0x6D, 0x98, 0xFE, 0x8D, 0xBC, 0x66,
    0xC0, 0x7A, 0x09, 0x50, 0x23, 0x28, 0x18, 0xC8, 0x06, 0x70, 0x58, 0x4F, 0x1B,
    0xE1, 0xC7, 0x90, 0x08, 0xCD, 0x1A, 0x6E, 0x5A, 0x45, 0x32, 0xD7, 0x6D, 0xC6,
    0x8A, 0xE5, 0xD8, 0x5C, 0xA0, 0xE8, 0x4F, 0x7A, 0x5F, 0x73, 0x8D, 0x22};
static const uint8_t boot_code[LOADER_BLOCK_SIZE] = {
    0x9C, 0xF9, 0xFF, 0xA9, 0x04, 0x8D, 0x8C, 0xFD, 0xA9, 0x08, 0x8D, 0x8B, 0xFD, 0xA2, 0x00,
    0xA0, 0x97, 0xAD, 0xB2, 0xFC, 0x9D, 0x68, 0xFB, 0xE8, 0x88, 0xD0, 0xF6, 0x4C, 0x68, 0xFB};

enum { PROGRAM_SIZE = 151, BANK_BLOCKS = 256 };

static uint8_t *put_frame(uint8_t *at, size_t blocks) {
    *at++ = (uint8_t)-blocks;
    for (size_t i = 0; i < blocks; i++, at += sizeof boot_block)
        memcpy(at, boot_block, sizeof boot_block);
    return at;
}

/* Turns the lab's program into a cart of `size` bytes: zeros, a frame, the program, zeros. */
static uint8_t *make_cart(Lab *lab, size_t size, size_t page_size, size_t zeros, size_t blocks) {
    uint8_t *body = g_malloc0(size);
    assert_true(lab->image.body_size <= PROGRAM_SIZE);
    memcpy(put_frame(body + zeros, blocks), lab->image.body, lab->image.body_size);
    image_deinit(&lab->image);
    lab->image = (Image){.kind = IMAGE_CART,
                         .file = g_bytes_new_take(body, size),
                         .body = body,
                         .body_size = size,
                         .page_size = {page_size}};
    return body;
}

static void assert_unbootable(Lab *lab, const char *part) {
    g_autoptr(GError) error = NULL;
    assert_null(lynx_new(&lab->setup, &lab->image, &error));
    assert_contains(error->message, part);
}

static void the_loader_starts_as_the_rom_leaves_it(G_GNUC_UNUSED void **state) {
    for (size_t blocks = 1; blocks <= LOADER_MAX_BLOCKS; blocks++) {
        g_autoptr(Lab) lab = lab_new("keep #1");
        make_cart(lab, 1024, 1024, 0, blocks);
        uint64_t ticks = 960 + 15 * (1 + 51 * blocks);
        lab_boot(lab);
        Cpu *cpu = &lab->machine->cpu;
        while (cpu->pc != 0x0200)
            lab->machine->ops->advance(lab->machine, (Time){UINT64_MAX, UINT64_MAX});
        assert_int_equal(lab->machine->ops->bus(lab->machine).cpu, ticks);
        assert_int_equal(cpu->a << 24 | cpu->x << 16 | cpu->y << 8 | cpu->s, 0x0203);
        assert_int_equal(cpu->memory[6] << 8 | cpu->memory[5], 0x0200 + 50 * blocks);
        assert_memory_equal(cpu->memory + 0x0200 + 50 * (blocks - 1), boot_code, sizeof boot_code);
        lab_expect(lab, 1);
    }
}

static void lefthand_is_set_until_a_program_clears_it(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("keep SPRSYS, 8 | stz SPRSYS | keep SPRSYS, 8");
    lab_expect(lab, 0, 0); /* an upload follows a program that has */
    make_cart(lab, 1024, 1024, 0, 1);
    lab_boot(lab);
    lab_expect(lab, 8, 0);
}

static void a_blanked_loader_is_passed_over(G_GNUC_UNUSED void **state) {
    for (size_t zeros = 410; zeros <= 512; zeros += 102) {
        g_autoptr(Lab) lab = lab_new("keep #1");
        make_cart(lab, 1024, 1024, zeros, 1);
        lab_expect(lab, 1);
    }
}

static void a_cart_that_does_not_decrypt_is_refused(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("nop");
    uint8_t *body = make_cart(lab, 1024, 1024, 0, 1);
    body[20] ^= 1;
    assert_unbootable(lab, "does not decrypt");
    put_frame(body, 6);
    assert_unbootable(lab, "does not decrypt");
    put_frame(body, 1);
    lab->image.body_size = 30;
    assert_unbootable(lab, "does not decrypt");
}

static void pages_wrap_and_banks_follow_each_other(G_GNUC_UNUSED void **state) {
    for (size_t page = 256; page <= 2048; page *= 2) {
        g_autoptr(Lab) lab = lab_new("ldy #77 | lda #$83 | jsr $FE00 | tya | keep | keep RCART0 |"
                                     "keep RCART1 | poke IODIR, $13, $10 | keep RCART0 |"
                                     "keep RCART1 | stz IODAT | ldx #%zu | ldy #251 |"
                                     "skip: sta RCART0 | dey | bne skip | dex | bne skip |"
                                     "lda RCART0 | keep RCART0",
                                     page / 256);
        size_t bank0 = BANK_BLOCKS * page, bank1 = BANK_BLOCKS * 256, pair = bank0 + bank1;
        uint8_t *body = make_cart(lab, 2 * pair, page, 0, 1);
        lab->image.page_size[1] = 256;
        lab->image.audin_banks = true;
        body[0x83 * page] = 1;
        body[bank0 + 0x8301] = 2;
        body[pair + 0x83 * page + 2] = 3;
        body[pair + bank0 + 0x8303] = 4;
        lab_expect(lab, 77, 1, 2, 3, 4, 1);

        lab->image.body_size = 0x83 * page + 1;
        lab_boot(lab);
        lab_expect(lab, 77, 1, 0xFF, 0xFF, 0xFF, 1);
    }
}

static void the_strobe_shifts_in_the_block(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("poke IODAT, 2 | poke SYSCTL1, 3 | lda RCART0 | poke SYSCTL1, 2 |"
                                 "stz IODAT | poke SYSCTL1, 3 | poke SYSCTL1, 2 | keep RCART0");
    make_cart(lab, 4096, 512, 0, 1)[2 * 512] = 42;
    lab_expect(lab, 42);
}

static void a_second_frame_takes_its_time(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("poke 5, 0, $30 | jmp $FE4A");
    uint8_t *body = make_cart(lab, 1024, 1024, 0, 1);
    static const uint8_t leave[] = {0x9C, 0xC5, 0xFD}; /* STZ to the exit port */
    memcpy(put_frame(body + 52 + PROGRAM_SIZE, 2), leave, sizeof leave);
    lab_run(lab);
    assert_memory_equal(lab->machine->cpu.memory + 0x3032, boot_code, sizeof boot_code);
    assert_true(lab_count(lab, LOG_FRAME) >= 36); /* 0.3 s a block */
}

static void a_jump_to_reset_starts_again(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("lda GCOLMAP + 1 | beq again | stz GCOLMAP + 1 | dec $4000 |"
                                 "jmp $FF80 | again: keep $4000");
    make_cart(lab, 1024, 1024, 0, 1);
    lab_expect(lab, 0);
}

static void other_rom_addresses_are_faults(G_GNUC_UNUSED void **state) {
    static const char *const targets[] = {"$FE01", "$FE4A"};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_autoptr(Lab) lab = lab_new("stz MAPCTL | jmp %s", targets[i]);
        lab_run_until(lab, FRAME_TICKS);
        assert_int_equal(lab->machine->state, MACHINE_FAULT);
        assert_contains(lab->machine->fault, targets[i]);
    }
}

static void a_users_rom_runs_over_the_ram(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) maker = lab_new(
        ".org $FE00 | reset: poke $FF00, $5A | keep $FF00 | keep RCART0 | ldx #31 |"
        "copy: lda last,x | sta $0200,x | dex | bpl copy | jmp $0200 |"
        "last: poke MAPCTL, 4 | keep $FF00 | exit 0 | .res $FFFC - *, $77 | .word reset, reset");
    g_autoptr(GBytes) rom = g_bytes_new(maker->image.body, 512);
    g_autoptr(GBytes) stub = g_bytes_new(maker->image.body, 511);
    g_autoptr(Lab) lab = lab_new("nop");
    make_cart(lab, 1024, 1024, 0, 1)[0] = 9;
    lab->setup.boot_rom = rom;
    lab_expect(lab, 0x77, 9, 0x5A);
    lab->setup.boot_rom = stub;
    assert_unbootable(lab, "511 bytes");
}

/* Drives a chip as software does. `send` takes a value and its bit count, `fetch` keeps 8 bits. */
static const char eeprom_macros[] =
    ".macro pulse | .repeat 4 | sta RCART0 | .endrepeat | .endmacro |"
    ".macro select | .local up | poke SYSCTL1, 3 | poke SYSCTL1, 2 | ldy #128 |"
    "up: sta RCART0 | dey | bne up | .endmacro |"
    ".macro send value, bits | poke IODIR, $13 | .repeat bits, n |"
    "poke IODAT, ((value) >> (bits - 1 - n) & 1) * $10 | pulse | .endrepeat | .endmacro |"
    ".macro command opcode, cell | select | send 4 + opcode, 3 | send {cell}, WIDTH | .endmacro |"
    ".macro special which | command 0, which << (WIDTH - 2) | .endmacro |"
    ".macro finish | select | poke IODIR, 3 | await IODAT, $10 | .endmacro |"
    ".macro write cell, value | command 1, cell | send value, CELL | finish | .endmacro |"
    ".macro read cell | command 2, cell | poke IODIR, 3 | .repeat CELL | pulse | lda IODAT |"
    "and #$10 | cmp #1 | rol 0 | .endrepeat | keep 0 | .endmacro |";

static void every_eeprom_reads_and_writes(G_GNUC_UNUSED void **state) {
    static const unsigned address_bits[] = {6, 8, 8, 10, 10};
    for (unsigned type = 0; type < 10; type++) {
        unsigned chip = type % 5, narrow = type / 5, size = 128 << chip;
        g_autoptr(Lab) lab =
            lab_new("WIDTH = %u | CELL = %u | LAST = %u | %s write 0, 1 | read 0 | special 3 |"
                    "write 0, 1 | read 0 | write 0, 0 | read 0 | special 1 | send $33, CELL |"
                    "finish | read 5 | command 3, 5 | finish | read 5 | read 6 | special 2 |"
                    "finish | write LAST, $A5 | special 0 | write LAST, 0 | read LAST | read 6",
                    address_bits[chip] + narrow, narrow ? 8 : 16, (narrow ? size : size / 2) - 1,
                    eeprom_macros);
        lab->setup.eeprom = (chip + 1) | narrow << 7;
        lab_expect(lab, 0xFF, 1, 0, 0x33, 0xFF, 0x33, 0xA5, 0xFF);
        g_autoptr(GBytes) save = lab->machine->ops->save(lab->machine);
        assert_int_equal(g_bytes_get_size(save), size);
        assert_int_equal(((const uint8_t *)g_bytes_get_data(save, NULL))[size - 2 + narrow], 0xA5);
    }
}

static void a_busy_eeprom_ignores_commands_for_10_ms(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new("WIDTH = 6 | CELL = 16 | %s special 3 | command 1, 0 | send $11, CELL | mark |"
                "command 1, 1 | send $22, CELL | finish | mark | read 0 | read 1",
                eeprom_macros);
    lab->setup.eeprom = 1;
    lab_expect(lab, 0x11, 0xFF);
    assert_in_range(lab_lap(lab, 0).ticks, 160000 - 150, 160000 + 150);
}

static void a_save_must_fit_its_chip(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("WIDTH = 6 | CELL = 16 | %s read 1", eeprom_macros);
    g_autoptr(GBytes) save = g_bytes_new((uint8_t[128]){0, 0, 42}, 128);
    lab->setup.save = save;
    lab->image.eeprom = 0x40; /* an SD cart, with no chip */
    assert_unbootable(lab, "no EEPROM");
    lab->image.eeprom = 0x42;
    assert_unbootable(lab, "93C56");
    lab->image.eeprom = 0x41;
    lab_expect(lab, 42);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_loader_starts_as_the_rom_leaves_it),
        cmocka_unit_test(lefthand_is_set_until_a_program_clears_it),
        cmocka_unit_test(a_blanked_loader_is_passed_over),
        cmocka_unit_test(a_cart_that_does_not_decrypt_is_refused),
        cmocka_unit_test(pages_wrap_and_banks_follow_each_other),
        cmocka_unit_test(the_strobe_shifts_in_the_block),
        cmocka_unit_test(a_second_frame_takes_its_time),
        cmocka_unit_test(a_jump_to_reset_starts_again),
        cmocka_unit_test(other_rom_addresses_are_faults),
        cmocka_unit_test(a_users_rom_runs_over_the_ram),
        cmocka_unit_test(every_eeprom_reads_and_writes),
        cmocka_unit_test(a_busy_eeprom_ignores_commands_for_10_ms),
        cmocka_unit_test(a_save_must_fit_its_chip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
