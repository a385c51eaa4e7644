/*
 * Errors, text files and pmulab's own files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef CLI_UTIL_H
#define CLI_UTIL_H

#include <gio/gio.h>
#include <glib/gstdio.h>

enum {
    EXIT_KERNEL_REPORT = 123,
    EXIT_TIMEOUT = 124,
    EXIT_CANNOT_RUN = 125,
};

#define KIB G_GUINT64_CONSTANT(1024)
#define MIB (1024 * KIB)

/* These set @error and return FALSE; the second appends errno's meaning. */
gboolean fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean fail_errno(GError **error, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* One line from pmulab itself, on stderr. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints @error and returns the status with which to exit. */
int give_up(const GError *error);

/* A path below pmulab's own files, in the checkout or as installed. */
char *data_path(const char *relative);

/* Reads all of @path, which may be a pipe; refuses more than @limit bytes. */
GBytes *read_bytes(const char *path, gsize limit, GError **error);

/* A user's text file as UTF-8, with no byte-order mark and LF line ends. */
char *read_text(const char *path, gsize limit, GError **error);
/* The same for bytes that came from the file called @name. */
char *decode_text(GBytes *bytes, const char *name, GError **error);

/* One of our own small files without its last newline, or NULL. */
char *read_note(const char *folder, const char *name);

gboolean write_file(const char *path, const void *data, gssize length,
                    GError **error);
gboolean write_all(int fd, const void *data, gsize length);
gboolean make_folder(const char *path, GError **error);
void remove_tree(const char *path);

/* A folder's entries in order; none if it cannot be read. */
GPtrArray *list_folder(const char *path);
/* The files below @folder, in order, as paths relative to it. */
GPtrArray *list_files(const char *folder);

GPtrArray *strings_new(void);
void strings_add(GPtrArray *strings, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
gboolean strings_contain(GPtrArray *strings, const char *string);
void strings_sort(GPtrArray *strings);
char *strings_join(GPtrArray *strings, const char *separator);
/* The words as a command line that can be pasted into a shell. */
char *strings_quote(GPtrArray *strings);
/* Splits at blanks, with no quoting. */
GPtrArray *split_words(const char *text);

/* Takes a count with an optional suffix from KiB to TiB. */
gboolean parse_size(const char *text, guint64 *size);
/* Takes on, yes, true, off, no and false, in any case. */
gboolean parse_switch(const char *text, gboolean *on);

/* A copy that is valid UTF-8, with no control character but tab and newline. */
char *printable(const char *text, gssize length);

#endif
