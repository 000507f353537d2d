#include "vendor.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

#include "preload_names.h"

#define HELPER(vendor, name) (&(struct entry_point){name, &(vendor), NULL, NULL})

const struct vendor cublas = {CUBLAS_SONAME, HELPER(cublas, "cublasGetStream_v2"),
                              HELPER(cublas, "cublasGetMathMode"), HELPER(cublas, "cublasGetPointerMode_v2"),
                              13};
const struct vendor cusolver = {CUSOLVER_SONAME, HELPER(cusolver, "cusolverDnGetStream"),
                                HELPER(cusolver, "cusolverDnGetMathMode"), NULL, 6};

/* By its soname, since RTLD_NEXT does not see a library that was loaded locally, as Python's are. Ours keeps
 * it loaded from then on. */
void *known_function(struct entry_point *entry_point)
{
    void *function = atomic_load(&entry_point->theirs);
    if (function) return function;
    void *library = dlopen(entry_point->vendor->soname, RTLD_LAZY | RTLD_NOLOAD);
    if (library) function = system_dlsym()(library, entry_point->symbol);
    atomic_store(&entry_point->theirs, function);
    return function;
}

static int not_initialized(void)
{
    return 1; /* in both libraries */
}

void *vendors_own(struct entry_point *entry_point)
{
    void *function = known_function(entry_point);
    if (!function) function = system_dlsym()(RTLD_NEXT, entry_point->symbol);
    return function ? function : (void *)not_initialized;
}
