/*
 * The uncore PMUs, which sysfs calls event sources, and requests to them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "images/survey/inventory.h"
#include "images/survey/source.h"

static const char *const word_names[] = { "config", "config1", "config2" };

Source *sources;

static Source *source_reuse(const char *name)
{
    static Source **known;
    static int nr_known;
    Source **larger;

    for (int i = 0; i < nr_known; i++) {
        if (!strcmp(known[i]->name, name)) {
            return known[i];
        }
    }
    larger = allocate((nr_known + 1) * sizeof(Source *));
    for (int i = 0; i < nr_known; i++) {
        larger[i] = known[i];
    }
    free(known);
    known = larger;
    known[nr_known] = allocate(sizeof(Source));
    known[nr_known]->name = name;
    known[nr_known]->kind = source_kind(name);
    return known[nr_known++];
}

void sources_scan(void)
{
    /* The CPU's own PMU has "cpus" in place of this file. */
    List masks = guest_glob(SOURCE_PATH "*/cpumask");
    Source **link = &sources;

    for (int i = 0; i < masks.length; i++) {
        const char *name = masks.items[i] + strlen(SOURCE_PATH);
        Source *source =
            source_reuse(text("%.*s", (int)strcspn(name, "/"), name));
        const char *type = source_read(source, "type");

        if (inventory_hides(source->name)) {
            continue;
        }
        source->type = type ? atoi(type) : -1;
        source->cpus = guest_read_cpus(masks.items[i]);
        *link = source;
        link = &source->next;
    }
    *link = NULL;
}

const char *sources_describe(void)
{
    List names = { 0 };

    for (const Source *source = sources; source; source = source->next) {
        list_add(&names, source->name);
    }
    return names.length ? list_join(&names, " ") : "no PMU";
}

Source *source_find(const char *name)
{
    Source *source = sources;

    while (source && strcmp(source->name, name)) {
        source = source->next;
    }
    return source;
}

const char *source_kind(const char *name)
{
    char *kind = text("%s", name), *end = kind;

    for (; *name; name++) {
        if (!isdigit(*name)) {
            *end++ = *name;
        }
    }
    end -= end > kind && end[-1] == '_';
    *end = '\0';
    return kind;
}

char *source_read(const Source *source, const char *file)
{
    return guest_read(text(SOURCE_PATH "%s/%s", source->name, file));
}

static int word_of(const char *name)
{
    for (int word = 0; word < CONFIG_WORDS; word++) {
        if (!strcmp(name, word_names[word])) {
            return word;
        }
    }
    return -1;
}

/* Its mask is 0 if the file describes no field. */
static Field field_read(const char *path)
{
    /* As in "config:0-7,21". */
    List parts = list_split(guest_read(path), ":,");
    Field field = { basename(path), parts.length ? word_of(parts.items[0]) : -1,
                    0 };

    for (int i = 1; field.word >= 0 && i < parts.length; i++) {
        char *end;
        unsigned long bit = strtoul(parts.items[i], &end, 10);
        unsigned long last = *end == '-' ? strtoul(end + 1, NULL, 10) : bit;

        for (; bit <= last && bit < 64; bit++) {
            field.mask |= UINT64_C(1) << bit;
        }
    }
    return field;
}

static bool is_hidden(const Source *source, const char *folder,
                      const char *file)
{
    return inventory_hides(text("%s/%s/%s", source->kind, folder, file));
}

int source_fields(Source *source)
{
    List files;
    int hidden;

    if (source->fields) {
        return source->nr_fields;
    }
    files = guest_glob(text(SOURCE_PATH "%s/format/*", source->name));
    hidden = source->nr_slots = files.length;
    source->fields = allocate((files.length + 1) * sizeof(Field));
    for (int i = 0; i < files.length; i++) {
        Field field = field_read(files.items[i]);

        if (field.mask && is_hidden(source, "format", field.name)) {
            source->fields[--hidden] = field;
        } else if (field.mask) {
            source->fields[source->nr_fields++] = field;
        }
    }
    return source->nr_fields;
}

const Field *source_field(Source *source, const char *name)
{
    source_fields(source);
    for (int i = 0; i < source->nr_slots; i++) {
        if (source->fields[i].mask && !strcmp(source->fields[i].name, name)) {
            return &source->fields[i];
        }
    }
    return NULL;
}

List source_events(const Source *source)
{
    List files = guest_glob(text(SOURCE_PATH "%s/events/*", source->name));
    List names = { 0 };

    for (int i = 0; i < files.length; i++) {
        const char *name = basename(files.items[i]);

        /* NAME.scale and NAME.unit describe an event. */
        if (!strchr(name, '.') && !is_hidden(source, "events", name)) {
            list_add(&names, name);
        }
    }
    return names;
}

int field_width(const Field *field)
{
    return __builtin_popcountll(field->mask);
}

uint64_t field_max(const Field *field)
{
    return UINT64_MAX >> (64 - field_width(field));
}

Request request_new(Source *source)
{
    return (Request){ source,
                      .cpu = source->cpus ? __builtin_ctzll(source->cpus) : 0 };
}

uint64_t request_get(const Request *request, const Field *field)
{
    uint64_t value = 0, bit = 1;

    for (uint64_t rest = field->mask; rest; rest &= rest - 1, bit <<= 1) {
        value |= request->config[field->word] & rest & -rest ? bit : 0;
    }
    return value;
}

void request_set(Request *request, const Field *field, uint64_t value)
{
    request->config[field->word] &= ~field->mask;
    for (uint64_t rest = field->mask; rest; rest &= rest - 1, value >>= 1) {
        request->config[field->word] |= value & 1 ? rest & -rest : 0;
    }
}

bool request_equal(const Request *a, const Request *b)
{
    return a->source == b->source && a->cpu == b->cpu &&
           !memcmp(a->config, b->config, sizeof(a->config));
}

static const char *request_parse_term(Request *request, char *term)
{
    const char *name = strsep(&term, "=");
    const Field *field = source_field(request->source, name);
    uint64_t value = term ? strtoull(term, NULL, 0) : 1;

    if (word_of(name) >= 0) {
        request->config[word_of(name)] |= value;
    } else if (field && value > field_max(field)) {
        return text("%s=%#" PRIx64 " does not fit its field", name, value);
    } else if (field) {
        request_set(request, field, value);
    } else if (strcmp(name, "period")) {
        return text("%s is no field of the PMU", name);
    }
    return NULL;
}

const char *request_parse(Request *request, const char *terms)
{
    List list = list_split(terms, ",");

    for (int i = 0; i < list.length; i++) {
        const char *named = strchr(list.items[i], '=')
                                ? NULL
                                : source_read(request->source,
                                              text("events/%s", list.items[i]));
        List parts = list_split(named ? named : list.items[i], ",");

        for (int j = 0; j < parts.length; j++) {
            const char *problem = request_parse_term(request, parts.items[j]);

            if (problem) {
                return problem;
            }
        }
    }
    return NULL;
}

const char *request_spell(const Request *request)
{
    Source *source = request->source;
    Request rest = *request;
    const char *terms = "";

    for (int i = 0; i < source_fields(source); i++) {
        const Field *field = &source->fields[i];
        uint64_t value = request_get(&rest, field);

        if (value) {
            terms = text("%s,%s=%#" PRIx64, terms, field->name, value);
            request_set(&rest, field, 0);
        }
    }
    for (int word = 0; word < CONFIG_WORDS; word++) {
        if (rest.config[word]) {
            terms = text("%s,%s=%#" PRIx64, terms, word_names[word],
                         rest.config[word]);
        }
    }
    return text("%s/%s/", source->name, *terms ? terms + 1 : "config=0");
}

const char *request_name(const Request *request)
{
    /* A lone CPU can be whichever one happened to load the driver. */
    return __builtin_popcountll(request->source->cpus) > 1
               ? text("%s on CPU %d", request_spell(request), request->cpu)
               : request_spell(request);
}

struct perf_event_attr request_attr(const Request *request)
{
    return (struct perf_event_attr){
        .type = request->source->type,
        .config = request->config[0],
        .config1 = request->config[1],
        .config2 = request->config[2],
        .read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
    };
}

int attr_open(struct perf_event_attr *attr, int pid, int cpu, int group)
{
    int fd;

    attr->size = sizeof(*attr);
    fd = syscall(SYS_perf_event_open, attr, pid, cpu, group,
                 PERF_FLAG_FD_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

int request_open(const Request *request, int group, bool enabled)
{
    struct perf_event_attr attr = request_attr(request);

    attr.disabled = !enabled;
    return attr_open(&attr, -1, request->cpu, group);
}

int request_try(const Request *request, int group)
{
    /* A member is enabled, or some drivers would leave it out of account. */
    int fd = request_open(request, group, group >= 0);

    if (fd < 0) {
        return -fd;
    }
    close(fd);
    return 0;
}

void request_complete(Request *request)
{
    if (!request_try(request, -1)) {
        return;
    }
    for (int i = 0; i < source_fields(request->source); i++) {
        const Field *field = &request->source->fields[i];
        Request completed = *request;

        completed.config[field->word] |= field->mask;
        /* The first word says what to count. */
        if (field->word && !request_try(&completed, -1)) {
            *request = completed;
            return;
        }
    }
}
