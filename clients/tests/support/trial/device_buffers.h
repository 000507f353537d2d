/* All the device memory of a call, as regions of one host buffer that can be compared byte for byte. */
#pragma once

#include <shoal/shoal.h>
#include <stdbool.h>

/* Where the regions lie on the device. The cpu back end puts an isolated region against a page that cannot
 * be touched, at its end or at its start. On a GPU it has an allocation of exactly its size. */
enum isolation { TOGETHER, GUARD_AFTER, GUARD_BEFORE };

/* Runs that adjoin on the host and are `pitch` apart on the device, which lets a small operand span
 * gigabytes. Only an isolated region may have several. */
struct buffer_region {
    const char *name;
    size_t run_bytes, runs, pitch;
    size_t offset; /* in the host buffers */
    char *device;
    void *allocation;
    size_t allocated_bytes;
};

struct device_buffers {
    enum isolation isolation;
    struct buffer_region *regions;
    int count;
    size_t bytes;
    char *before, *after; /* the call */
    struct block {
        char *memory;
        char *pinned; /* holds `before` and `after` */
        size_t bytes;
    } block; /* of regions that lie together */
};

int add_region(struct device_buffers *buffers, const char *name, size_t run_bytes, size_t runs, size_t pitch);

/* Allocates everything, after the last add_region. */
shoal_status allocate_buffers(struct device_buffers *buffers);
void free_buffers(struct device_buffers *buffers);

/* Queues a copy of `before` to the device. For regions that lie together, it does not wait. */
shoal_status upload_buffers(const struct device_buffers *buffers, void *stream);

/* Fills `after`, once the stream's work is done. */
shoal_status download_buffers(const struct device_buffers *buffers, void *stream);

/* The region that holds this byte of the host buffers, or the last before it. */
const struct buffer_region *region_at(const struct device_buffers *buffers, size_t offset);
