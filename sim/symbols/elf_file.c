/* The symbol table of an ELF file from llvm-mos. */
#include "sim/symbols/symbol_table.h"

#include <elf.h>
#include <string.h>

enum { MACHINE_MOS = 0x1966 };

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct {
    const uint8_t *data;
    size_t size;
    Elf32_Ehdr header;
} Elf;

static bool holds(const Elf *elf, uint64_t offset, uint64_t size) {
    return offset + size <= elf->size;
}

static bool read_section(const Elf *elf, uint32_t index, Elf32_Shdr *section) {
    uint64_t offset = elf->header.e_shoff + (uint64_t)index * elf->header.e_shentsize;
    if (index >= elf->header.e_shnum || !holds(elf, offset, sizeof *section))
        return false;
    memcpy(section, elf->data + offset, sizeof *section);
    return true;
}

static Rank rank_of(const Elf *elf, const Elf32_Sym *entry) {
    Elf32_Shdr section;
    if (ELF32_ST_TYPE(entry->st_info) == STT_FUNC)
        return RANK_FUNCTION;
    if (!read_section(elf, entry->st_shndx, &section))
        return RANK_CONSTANT;
    bool is_global = ELF32_ST_BIND(entry->st_info) != STB_LOCAL;
    return is_global && (section.sh_flags & SHF_EXECINSTR) ? RANK_EXPORT : RANK_LABEL;
}

static bool read_table(Symbols *symbols, const Elf *elf, const Elf32_Shdr *table, GError **error) {
    Elf32_Shdr strings;
    if (!holds(elf, table->sh_offset, table->sh_size) ||
        !read_section(elf, table->sh_link, &strings) ||
        !holds(elf, strings.sh_offset, strings.sh_size))
        return fail(error, "is truncated: its symbol table runs past the end");
    for (size_t at = 0; at + sizeof(Elf32_Sym) <= table->sh_size; at += sizeof(Elf32_Sym)) {
        Elf32_Sym entry;
        memcpy(&entry, elf->data + table->sh_offset + at, sizeof entry);
        if (entry.st_shndx == SHN_UNDEF || ELF32_ST_TYPE(entry.st_info) > STT_FUNC ||
            entry.st_value >= MEMORY_SIZE || entry.st_name >= strings.sh_size)
            continue;
        const char *raw = (const char *)elf->data + strings.sh_offset + entry.st_name;
        size_t length = strnlen(raw, MIN(strings.sh_size - entry.st_name, LONGEST_NAME + 1U));
        g_autofree char *name = g_utf8_make_valid(raw, (gssize)length);
        Symbol symbol = {
            .name = name, .address = (uint16_t)entry.st_value, .rank = rank_of(elf, &entry)};
        if (symbol.rank == RANK_FUNCTION)
            symbol.size = MIN(entry.st_size, MEMORY_SIZE);
        if (!symbols_add(symbols, symbol, error))
            return false;
    }
    return true;
}

bool elf_file_parse(Symbols *symbols, const uint8_t *data, size_t size, GError **error) {
    Elf elf = {.data = data, .size = size};
    if (!holds(&elf, 0, sizeof elf.header))
        return fail(error, "is truncated: it has no whole ELF header");
    memcpy(&elf.header, data, sizeof elf.header);
    if (data[EI_CLASS] != ELFCLASS32 || data[EI_DATA] != ELFDATA2LSB ||
        elf.header.e_machine != MACHINE_MOS)
        return fail(error, "is an ELF file, but not for the 6502");
    symbols_origin(symbols)->is_linkers = symbols_origin(symbols)->tells_constants = true;
    for (uint32_t i = 0; i < elf.header.e_shnum; i++) {
        Elf32_Shdr section;
        if (!read_section(&elf, i, &section))
            return fail(error, "is truncated: its section table runs past the end");
        if (section.sh_type == SHT_SYMTAB)
            return read_table(symbols, &elf, &section, error);
    }
    return fail(error, "has no symbol table; link it without stripping");
}
