#include "backend/cpu/fibre.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STACK_BYTES = 256 * 1024, CACHE_LINE = 64 };

void *make_context(void *top, size_t bytes, void (*start)(struct transfer));

void *cpu_map_guarded(size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (bytes + page - 1) / page * page;
    char *mapping =
        mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return NULL;
    if (mprotect(mapping + page, usable, PROT_READ | PROT_WRITE) == 0) return mapping + page + usable - bytes;
    munmap(mapping, usable + 2 * page);
    return NULL;
}

bool reset_fibre(struct fibre *fibre, void (*start)(struct transfer))
{
    if (!fibre->stack) fibre->stack = cpu_map_guarded(STACK_BYTES);
    if (!fibre->stack) return false;
    fibre->stack_bytes = STACK_BYTES;
#ifdef SHOAL_ADDRESS_SANITIZER
    __asan_unpoison_memory_region(fibre->stack, STACK_BYTES);
#endif
    /* Stacks that all began at a page boundary would compete for the same few cache sets. */
    const size_t bytes = STACK_BYTES - (uintptr_t)fibre->stack / STACK_BYTES * 7 % 64 * CACHE_LINE;
    fibre->context = make_context((char *)fibre->stack + bytes, bytes, start);
    return true;
}
