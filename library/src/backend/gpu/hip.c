#include <stdio.h>
#include <string.h>

#include "backend/gpu/amd_targets.h"
#include "backend/gpu/runtime.h"

const char *backend_name(void)
{
    return "hip";
}

/* HIP has one context for each device, so the ordinal stands for it. */
void *backend_get_context(void)
{
    int ordinal = -1;
    if (hipGetDevice(&ordinal) != hipSuccess) (void)hipGetLastError();
    return (void *)(intptr_t)(ordinal + 1); /* NOLINT(performance-no-int-to-ptr) */
}

shoal_status backend_set_context(void *context)
{
    return backend_set_device((int)(intptr_t)context - 1);
}

shoal_status backend_identify_context(uint64_t *id)
{
    *id = 0;
    return backend_get_device(&(int){0});
}

/* Destroying a stream waits for its work, so an address will do, except the one that each thread reads as its
 * own stream. */
shoal_status backend_stream_id(void *stream, uint64_t *id)
{
    static _Thread_local char this_thread;
    *id = (uintptr_t)(stream == hipStreamPerThread ? &this_thread : stream);
    return shoal_status_success;
}

/* ROCm 5.2, which we build with, has no objects that a graph can own. */
bool backend_tie_to_graph(void *stream, void (*gone)(void *), void *argument)
{
    (void)stream, (void)gone, (void)argument;
    return false;
}

shoal_status backend_describe(int ordinal, struct device *device)
{
    hipDeviceProp_t card;
    TRY(gpu_check(hipGetDeviceProperties(&card, ordinal), "query the device"));
    *device = (struct device){.ordinal = ordinal,
                              .processors = card.multiProcessorCount,
                              .warp = card.warpSize,
                              .shared_bytes = (int)card.sharedMemPerBlock};
    snprintf(device->name, sizeof device->name, "%s", card.name);
    /* The name goes on with the card's modes, as in "gfx90a:sramecc+:xnack-". */
    snprintf(device->architecture, sizeof device->architecture, "%.*s", (int)strcspn(card.gcnArchName, ":"),
             card.gcnArchName);
    device->features = amd_features(device->architecture);

    /* Asked before any kernel is touched, because ROCm 5 ends the process when it finds no code. */
    if (has_code_for(SHOAL_ARCHITECTURES, card.gcnArchName)) return shoal_status_success;
    return fail(
        shoal_status_arch_mismatch,
        "this build has no code for the %s (%s), only for %s: rebuild with -DCMAKE_HIP_ARCHITECTURES=%s",
        device->name, card.gcnArchName, SHOAL_ARCHITECTURES, device->architecture);
}

void backend_preload(const struct kernel *const *list, int count)
{
    (void)list, (void)count;
}

/* The query loads the kernel's code. Shared memory needs no permission here. */
shoal_status backend_load(const struct kernel *kernel, int *resident_blocks)
{
    TRY(gpu_check(RELAXED(hipOccupancyMaxActiveBlocksPerMultiprocessor(
                      resident_blocks, kernel->entry, kernel->threads, (size_t)kernel->shared_bytes)),
                  "load a kernel"));
    /* The estimate rounds down, and can reach 0 for a block that does fit. */
    if (*resident_blocks < 1) *resident_blocks = 1;
    return shoal_status_success;
}

shoal_status backend_launch(const struct kernel *kernel, int blocks, const void *arguments, enum order order,
                            void *stream)
{
    (void)order;
    const dim3 grid = {(uint32_t)blocks, 1, 1}, block = {(uint32_t)kernel->threads, 1, 1};
    void *parameters[] = {(void *)arguments};
    return gpu_check(
        hipLaunchKernel(kernel->entry, grid, block, parameters, (size_t)kernel->shared_bytes, stream),
        "launch a kernel");
}

bool backend_map_tensor(struct tensor_map *map, const struct tensor *tensor)
{
    (void)map, (void)tensor;
    return false;
}
