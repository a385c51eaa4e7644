/*
 * Seeded damage to a text
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "tests/unit/mutate.h"

#include <string.h>

#define MOST_EDITS 3

static const char *const awkward[] = {
    "\n",
    "\r",
    "\r\n",
    "\t",
    " ",
    "#",
    "=",
    ".",
    ",",
    ":",
    "'",
    "\"",
    "\\",
    "/",
    "%s%n",
    "é",
    "\xef\xbb\xbf",
    "0",
    "-1",
    "0x",
    "4294967296",
    "18446744073709551615",
    "18446744073709551616",
    NULL,
};

static gssize below(GRand *dice, gsize limit)
{
    return g_rand_int_range(dice, 0, (gint32)limit);
}

static const char *pick(GRand *dice, const char *const *list)
{
    return list[below(dice, g_strv_length((char **)list))];
}

/* Where the line, or failing that the word, that holds @at starts. */
static gssize boundary(const GString *text, gssize at)
{
    char separator = strchr(text->str, '\n') ? '\n' : ' ';

    while (at > 0 && text->str[at - 1] != separator) {
        at--;
    }
    return at;
}

static void edit(GRand *dice, GString *text, const char *const *tokens)
{
    gssize at = below(dice, text->len + 1);
    gssize length = below(dice, text->len - at + 1);
    gssize start = boundary(text, at);
    gssize whole = boundary(text, at + length) - start;
    g_autofree char *copy = g_strndup(text->str + start, whole);

    switch (below(dice, 9)) {
    case 0:
        g_string_insert_c(text, at, (char)below(dice, 256));
        break;
    case 1:
        g_string_erase(text, at, MIN(length, 4));
        break;
    case 2:
        g_string_truncate(text, at);
        break;
    case 3:
        g_string_erase(text, start, whole);
        break;
    case 4:
        g_string_insert(text, start, copy);
        break;
    case 5:
        g_string_insert(text, at, pick(dice, awkward));
        break;
    case 6:
        g_string_insert(text, at, pick(dice, tokens));
        break;
    default:
        g_string_insert(text, start, pick(dice, tokens));
    }
}

GString *mutate(GRand *dice, const char *const *samples,
                const char *const *tokens)
{
    GString *text = g_string_new(pick(dice, samples));

    for (gssize left = below(dice, MOST_EDITS); left >= 0; left--) {
        edit(dice, text, tokens);
    }
    return text;
}
