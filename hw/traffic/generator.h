/*
 * The traffic generator: a PCI function that makes exact traffic
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMULAB_TRAFFIC_GENERATOR_H
#define HW_PMULAB_TRAFFIC_GENERATOR_H

#include "hw/pmulab/traffic/registers.h"
#include "hw/pmulab/traffic/transfer.h"
#include "qom/object.h"

#define TYPE_TRAFFIC_GENERATOR "traffic-generator"
OBJECT_DECLARE_SIMPLE_TYPE(TrafficGenerator, TRAFFIC_GENERATOR)

/* The machine's generator, or NULL. */
TrafficGenerator *traffic_generator_find(void);

/* Those below TRAFFIC_CHANNELS belong to the guest, and the rest to QMP. */
Transfers *traffic_generator_transfers(TrafficGenerator *generator);

/* Makes @request transfer @index, in place of what that was. */
void traffic_generator_start(TrafficGenerator *generator, unsigned index,
                             const TrafficRequest *request);

#endif
