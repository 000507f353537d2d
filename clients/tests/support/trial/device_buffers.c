#include "trial/device_buffers.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/backend.h"
#include "base/error.h"
#include "harness/harness.h"
#include "trial/matrix.h"
#ifdef SHOAL_BACKEND_CPU
#include "backend/cpu/controls.h"
#endif

enum { REGION_ALIGNMENT = 256 };

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

int add_region(struct device_buffers *buffers, const char *name, size_t run_bytes, size_t runs, size_t pitch)
{
    struct buffer_region *regions = realloc(buffers->regions, (buffers->count + 1) * sizeof *regions);
    if (!regions) abort();
    regions[buffers->count] = (struct buffer_region){
        .name = name, .run_bytes = run_bytes, .runs = runs, .pitch = pitch, .offset = buffers->bytes};
    buffers->regions = regions;
    buffers->bytes += round_up(run_bytes * runs + 1, REGION_ALIGNMENT);
    return buffers->count++;
}

/* A GPU takes longer to allocate than to run a trial, so blocks are handed on from trial to trial. */
static struct block spares[MAX_TEST_THREADS];
static int spare_count;
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;

static struct block take_spare(void)
{
    pthread_mutex_lock(&spares_lock);
    const struct block block = spare_count ? spares[--spare_count] : (struct block){0};
    pthread_mutex_unlock(&spares_lock);
    return block;
}

static void free_block(struct block block)
{
    if (block.memory) backend_free(block.memory);
    if (block.pinned) backend_free_pinned(block.pinned);
}

static void give_back(struct block block)
{
    pthread_mutex_lock(&spares_lock);
    const bool kept = !backend_is_cpu() && spare_count < COUNT_OF(spares);
    if (kept) spares[spare_count++] = block;
    pthread_mutex_unlock(&spares_lock);
    if (!kept) free_block(block);
}

static shoal_status take_block(struct block *block, size_t bytes)
{
    *block = take_spare();
    if (block->bytes >= bytes) return shoal_status_success;
    if (bytes < 2 * block->bytes) bytes = 2 * block->bytes;
    free_block(*block);
    *block = (struct block){0};
    TRY(backend_malloc((void **)&block->memory, bytes));
    TRY(backend_malloc_pinned((void **)&block->pinned, 2 * bytes));
    block->bytes = bytes;
    return shoal_status_success;
}

static size_t device_bytes(const struct buffer_region *region)
{
    return (region->runs - 1) * region->pitch + region->run_bytes;
}

#ifdef SHOAL_BACKEND_CPU
/* Only the pages that hold a run can be touched, and only they cost memory. */
static shoal_status isolate(struct buffer_region *region, enum isolation isolation)
{
    const size_t page = sysconf(_SC_PAGESIZE), bytes = device_bytes(region);
    const size_t mapped = round_up(bytes, page) + 2 * page;
    char *mapping = mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return fail(shoal_status_memory_error, "cannot map %zu bytes", mapped);
    region->allocation = mapping;
    region->allocated_bytes = mapped;
    const size_t start = isolation == GUARD_AFTER ? mapped - page - bytes : page;
    region->device = mapping + start;
    for (size_t run = 0; run < region->runs; run++) {
        const size_t first = start + run * region->pitch, skipped = first % page;
        if (mprotect(mapping + first - skipped, skipped + region->run_bytes, PROT_READ | PROT_WRITE) != 0)
            return fail(shoal_status_memory_error, "cannot commit %zu bytes", region->run_bytes);
    }
    return bytes ? cpu_register_memory(region->device, bytes) : shoal_status_success;
}

static void free_isolated(const struct buffer_region *region)
{
    if (device_bytes(region)) cpu_unregister_memory(region->device);
    munmap(region->allocation, region->allocated_bytes);
}
#else
static shoal_status isolate(struct buffer_region *region, enum isolation isolation)
{
    (void)isolation;
    if (region->runs > 1) {
        static struct block far; /* gigabytes, and no trial has two such regions */
        if (far.bytes < device_bytes(region)) {
            TRY(backend_free(far.memory));
            far = (struct block){0};
            const size_t bytes = round_up(device_bytes(region), (size_t)1 << 30);
            TRY(backend_malloc((void **)&far.memory, bytes));
            far.bytes = bytes;
        }
        region->device = far.memory;
        return shoal_status_success;
    }
    TRY(backend_malloc(&region->allocation, region->run_bytes ? region->run_bytes : 1));
    region->device = region->allocation;
    return shoal_status_success;
}

static void free_isolated(const struct buffer_region *region)
{
    backend_free(region->allocation);
}
#endif

shoal_status allocate_buffers(struct device_buffers *buffers)
{
    const bool together = buffers->isolation == TOGETHER;
    if (together) TRY(take_block(&buffers->block, buffers->bytes));
    buffers->before = together ? buffers->block.pinned : allocate(2, buffers->bytes);
    buffers->after = buffers->before + buffers->bytes;
    for (struct buffer_region *region = buffers->regions; region < buffers->regions + buffers->count;
         region++) {
        if (together)
            region->device = buffers->block.memory + region->offset;
        else
            TRY(isolate(region, buffers->isolation));
    }
    return shoal_status_success;
}

void free_buffers(struct device_buffers *buffers)
{
    for (struct buffer_region *region = buffers->regions; region < buffers->regions + buffers->count;
         region++)
        if (region->allocation) free_isolated(region);
    if (buffers->block.memory) give_back(buffers->block);
    free(buffers->regions);
    if (buffers->isolation != TOGETHER) free(buffers->before);
}

static shoal_status copy_run(char *device, char *host, size_t bytes, bool up, void *stream)
{
    return backend_copy(up ? device : host, bytes, up ? host : device, bytes, bytes, 1, stream);
}

static shoal_status copy_buffers(const struct device_buffers *buffers, char *host, bool up, void *stream)
{
    if (buffers->isolation == TOGETHER)
        return copy_run(buffers->block.memory, host, buffers->bytes, up, stream);
    for (const struct buffer_region *region = buffers->regions; region < buffers->regions + buffers->count;
         region++)
        for (size_t run = 0; run < region->runs; run++)
            TRY(copy_run(region->device + run * region->pitch,
                         host + region->offset + run * region->run_bytes, region->run_bytes, up, stream));
    return shoal_status_success;
}

shoal_status upload_buffers(const struct device_buffers *buffers, void *stream)
{
    return copy_buffers(buffers, buffers->before, true, stream);
}

shoal_status download_buffers(const struct device_buffers *buffers, void *stream)
{
    /* The gaps between isolated regions are not on the device. */
    if (buffers->isolation != TOGETHER) memcpy(buffers->after, buffers->before, buffers->bytes);
    TRY(copy_buffers(buffers, buffers->after, false, stream));
    return backend_synchronize(stream);
}

const struct buffer_region *region_at(const struct device_buffers *buffers, size_t offset)
{
    const struct buffer_region *region = buffers->regions + buffers->count - 1;
    while (region->offset > offset)
        region--;
    return region;
}
