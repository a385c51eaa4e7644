/*
 * What the driver offers, and the part of that which the survey passes over
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdio.h>

#include "images/random/machine.h"
#include "images/survey/inventory.h"
#include "images/survey/source.h"

static void print_item(const char *item)
{
    printf("offers\t%s\n", item);
}

static void print_kind(Source *source)
{
    List events = source_events(source);

    print_item(source->kind);
    for (int i = 0; i < source_fields(source); i++) {
        print_item(text("%s/format/%s", source->kind, source->fields[i].name));
    }
    for (int i = 0; i < events.length; i++) {
        print_item(text("%s/events/%s", source->kind, events.items[i]));
    }
}

void inventory_print(void)
{
    List kinds = { 0 };

    for (Source *source = sources; source; source = source->next) {
        print_item(source->name);
        if (!list_has(&kinds, source->kind)) {
            list_add(&kinds, source->kind);
            print_kind(source);
        }
    }
}

/* The oracle draws events, so it must not see those PMUs either. */
void inventory_hide(char *const *items)
{
    machine.ignored = items;
}

bool inventory_hides(const char *item)
{
    return machine_ignores(item);
}
