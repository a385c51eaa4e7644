/*
 * A C file as definitions that name one another
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/outline.h"

#define COMMENT_OR_LITERAL \
    "/\\*.*?\\*/|//[^\n]*|\"(?:\\\\.|[^\"\\\\\n])*\"|'(?:\\\\.|[^'\\\\\n])*'"
#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
/* What ends the part of a definition that has its name. */
#define AFTER_NAME "=({[;"

/* A literal stays as an empty one, and a comment keeps its line ends. */
static gboolean blank_out(const GMatchInfo *match, GString *code, void *unused)
{
    g_autofree char *text = g_match_info_fetch(match, 0);

    g_string_append(code, *text == '/' ? " " : "\"\"");
    for (const char *at = text; (at = strchr(at, '\n')); at++) {
        g_string_append_c(code, '\n');
    }
    return FALSE;
}

static GPtrArray *list_code(const char *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new(COMMENT_OR_LITERAL, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autofree char *code =
        g_regex_replace_eval(regex, text, -1, 0, 0, blank_out, NULL, NULL);
    GPtrArray *lines = split_lines(code);

    for (guint i = 0; i < lines->len; i++) {
        g_strstrip(lines->pdata[i]);
    }
    return lines;
}

static GPtrArray *list_words(const char *code, gsize length)
{
    g_autofree char *copy = g_strndup(code, length);

    return split_words(g_strcanon(copy, WORD_CHARACTERS, ' '));
}

static gboolean is_macro(const char *code)
{
    return *code == '#' &&
           g_str_has_prefix(code + strspn(code, "# \t"), "define");
}

static GPtrArray *find_names(const char *code)
{
    gsize length = strcspn(code, AFTER_NAME);
    g_autoptr(GPtrArray) head = list_words(code, length);
    GPtrArray *names;

    if (g_str_has_prefix(code, "enum") && code[length] == '{') {
        names = list_words(code, strlen(code));
        g_ptr_array_remove_index(names, 0);
        return names;
    }
    names = strings_new();
    if (is_macro(code) && head->len > 1) {
        strings_add(names, "%s", (char *)head->pdata[1]);
    } else if (head->len) {
        strings_add(names, "%s", (char *)head->pdata[head->len - 1]);
    }
    return names;
}

static void add_definition(Outline *outline, const GString *code, guint first,
                           guint last)
{
    g_autoptr(GPtrArray) words = list_words(code->str, code->len);
    Definition definition = {
        .names = find_names(code->str),
        .words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .first = first,
        .last = last,
        .is_function = !is_macro(code->str) && g_str_has_suffix(code->str, "}"),
        .outline = outline,
    };

    for (guint i = 0; i < words->len; i++) {
        g_hash_table_add(definition.words, g_strdup(words->pdata[i]));
    }
    g_ptr_array_add(outline->definitions,
                    g_memdup2(&definition, sizeof(definition)));
}

static void definition_free(void *data)
{
    Definition *definition = data;

    g_ptr_array_unref(definition->names);
    g_hash_table_unref(definition->words);
    g_free(definition);
}

static int count_opened(const char *line)
{
    int opened = 0;

    for (; *line; line++) {
        opened +=
            (*line == '{' || *line == '(') - (*line == '}' || *line == ')');
    }
    return opened;
}

static gboolean is_whole(const GString *code, int depth)
{
    char last = code->str[code->len - 1];

    return is_macro(code->str) ? last != '\\'
                               : depth <= 0 && (last == ';' || last == '}');
}

Outline *outline_new(const char *path, const char *text)
{
    Outline *outline = g_new(Outline, 1);
    g_autoptr(GString) code = g_string_new(NULL);
    guint first = 0;
    int depth = 0;

    *outline = (Outline){ g_strdup(path), list_code(text),
                          g_ptr_array_new_with_free_func(definition_free) };
    for (guint number = 1; number <= outline->code->len; number++) {
        const char *line = outline->code->pdata[number - 1];

        if (code->len) {
            g_string_append_c(code, ' ');
        } else if (!*line || (*line == '#' && !is_macro(line))) {
            continue;
        } else {
            first = number;
            depth = 0;
        }
        g_string_append(code, line);
        depth += count_opened(line);
        if (is_whole(code, depth)) {
            add_definition(outline, code, first, number);
            g_string_truncate(code, 0);
        }
    }
    return outline;
}

void outline_free(void *data)
{
    Outline *outline = data;

    g_free(outline->path);
    g_ptr_array_unref(outline->code);
    g_ptr_array_unref(outline->definitions);
    g_free(outline);
}

const Definition *outline_find(const Outline *outline, guint number)
{
    for (guint i = 0; i < outline->definitions->len; i++) {
        const Definition *definition = outline->definitions->pdata[i];

        if (definition->first <= number && number <= definition->last) {
            return definition;
        }
    }
    return NULL;
}

gboolean outline_has_code(const Outline *outline, guint number)
{
    return number && number <= outline->code->len &&
           *(char *)outline->code->pdata[number - 1];
}

static gboolean has_only_name(const Definition *definition, const char *name)
{
    return definition->names->len == 1 &&
           g_str_equal(definition->names->pdata[0], name);
}

gboolean definition_uses(const Definition *user, const Definition *used)
{
    for (guint i = 0; user != used && i < used->names->len; i++) {
        const char *name = used->names->pdata[i];

        if (g_hash_table_contains(user->words, name) &&
            !has_only_name(user, name)) {
            return TRUE;
        }
    }
    return FALSE;
}
