#include "backend/cpu/resource.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"

enum { ALIGNMENT = 256 };

struct resource {
    uintptr_t begin, end;
    enum resource_kind kind;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree, *loaded_kernels[CPU_MAX_DEVICES];
static atomic_long live_count;
static atomic_size_t device_bytes;

static int compare_addresses(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

/* Resources that overlap are equal, so any address within one finds it. */
static int compare(const void *left, const void *right)
{
    const struct resource *a = left, *b = right;
    return (a->begin >= b->end) - (b->begin >= a->end);
}

static struct resource *find(uintptr_t address)
{
    struct resource **node = tfind(&(struct resource){.begin = address, .end = address + 1}, &tree, compare);
    return node ? *node : NULL;
}

static bool enter(enum resource_kind kind, const void *address, size_t bytes)
{
    struct resource *resource = malloc(sizeof *resource);
    if (!resource) return false;
    *resource = (struct resource){(uintptr_t)address, (uintptr_t)address + bytes, kind};
    pthread_mutex_lock(&lock);
    const bool entered = tsearch(resource, &tree, compare);
    pthread_mutex_unlock(&lock);
    if (!entered) free(resource);
    return entered;
}

static shoal_status look_up(enum resource_kind kind, const void *address, bool strike_off)
{
    static const char *const names[] = {"block of device memory", "block of pinned memory",
                                        "block of registered memory", "stream", "event"};
    pthread_mutex_lock(&lock);
    struct resource *resource = find((uintptr_t)address);
    if (resource && (resource->kind != kind || resource->begin != (uintptr_t)address)) resource = NULL;
    if (resource && strike_off) tdelete(resource, &tree, compare);
    pthread_mutex_unlock(&lock);
    if (!resource) return fail(shoal_status_invalid_value, "%p is not a live %s", address, names[kind]);
    if (strike_off && kind == DEVICE_MEMORY) device_bytes -= resource->end - resource->begin;
    if (strike_off) free(resource);
    return shoal_status_success;
}

size_t physical_bytes(void)
{
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

shoal_status create_resource(enum resource_kind kind, size_t bytes, void **address)
{
    void *memory = NULL;
    *address = NULL;
    TRY(cpu_attempt(CPU_ALLOCATION));
    if (bytes > physical_bytes() || posix_memalign(&memory, ALIGNMENT, bytes) != 0 ||
        !enter(kind, memory, bytes)) {
        free(memory);
        return fail(shoal_status_memory_error, "cannot allocate %zu bytes: out of memory", bytes);
    }
    live_count++;
    if (kind == DEVICE_MEMORY) device_bytes += bytes;
    *address = memory;
    return shoal_status_success;
}

shoal_status check_resource(enum resource_kind kind, const void *address)
{
    return look_up(kind, address, false);
}

shoal_status destroy_resource(enum resource_kind kind, void *address)
{
    TRY(look_up(kind, address, true));
    live_count--;
    free(address);
    return shoal_status_success;
}

shoal_status cpu_register_memory(const void *memory, size_t bytes)
{
    if (enter(REGISTERED_MEMORY, memory, bytes)) return shoal_status_success;
    return fail(shoal_status_memory_error, "cannot register %zu bytes: out of memory", bytes);
}

shoal_status cpu_unregister_memory(const void *memory)
{
    return look_up(REGISTERED_MEMORY, memory, true);
}

void cpu_find_memory(uintptr_t address, uintptr_t *begin, uintptr_t *end)
{
    pthread_mutex_lock(&lock);
    const struct resource *resource = find(address);
    const bool is_memory = resource && resource->kind <= REGISTERED_MEMORY;
    *begin = is_memory ? resource->begin : 0;
    *end = is_memory ? resource->end : 0;
    pthread_mutex_unlock(&lock);
}

bool backend_is_device_memory(const void *pointer)
{
    pthread_mutex_lock(&lock);
    const struct resource *resource = find((uintptr_t)pointer);
    const bool is_on_device = resource && resource->kind == DEVICE_MEMORY;
    pthread_mutex_unlock(&lock);
    return is_on_device;
}

long cpu_live_allocations(void)
{
    return live_count;
}

size_t cpu_allocated_bytes(void)
{
    return device_bytes;
}

shoal_status note_loaded(const void *kernel)
{
    pthread_mutex_lock(&lock);
    const bool noted = tsearch(kernel, &loaded_kernels[cpu_current_device()], compare_addresses);
    pthread_mutex_unlock(&lock);
    return noted ? shoal_status_success
                 : fail(shoal_status_memory_error, "cannot load a kernel: out of memory");
}

bool is_loaded(const void *kernel)
{
    pthread_mutex_lock(&lock);
    const bool found = tfind(kernel, &loaded_kernels[cpu_current_device()], compare_addresses);
    pthread_mutex_unlock(&lock);
    return found;
}
