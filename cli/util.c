/*
 * Errors, text files and pmulab's own files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "cli/util.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/child.h"

static void set_error(GError **error, int number, const char *format,
                      va_list arguments) G_GNUC_PRINTF(3, 0);

static void set_error(GError **error, int number, const char *format,
                      va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);

    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s%s%s", text,
                number ? ": " : "", number ? g_strerror(number) : "");
}

gboolean fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    set_error(error, 0, format, arguments);
    va_end(arguments);
    return FALSE;
}

gboolean fail_errno(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    set_error(error, errno, format, arguments);
    va_end(arguments);
    return FALSE;
}

void say(const char *format, ...)
{
    g_autofree char *text = NULL;
    g_autofree char *clean = NULL;
    va_list arguments;

    va_start(arguments, format);
    text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    clean = printable(text, -1);
    fprintf(stderr, "pmulab: %s\n", clean);
}

int give_up(const GError *error)
{
    if (interruption()) {
        say("interrupted");
        return 128 + interruption();
    }
    say("%s", error->message);
    return EXIT_CANNOT_RUN;
}

char *data_path(const char *relative)
{
    const char *checkout = g_getenv("PMULAB_DATA");
    g_autofree char *self = NULL;
    g_autofree char *path = NULL;

    if (checkout) {
        return g_build_filename(checkout, relative, NULL);
    }
    self = g_file_read_link("/proc/self/exe", NULL);
    path = g_build_filename(self, "../../share/pmulab", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}

GBytes *read_bytes(const char *path, gsize limit, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    guint8 block[0x10000];
    ssize_t got = -1;

    while (fd >= 0 && bytes->len <= limit &&
           (got = read(fd, block, sizeof(block))) > 0) {
        g_byte_array_append(bytes, block, got);
    }
    if (got < 0) {
        fail_errno(error, "cannot read %s", path);
    } else if (got > 0) {
        fail(error, "%s is larger than the limit of %zu KiB", path,
             limit / 1024);
    }
    if (fd >= 0) {
        close(fd);
    }
    return got ? NULL : g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

char *decode_text(GBytes *bytes, const char *name, GError **error)
{
    gsize length;
    const char *data = g_bytes_get_data(bytes, &length);
    g_autoptr(GString) text = g_string_new_len(data, (gssize)length);
    const char *end;
    int line = 1;

    if (g_str_has_prefix(text->str, "\xef\xbb\xbf")) {
        g_string_erase(text, 0, 3);
    }
    if (!g_utf8_validate_len(text->str, text->len, &end)) {
        for (const char *c = text->str; c < end; c++) {
            line += *c == '\n';
        }
        fail(error, "%s:%d: not UTF-8 text; save the file as UTF-8", name,
             line);
        return NULL;
    }
    length = 0;
    for (const char *c = text->str; *c; c++) {
        if (*c != '\r') {
            text->str[length++] = *c;
        } else if (c[1] != '\n') {
            text->str[length++] = '\n';
        }
    }
    return g_strndup(text->str, length);
}

char *read_text(const char *path, gsize limit, GError **error)
{
    g_autoptr(GBytes) bytes = read_bytes(path, limit, error);

    return bytes ? decode_text(bytes, path, error) : NULL;
}

char *read_note(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text)
                                                        : NULL;
}

gboolean write_all(int fd, const void *data, gsize length)
{
    const char *next = data;

    while (length) {
        ssize_t done = write(fd, next, length);

        if (done >= 0) {
            next += done;
            length -= done;
        } else if (errno != EINTR) {
            return FALSE;
        }
    }
    return TRUE;
}

/* Writes in place, since a user may name /dev/stdout or a pipe. */
gboolean write_file(const char *path, const void *data, gssize length,
                    GError **error)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    gboolean done =
        (fd >= 0 &&
         write_all(fd, data, length < 0 ? strlen(data) : (gsize)length)) ||
        fail_errno(error, "cannot write %s", path);

    if (fd >= 0) {
        close(fd);
    }
    return done;
}

gboolean make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail_errno(error, "cannot create %s", path);
}

static int remove_entry(const char *path, const struct stat *info, int type,
                        struct FTW *place)
{
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

GPtrArray *list_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GPtrArray *names = strings_new();
    const char *name;

    while (folder && (name = g_dir_read_name(folder))) {
        g_ptr_array_add(names, g_strdup(name));
    }
    strings_sort(names);
    return names;
}

static void add_files(GPtrArray *files, const char *top, const char *relative)
{
    g_autofree char *folder = g_build_filename(top, relative, NULL);
    g_autoptr(GPtrArray) names = list_folder(folder);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *below =
            g_build_filename(relative, names->pdata[i], NULL);
        g_autofree char *path = g_build_filename(top, below, NULL);
        struct stat info;

        if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode)) {
            add_files(files, top, below);
        } else {
            g_ptr_array_add(files, g_steal_pointer(&below));
        }
    }
}

GPtrArray *list_files(const char *folder)
{
    GPtrArray *files = strings_new();

    add_files(files, folder, "");
    return files;
}

GPtrArray *strings_new(void)
{
    return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

void strings_add(GPtrArray *strings, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(strings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

gboolean strings_contain(GPtrArray *strings, const char *string)
{
    return g_ptr_array_find_with_equal_func(strings, string, g_str_equal, NULL);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(GPtrArray *strings)
{
    g_ptr_array_sort(strings, compare_strings);
}

char *strings_join(GPtrArray *strings, const char *separator)
{
    return strings->len ? g_strjoinv(separator, (char **)strings->pdata)
                        : g_strdup("");
}

char *strings_quote(GPtrArray *strings)
{
    static const char plain[] =
        G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
    g_autoptr(GPtrArray) words = strings_new();

    for (guint i = 0; i < strings->len; i++) {
        const char *word = strings->pdata[i];

        g_ptr_array_add(words, *word && !word[strspn(word, plain)]
                                   ? g_strdup(word)
                                   : g_shell_quote(word));
    }
    return strings_join(words, " ");
}

GPtrArray *split_words(const char *text)
{
    g_auto(GStrv) pieces = g_strsplit_set(text ? text : "", " \t\n", -1);
    GPtrArray *words = strings_new();

    for (char **piece = pieces; *piece; piece++) {
        if (**piece) {
            g_ptr_array_add(words, g_strdup(*piece));
        }
    }
    return words;
}

gboolean parse_size(const char *text, guint64 *size)
{
    static const char *const units[] = { "", "KiB", "MiB", "GiB", "TiB" };
    char *end;
    guint64 count = g_ascii_strtoull(text, &end, 10);

    if (!g_ascii_isdigit(*text) || count == G_MAXUINT64) {
        return FALSE;
    }
    end += *end == ' ';
    for (guint i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strcasecmp(end, units[i]) == 0) {
            return g_uint64_checked_mul(size, count, 1ULL << (10 * i));
        }
    }
    return FALSE;
}

gboolean parse_switch(const char *text, gboolean *on)
{
    static const char *const words[] = { "off", "on",    "no",
                                         "yes", "false", "true" };

    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(text, words[i]) == 0) {
            *on = i % 2 == 1;
            return TRUE;
        }
    }
    return FALSE;
}

char *printable(const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    GString *clean = g_string_new(NULL);

    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        gunichar c = g_utf8_get_char(next);
        gboolean bad = g_unichar_iscntrl(c) || c == 0xfffe || c == 0xffff;

        if (c != '\r') {
            g_string_append_unichar(clean,
                                    bad && c != '\n' && c != '\t' ? '?' : c);
        }
    }
    return g_string_free(clean, FALSE);
}
