/*
 * A kernel module's file, in memory
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "images/survey/module.h"

#define ALIGNMENT 8

static Elf64_Ehdr *module_header(const Module *module)
{
    return (void *)module->bytes;
}

static Elf64_Shdr *module_sections(const Module *module)
{
    return (void *)(module->bytes + module_header(module)->e_shoff);
}

static Elf64_Shdr *module_section(const Module *module, const char *name)
{
    const Elf64_Ehdr *header = module_header(module);
    Elf64_Shdr *sections = module_sections(module);
    const char *names = module->bytes + sections[header->e_shstrndx].sh_offset;

    for (int i = 0; i < header->e_shnum; i++) {
        if (!strcmp(names + sections[i].sh_name, name)) {
            return &sections[i];
        }
    }
    errx(1, "a module has no section %s", name);
}

List module_info(const Module *module)
{
    const Elf64_Shdr *section = module_section(module, ".modinfo");
    const char *entry = module->bytes + section->sh_offset;
    const char *end = entry + section->sh_size;
    List entries = { 0 };

    for (; entry < end; entry += strlen(entry) + 1) {
        if (*entry) {
            list_add(&entries, entry);
        }
    }
    return entries;
}

static Elf64_Sym *module_symbols(const Module *module, size_t *nr)
{
    const Elf64_Shdr *table = module_section(module, ".symtab");

    *nr = table->sh_size / sizeof(Elf64_Sym);
    return (void *)(module->bytes + table->sh_offset);
}

static const char *module_strings(const Module *module)
{
    return module->bytes + module_section(module, ".strtab")->sh_offset;
}

List module_imports(const Module *module)
{
    size_t nr;
    const Elf64_Sym *symbols = module_symbols(module, &nr);
    const char *strings = module_strings(module);
    List names = { 0 };

    for (size_t i = 1; i < nr; i++) {
        if (symbols[i].st_shndx == SHN_UNDEF) {
            list_add(&names, strings + symbols[i].st_name);
        }
    }
    return names;
}

Module module_copy(const Module *module)
{
    return (
        Module){ memcpy(allocate(module->size), module->bytes, module->size),
                 module->size };
}

/*
 * Puts a copy of the @size bytes at @offset at the end of the file, and then
 * @more. Returns the copy's offset.
 */
static size_t move_and_grow(Module *module, size_t offset, size_t size,
                            const void *more, size_t more_size)
{
    size_t moved = roundup(module->size, ALIGNMENT);
    Module grown = { .size = moved + size + more_size };

    grown.bytes = memcpy(allocate(grown.size), module->bytes, module->size);
    memcpy(mempcpy(grown.bytes + moved, module->bytes + offset, size), more,
           more_size);
    free(module->bytes);
    *module = grown;
    return moved;
}

size_t module_extend(Module *module, int section, const void *bytes,
                     size_t size)
{
    Elf64_Shdr old = module_sections(module)[section];
    size_t moved =
        move_and_grow(module, old.sh_offset, old.sh_size, bytes, size);

    module_sections(module)[section].sh_offset = moved;
    module_sections(module)[section].sh_size += size;
    return old.sh_size;
}

static int section_number(const Module *module, const char *name)
{
    return (int)(module_section(module, name) - module_sections(module));
}

int module_add_section(Module *module, const char *name, Elf64_Shdr section)
{
    Elf64_Ehdr old = *module_header(module);
    size_t moved;

    section.sh_name =
        module_extend(module, old.e_shstrndx, name, strlen(name) + 1);
    section.sh_addralign = ALIGNMENT;
    moved = move_and_grow(module, old.e_shoff, old.e_shnum * sizeof(section),
                          &section, sizeof(section));
    module_header(module)->e_shoff = moved;
    return module_header(module)->e_shnum++;
}

int module_add_code(Module *module)
{
    int code = module_add_section(
        module, ".text.survey",
        (Elf64_Shdr){ .sh_type = SHT_PROGBITS,
                      .sh_flags = SHF_ALLOC | SHF_EXECINSTR });

    module_add_section(
        module, ".rela.text.survey",
        (Elf64_Shdr){ .sh_type = SHT_RELA,
                      .sh_link = section_number(module, ".symtab"),
                      .sh_info = code,
                      .sh_entsize = sizeof(Elf64_Rela) });
    return code;
}

size_t module_add_import(Module *module, const char *name)
{
    Elf64_Sym symbol = { .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE) };

    symbol.st_name = module_extend(module, section_number(module, ".strtab"),
                                   name, strlen(name) + 1);
    return module_extend(module, section_number(module, ".symtab"), &symbol,
                         sizeof(symbol)) /
           sizeof(symbol);
}

void module_define(Module *module, const char *name, int section, size_t offset)
{
    size_t nr;
    Elf64_Sym *symbols = module_symbols(module, &nr);
    const char *strings = module_strings(module);

    for (size_t i = 1; i < nr; i++) {
        if (symbols[i].st_shndx == SHN_UNDEF &&
            !strcmp(strings + symbols[i].st_name, name)) {
            symbols[i].st_shndx = section;
            symbols[i].st_value = offset;
        }
    }
}

void module_rename(Module *module, const char *from, const char *to)
{
    const Elf64_Shdr *self =
        module_section(module, ".gnu.linkonce.this_module");
    char *name = memmem(module->bytes + self->sh_offset, self->sh_size, from,
                        strlen(from));

    if (!name) {
        errx(1, "a module is not called %s", from);
    }
    memcpy(name, to, strlen(from) + 1);
}
