/* A program that opens the vendor's library and asks it for a function, as JAX and ctypes do, passes a
 * preloaded one by. So dlsym is replaced too. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "handles.h"

void *(*system_dlsym(void))(void *library, const char *symbol)
{
    /* glibc gave it a new version when it moved into libc. The older are those of x86-64 and of AArch64. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"};
    static void *_Atomic found;
    for (size_t i = 0; !found && i < sizeof versions / sizeof *versions; i++)
        found = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return (void *(*)(void *, const char *))found;
}

static int compare_symbols(const void *symbol, const void *entry_point)
{
    return strcmp(symbol, ((const struct entry_point *)entry_point)->symbol);
}

static struct entry_point *find_entry_point(const char *symbol)
{
    for (int i = 0; i < DESTRUCTORS; i++)
        if (compare_symbols(symbol, &destructors[i]) == 0) return &destructors[i];
    return bsearch(symbol, entry_points, entry_point_count, sizeof *entry_points, compare_symbols);
}

EXPORTED void *dlsym(void *handle, const char *name)
{
    struct entry_point *entry_point =
        handle == RTLD_NEXT || handle == RTLD_DEFAULT ? NULL : find_entry_point(name);
    /* A tail call, since those two search from the library that the return address is in. */
    if (!entry_point) return system_dlsym()(handle, name);
    void *known = known_function(entry_point), *found = system_dlsym()(handle, name);
    return found && found == known ? entry_point->ours : found;
}
