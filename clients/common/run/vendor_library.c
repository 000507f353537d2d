#include "run/vendor_library.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

const struct vendor_kind *backend_vendor(void)
{
    static const struct vendor_kind cublas = {
        "cuBLAS",
        {"libcublas.so.13", "libcublas.so.12", "libcublas.so"},
        "cublas",
        true,
        {"cuSOLVER", {"libcusolver.so.12", "libcusolver.so.11", "libcusolver.so"}, "cusolverDn"}};
    static const struct vendor_kind rocblas = {
        "rocBLAS",
        {"librocblas.so.5", "librocblas.so.4", "librocblas.so.0", "librocblas.so"},
        "rocblas_",
        false,
        {"rocSOLVER", {"librocsolver.so.0", "librocsolver.so"}, "rocsolver_"}};
    const char *backend = shoal_backend_name();
    return strcmp(backend, "cuda") == 0 ? &cublas : strcmp(backend, "hip") == 0 ? &rocblas : NULL;
}

struct vendor_function find_function(const struct vendor_library *library, const char *format, ...)
{
    struct vendor_function function = {.library = library};
    const int length = snprintf(function.name, sizeof function.name, "%s", library->prefix);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(function.name + length, sizeof function.name - length, format, arguments);
    va_end(arguments);
    function.address = dlsym(library->code, function.name);
    return function;
}

shoal_status check_function(const struct vendor_function *function)
{
    if (function->address) return shoal_status_success;
    return fail(shoal_status_not_implemented, "%s has no %s", function->library->name, function->name);
}

shoal_status call_function(const struct vendor_library *library, void *address,
                           const word arguments[VENDOR_WORDS])
{
    typedef int any(void *, word, word, word, word, word, word, word, word, word, word, word, word, word,
                    word, word, word, word, word, word, word, word, word, word, word, word, word, word, word);
    const word *a = arguments;
    const int status = ((any *)address)(library->handle, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8],
                                        a[9], a[10], a[11], a[12], a[13], a[14], a[15], a[16], a[17], a[18],
                                        a[19], a[20], a[21], a[22], a[23], a[24], a[25], a[26], a[27]);
    return status == 0 ? shoal_status_success
                       : fail(shoal_status_not_implemented, "%s returned status %d", library->name, status);
}

shoal_status call_now(struct vendor_function function, const word arguments[VENDOR_WORDS])
{
    TRY(check_function(&function));
    return call_function(function.library, function.address, arguments);
}

/* It stays loaded for good, since it has exit handlers of its own. */
static shoal_status load(struct vendor_library *library, const char *const *files)
{
    for (; *files && !library->code; files++)
        library->code = dlopen(*files, RTLD_LAZY | RTLD_LOCAL);
    if (library->code) return shoal_status_success;
    return fail(shoal_status_not_implemented, "cannot load %s: put its folder in LD_LIBRARY_PATH (%s)",
                library->name, dlerror());
}

static shoal_status create_handle(struct vendor_library *library, const char *create, const char *set_stream,
                                  void *stream)
{
    struct vendor_library creator = *library;
    creator.handle = &library->handle; /* the first argument */
    TRY(call_now(find_function(&creator, "%s", create), WORDS(0)));
    return call_now(find_function(library, "%s", set_stream), WORDS((word)stream));
}

shoal_status open_vendor(struct vendor *vendor, const struct vendor_kind *kind, void *stream)
{
    *vendor = (struct vendor){.kind = kind, .stream = stream};
    if (!kind)
        return fail(shoal_status_not_implemented, "the %s back end has no vendor BLAS", shoal_backend_name());
    vendor->blas = (struct vendor_library){.name = kind->name, .prefix = kind->prefix};
    TRY(load(&vendor->blas, kind->files));
    const shoal_status status = kind->is_cublas
                                    ? create_handle(&vendor->blas, "Create_v2", "SetStream_v2", stream)
                                    : create_handle(&vendor->blas, "create_handle", "set_stream", stream);
    if (status != shoal_status_success) close_vendor(vendor);
    return status;
}

static void close_solver(struct vendor *vendor)
{
    if (vendor->solver.handle && vendor->solver.handle != vendor->blas.handle)
        call_now(find_function(&vendor->solver, "Destroy"), WORDS(0));
    vendor->solver = (struct vendor_library){0};
}

/* rocSOLVER takes rocBLAS's handle. */
shoal_status open_solver(struct vendor *vendor)
{
    const struct solver_kind *kind = &vendor->kind->solver;
    if (vendor->solver.handle) return shoal_status_success;
    vendor->solver = (struct vendor_library){.name = kind->name, .prefix = kind->prefix};
    TRY(load(&vendor->solver, kind->files));
    if (!vendor->kind->is_cublas) {
        vendor->solver.handle = vendor->blas.handle;
        return shoal_status_success;
    }
    const shoal_status status = create_handle(&vendor->solver, "Create", "SetStream", vendor->stream);
    if (status != shoal_status_success) close_solver(vendor);
    return status;
}

void close_vendor(struct vendor *vendor)
{
    close_solver(vendor);
    if (vendor->blas.handle)
        call_now(find_function(&vendor->blas, vendor->kind->is_cublas ? "Destroy_v2" : "destroy_handle"),
                 WORDS(0));
    *vendor = (struct vendor){0};
}

shoal_status set_vendor_pointer_mode(const struct vendor *vendor, bool on_device)
{
    return call_now(
        find_function(&vendor->blas, vendor->kind->is_cublas ? "SetPointerMode_v2" : "set_pointer_mode"),
        WORDS(on_device));
}
