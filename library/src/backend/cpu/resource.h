/* Memory, streams and events are kept on record, so that a stale or foreign one is refused as a GPU's runtime
 * refuses it. */
#pragma once

#include "backend/cpu/device.h"

enum resource_kind { DEVICE_MEMORY, PINNED_MEMORY, REGISTERED_MEMORY, STREAM, EVENT };

size_t physical_bytes(void);

shoal_status create_resource(enum resource_kind kind, size_t bytes, void **address);
shoal_status check_resource(enum resource_kind kind, const void *address);
shoal_status destroy_resource(enum resource_kind kind, void *address);

/* The kernels that have been loaded on the current device. */
shoal_status note_loaded(const void *kernel);
bool is_loaded(const void *kernel);
