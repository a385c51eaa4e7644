/*
 * A C file falls into definitions, and each knows which others it uses
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/review/outline.h"

static const char source[] = "#include <linux/base.h>\n"
                             "#define BASE 0x10 /* table\n"
                             "                     } */\n"
                             "#define AT(n) \\\n"
                             "\t(BASE + (n))\n"
                             "\n"
                             "enum kind { LOW, HIGH };\n"
                             "static int read_one(int n);\n"
                             "static struct box table[] = {\n"
                             "\t/* Not code. */\n"
                             "\t{ \"read_one {\", '(', AT(HIGH) },\n"
                             "};\n"
                             "static int\n"
                             "read_one(int n)\n"
                             "{\n"
                             "#ifdef TABLE\n"
                             "\tif (n) {\n"
                             "\t\treturn table[n].at; // BASE\n"
                             "\t}\n"
                             "#endif\n"
                             "}\n";

/* Each definition as FIRST-LAST:NAME, and then the first lines of its users. */
static char *describe(const Outline *outline)
{
    GPtrArray *all = outline->definitions;
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < all->len; i++) {
        const Definition *used = all->pdata[i];
        g_autofree char *names = strings_join(used->names, ",");

        g_string_append_printf(text, "%u-%u:%s%s", used->first, used->last,
                               names, used->is_function ? "()" : "");
        for (guint j = 0; j < all->len; j++) {
            const Definition *user = all->pdata[j];

            if (definition_uses(user, used)) {
                g_string_append_printf(text, "<%u", user->first);
            }
        }
        g_string_append_c(text, ' ');
    }
    return g_string_free(text, FALSE);
}

static void test_definitions(const void *line_end)
{
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_autofree char *text = g_strjoinv(line_end, lines);
    g_autoptr(Outline) outline = outline_new("a.c", text);
    g_autofree char *found = describe(outline);

    g_assert_cmpstr(found, ==,
                    "2-2:BASE<4 4-5:AT<9 7-7:kind,LOW,HIGH<9 8-8:read_one "
                    "9-12:table<13 13-21:read_one() ");
}

static void test_lines(void)
{
    g_autoptr(Outline) outline = outline_new("a.c", source);

    g_assert_null(outline_find(outline, 6));
    g_assert_cmpuint(outline_find(outline, 10)->first, ==, 9);
    g_assert_false(outline_has_code(outline, 10));
    g_assert_true(outline_has_code(outline, 11));
    g_assert_false(outline_has_code(outline, 100));
}

static void test_cut_short(void)
{
    for (gsize length = 0; length < strlen(source); length++) {
        g_autofree char *text = g_strndup(source, length);
        g_autoptr(Outline) outline = outline_new("a.c", text);

        g_assert_cmpuint(outline->definitions->len, <=, 6);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/outline/definitions", "\n", test_definitions);
    g_test_add_data_func("/outline/crlf", "\r\n", test_definitions);
    g_test_add_func("/outline/lines", test_lines);
    g_test_add_func("/outline/cut-short", test_cut_short);
    return g_test_run();
}
