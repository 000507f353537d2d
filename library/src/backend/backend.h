/* All that the library asks of a GPU runtime. Streams and events are the vendor's, and a null stream is the
 * default one. A failure is a status, with its cause left in shoal_last_error(). */
#pragma once

#include <shoal/shoal.h>

#include "kernels/abi/mapped_job.h"
#include "kernels/abi/registry.h"

struct device {
    int ordinal;
    char name[256];
    char architecture[32]; /* "sm_90", "gfx90a" */
    int processors, warp;
    int shared_bytes; /* the most that a block may have */
    unsigned features;
    int cooperative_blocks; /* the most in a COOPERATIVE_LAUNCH */
};

const char *backend_name(void);
shoal_status backend_device_count(int *count);
shoal_status backend_get_device(int *ordinal);
shoal_status backend_set_device(int ordinal);

/* The device must be current. */
shoal_status backend_describe(int ordinal, struct device *device);

/* What is current in this thread: a CUDA context, perhaps null, or elsewhere a stand-in for the device. */
void *backend_get_context(void);
shoal_status backend_set_context(void *context);

/* Starts the runtime on the current device, unless the caller has made a context current. The id changes when
 * the device is reset, and is 0 where the back end cannot tell. */
shoal_status backend_identify_context(uint64_t *id);

/* Allocation is legal while any stream is being captured. */
shoal_status backend_malloc(void **memory, size_t bytes);
shoal_status backend_free(void *memory);
shoal_status backend_malloc_pinned(void **memory, size_t bytes);
shoal_status backend_free_pinned(void *memory);
shoal_status backend_memory(size_t *free_bytes, size_t *total_bytes);
bool backend_is_device_memory(const void *pointer);

/* Queues a copy of `runs` runs of `bytes` each, between any two kinds of memory. */
shoal_status backend_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t bytes,
                          size_t runs, void *stream);
shoal_status backend_fill(void *memory, int byte, size_t bytes, void *stream);

shoal_status backend_create_stream(void **stream, bool blocking);
shoal_status backend_destroy_stream(void *stream);
shoal_status backend_synchronize(void *stream);
shoal_status backend_synchronize_device(void);
/* invalid_value for a stream that is not alive, where the runtime checks: CUDA 12 and ROCm 7 may crash. */
shoal_status backend_is_capturing(void *stream, bool *capturing);
/* Two streams that have work in flight never have the same id, as they may the same address. */
shoal_status backend_stream_id(void *stream, uint64_t *id);

/* A graph here is one that is ready to launch. A null one may be destroyed. */
shoal_status backend_begin_capture(void *stream);
shoal_status backend_end_capture(void *stream, void **graph);
shoal_status backend_launch_graph(void *captured, void *stream);
void backend_destroy_graph(void *captured);

/* Has `gone` called once the graph that the stream is capturing has ended, with its clones and launches. It
 * may make no call to the back end. False if the runtime cannot do that. */
bool backend_tie_to_graph(void *stream, void (*gone)(void *), void *argument);

shoal_status backend_create_event(void **event, bool timed);
shoal_status backend_destroy_event(void *event);
shoal_status backend_record(void *event, void *stream);
shoal_status backend_stream_wait(void *stream, void *event);
shoal_status backend_wait(void *event);
bool backend_has_passed(void *event); /* false if in doubt */
shoal_status backend_elapsed_us(void *begin, void *end, double *us);

/* Readies a kernel on the current device, which may wait for running work, and reports how many of its
 * blocks a processor holds at once. Needed once for each device before the kernel's first launch. */
shoal_status backend_load(const struct kernel *kernel, int *resident_blocks);

/* A hint that these kernels and their twins will be loaded. It leaves any failure for backend_load to find.
 */
void backend_preload(const struct kernel *const *list, int count);

/* A batch of matrices, of which copy_box() takes LINE_BYTES of `box_lines` lines. */
struct tensor {
    void *base;
    uint64_t sizes[3];   /* the bytes of a line, the lines of a matrix, and the matrices */
    uint64_t pitches[2]; /* in bytes, between lines and between matrices */
    int box_lines;
};

/* For a device with SM_90A. False if the driver refuses. */
bool backend_map_tensor(struct tensor_map *map, const struct tensor *tensor);

/* A launch BESIDE the one before may run at the same time as that, where the device can; later work still
 * waits for both. `blocks` is at most MAX_BLOCKS: kernels stride over what remains. */
enum order { AFTER, BESIDE };
enum { MAX_BLOCKS = 1 << 22 };
shoal_status backend_launch(const struct kernel *kernel, int blocks, const void *arguments, enum order order,
                            void *stream);
