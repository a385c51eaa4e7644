/*
 * A kernel module's file, in memory
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The kernel has loaded every file that comes here, so its headers are sound.
 */

#ifndef SURVEY_MODULE_H
#define SURVEY_MODULE_H

#include <elf.h>

#include "images/survey/text.h"

typedef struct Module {
    char *bytes;
    size_t size;
} Module;

/* Each KEY=VALUE that modinfo would print. */
List module_info(const Module *module);
/* The kernel's symbols that it uses. */
List module_imports(const Module *module);

/* The two names have the same length. */
void module_rename(Module *module, const char *from, const char *to);

/* The calls below change only a copy. The caller frees its bytes. */
Module module_copy(const Module *module);
/* Returns the number of a new, empty section. */
int module_add_section(Module *module, const char *name, Elf64_Shdr section);
/* Returns a new, empty section of code. The next has its relocations. */
int module_add_code(Module *module);
/* Returns where in the section the new bytes are. */
size_t module_extend(Module *module, int section, const void *bytes,
                     size_t size);
/* Returns the number of a new symbol, for which the kernel gives @name. */
size_t module_add_import(Module *module, const char *name);
/* Links the module's uses of the import @name to a place of its own. */
void module_define(Module *module, const char *name, int section,
                   size_t offset);

#endif
