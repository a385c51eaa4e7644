/*
 * A module whose calls to the kernel can be made to fail
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdlib.h>
#include <string.h>

#include "images/survey/gate.h"
#include "images/survey/guest.h"

/* An int. It is a note, since sysfs shows those as they are in memory. */
#define COUNTDOWN ".note.survey"

#ifdef __aarch64__
#define RELOCATE_ADDRESS R_AARCH64_ABS64
#define COUNT_DOWN_AND_CALL     \
    "ldr x16, gate_countdown\n" \
    "ldr w17, [x16]\n"          \
    "subs w17, w17, 1\n"        \
    "str w17, [x16]\n"          \
    "b.eq gate_refusal\n"       \
    "ldr x16, gate_function\n"  \
    "br x16\n"
#define LOAD_RESULT "ldr x0, gate_result\n"
#else
#define RELOCATE_ADDRESS R_X86_64_64
#define COUNT_DOWN_AND_CALL            \
    "mov gate_countdown(%rip), %r11\n" \
    "decl (%r11)\n"                    \
    "jz gate_refusal\n"                \
    "jmp *gate_function(%rip)\n"
#define LOAD_RESULT "mov gate_result(%rip), %rax\n"
#endif

/* The pattern of a gate, which is copied and never runs here. */
__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        "gate_start:\n" COUNT_DOWN_AND_CALL "gate_refusal:\n" LOAD_RESULT
        "ret\n"
        ".balign 8\n"
        "gate_countdown: .quad 0\n"
        "gate_function: .quad 0\n"
        "gate_result: .quad 0\n"
        "gate_end:\n"
        ".popsection\n");

#pragma GCC visibility push(hidden)
extern const char gate_start[], gate_refusal[], gate_countdown[],
    gate_function[], gate_result[], gate_end[];
#pragma GCC visibility pop

static size_t offset_of(const char *label)
{
    return (uintptr_t)label - (uintptr_t)gate_start;
}

static void add_relocation(Module *module, int section, size_t offset,
                           size_t symbol)
{
    const Elf64_Rela relocation = { offset,
                                    ELF64_R_INFO(symbol, RELOCATE_ADDRESS), 0 };

    module_extend(module, section, &relocation, sizeof(relocation));
}

/* Returns the number of its symbol. */
static size_t add_countdown(Module *module, int value)
{
    int section = module_add_section(
        module, COUNTDOWN,
        (Elf64_Shdr){ .sh_type = SHT_NOTE, .sh_flags = SHF_ALLOC | SHF_WRITE });
    size_t symbol = module_add_import(module, COUNTDOWN);

    module_define(module, COUNTDOWN, section,
                  module_extend(module, section, &value, sizeof(value)));
    return symbol;
}

Module gate_module(const Module *module, const List *names, long result,
                   int nth)
{
    Module copy = module_copy(module);
    int code = module_add_code(&copy), relocations = code + 1;
    size_t countdown = add_countdown(&copy, nth);
    size_t size = offset_of(gate_end);
    char *gate = memcpy(allocate(size), gate_start, size);

    memcpy(gate + offset_of(gate_result), &result, sizeof(result));
    for (int i = 0; i < names->length; i++) {
        size_t at = module_extend(&copy, code, gate, size);

        module_define(&copy, names->items[i], code,
                      nth == GATE_EVERY_CALL ? at + offset_of(gate_refusal)
                                             : at);
        add_relocation(&copy, relocations, at + offset_of(gate_countdown),
                       countdown);
        add_relocation(&copy, relocations, at + offset_of(gate_function),
                       module_add_import(&copy, names->items[i]));
    }
    free(gate);
    return copy;
}

int gate_calls(const char *name)
{
    size_t size;
    const int *left = (void *)guest_read_bytes(
        text("/sys/module/%s/notes/" COUNTDOWN, name), &size);

    return left && size == sizeof(*left) ? GATE_NO_CALL - *left : -1;
}
