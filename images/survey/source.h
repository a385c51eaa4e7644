/*
 * The uncore PMUs, which sysfs calls event sources, and requests to them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef SURVEY_SOURCE_H
#define SURVEY_SOURCE_H

#include <linux/perf_event.h>

#include "images/survey/guest.h"

#define SOURCE_PATH "/sys/bus/event_source/devices/"
#define CONFIG_WORDS 3
/* Every value is tried in a field that names an event, and is no wider. */
#define NARROW_CODE 8
/* More than any PMU has counters. */
#define CROWD 12

/* A file in a PMU's format folder: some bits of config, config1 or config2. */
typedef struct Field {
    const char *name;
    int word;
    uint64_t mask;
} Field;

typedef struct Source {
    const char *name;
    /* The name without digits, which PMUs of one design share. */
    const char *kind;
    uint32_t type;
    /* Its cpumask. */
    uint64_t cpus;
    /* Read on first use; see source_fields(). */
    Field *fields;
    int nr_fields;
    /* Hidden fields take the last slots, since an event may name one. */
    int nr_slots;
    struct Source *next;
} Source;

typedef struct Request {
    Source *source;
    uint64_t config[CONFIG_WORDS];
    int cpu;
} Request;

/* In order of name. */
extern Source *sources;

/* Looks again. A PMU that is still there, or is back, keeps its Source. */
void sources_scan(void);
/* Their names. */
const char *sources_describe(void);
Source *source_find(const char *name);
/* What a name, with or without its numbers, has in common with its kind. */
const char *source_kind(const char *name);
char *source_read(const Source *source, const char *file);
/* Fills in the fields, and returns how many there are. */
int source_fields(Source *source);
const Field *source_field(Source *source, const char *name);
/* The names in its events folder. */
List source_events(const Source *source);

int field_width(const Field *field);
uint64_t field_max(const Field *field);

/* All zeroes, on the first CPU of the cpumask. */
Request request_new(Source *source);
uint64_t request_get(const Request *request, const Field *field);
void request_set(Request *request, const Field *field, uint64_t value);
bool request_equal(const Request *a, const Request *b);
/* Applies perf's "NAME,TERM=VALUE". Returns NULL, or what is wrong with it. */
const char *request_parse(Request *request, const char *terms);
/* As perf would take it, and with its CPU if the PMU has several. */
const char *request_name(const Request *request);
const char *request_spell(const Request *request);

struct perf_event_attr request_attr(const Request *request);
/* Both return a descriptor, or a negative errno. @group is -1 for a leader. */
int attr_open(struct perf_event_attr *attr, int pid, int cpu, int group);
int request_open(const Request *request, int group, bool enabled);
/* Opens it disabled and closes it. Returns 0 or an errno. */
int request_try(const Request *request, int group);

/*
 * Some drivers insist on a filter. If @request is refused, this looks for a
 * field that makes it acceptable when all its bits are set.
 */
void request_complete(Request *request);

#endif
