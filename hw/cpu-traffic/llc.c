/*
 * The tags of a write-back last-level cache that several CPU threads share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * A set replaces its oldest line. A hit then changes nothing, unless it makes
 * a line dirty, and so needs no lock.
 */

#include "qemu/osdep.h"
#include "qemu/thread.h"
#include "llc.h"

#define TAG_DIRTY 1
#define TAG_VALID 2
#define TAG_LINE_SHIFT 2

struct LlcSet {
    aligned_uint64_t tags[LLC_WAYS];
    uint8_t oldest;
    QemuSpin lock;
};

void llc_init(Llc *cache, uint32_t lines)
{
    cache->nr_sets = lines / LLC_WAYS;
    cache->sets = g_new0(LlcSet, cache->nr_sets);
    for (uint32_t i = 0; i < cache->nr_sets; i++) {
        qemu_spin_init(&cache->sets[i].lock);
    }
}

void llc_invalidate(Llc *cache)
{
    for (uint32_t i = 0; i < cache->nr_sets; i++) {
        memset(cache->sets[i].tags, 0, sizeof(cache->sets[i].tags));
        cache->sets[i].oldest = 0;
    }
}

/* The way that holds the line whose tag, if dirty, is @dirty; or -1. */
static int llc_set_find(LlcSet *set, uint64_t dirty)
{
#pragma GCC unroll 8
    for (int way = 0; way < LLC_WAYS; way++) {
        if ((qatomic_read_u64(&set->tags[way]) | TAG_DIRTY) == dirty) {
            return way;
        }
    }
    return -1;
}

unsigned llc_access(Llc *cache, uint64_t line, bool store)
{
    LlcSet *set = &cache->sets[line & (cache->nr_sets - 1)];
    uint64_t clean = line << TAG_LINE_SHIFT | TAG_VALID;
    uint64_t dirty = clean | TAG_DIRTY;
    uint8_t oldest = qatomic_load_acquire(&set->oldest);
    int way = llc_set_find(set, dirty);
    unsigned effects = 0;

    if (way >= 0 && (!store || qatomic_read_u64(&set->tags[way]) == dirty)) {
        return 0;
    }

    qemu_spin_lock(&set->lock);
    if (unlikely(set->oldest != oldest)) {
        /* Another CPU has replaced a line since we looked. */
        way = llc_set_find(set, dirty);
    }
    if (way < 0) {
        way = set->oldest % LLC_WAYS;
        if (set->tags[way] & TAG_DIRTY) {
            effects |= LLC_WROTE_BACK;
        }
        /* Like a core that streams writes, expect a store to fill its line. */
        if (!store) {
            effects |= LLC_FETCHED;
        }
        qatomic_set_u64(&set->tags[way], store ? dirty : clean);
        qatomic_store_release(&set->oldest, set->oldest + 1);
    } else if (store) {
        qatomic_set_u64(&set->tags[way], dirty);
    }
    qemu_spin_unlock(&set->lock);
    return effects;
}

static const VMStateField llc_set_fields[] = {
    VMSTATE_UINT64_ARRAY(tags, LlcSet, LLC_WAYS),
    VMSTATE_UINT8(oldest, LlcSet),
    VMSTATE_END_OF_LIST(),
};

static const VMStateDescription vmstate_llc_set = {
    .name = "cpu-traffic/cache/set",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = llc_set_fields,
};

static const VMStateField llc_fields[] = {
    VMSTATE_UINT32_EQUAL(nr_sets, Llc, "the cache's size differs"),
    VMSTATE_STRUCT_VARRAY_POINTER_UINT32(sets, Llc, nr_sets, vmstate_llc_set,
                                         LlcSet),
    VMSTATE_END_OF_LIST(),
};

const VMStateDescription vmstate_llc = {
    .name = "cpu-traffic/cache",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = llc_fields,
};
