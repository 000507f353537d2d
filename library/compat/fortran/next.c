#include "fortran/next.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "base/environment.h"
#include "base/output.h"

/* A host multiplies and adds a few hundred times while one element crosses the bus and comes back. */
enum { DEFAULT_THRESHOLD = 256 };

static int64_t threshold;

static void read_threshold(void)
{
    const char *text = environment_text(NULL, "BLAS_THRESHOLD");
    threshold = (int64_t)environment_number(NULL, "BLAS_THRESHOLD");
    const bool is_given = text && (threshold > 0 || strcmp(text, "0") == 0);
    if (!is_given && strcmp(shoal_backend_name(), "cpu") != 0) threshold = DEFAULT_THRESHOLD;
}

/* The least size is about how often the call uses an element of its largest operand. */
static bool gains_from_device(const struct call *call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_threshold);
    if (describe(call)->rules == LEVEL_1 || describe(call)->rules == LEVEL_2) return threshold == 0;
    FOR_EACH_ARGUMENT (argument, call)
        if (argument->kind == ARG_SIZE && threshold > 0 && get_integer(call, argument) < threshold)
            return false;
    return true;
}

/* A plug-in, such as a Python module, keeps its libraries out of RTLD_NEXT's sight. One that has the routine
 * is held open. Under one of these names may also be this library. */
static void *look_up_privately_loaded(const char *name)
{
    static const char *const libraries[] = {"libblas.so.3", "liblapack.so.3", "libopenblas.so.0"};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        void *library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
        if (!library) continue;
        void *routine = dlsym(library, name);
        Dl_info found, own;
        if (routine && dladdr(routine, &found) && dladdr(libraries, &own) && found.dli_fbase != own.dli_fbase)
            return routine;
        dlclose(library);
    }
    return NULL;
}

static fortran_routine *look_up(const char *name)
{
    void *routine = dlsym(RTLD_NEXT, name);
    return (fortran_routine *)(routine ? routine : look_up_privately_loaded(name));
}

fortran_routine *next_if_faster(const struct call *call, struct fortran_symbol *symbol)
{
    if (gains_from_device(call)) return NULL;
    if (!symbol->is_looked_up) {
        symbol->next = look_up(symbol->name);
        symbol->is_looked_up = true;
    }
    return symbol->next;
}

void fortran_report(const struct fortran_symbol *symbol, const char *cause)
{
    print_message("shoalBLAS: %s failed, and its result is NaN: %s\n", symbol->name, cause);
}

fortran_routine *next_after_failure(const struct fortran_symbol *symbol, const char *cause)
{
    static atomic_bool has_said;
    fortran_routine *next = look_up(symbol->name);
    if (!next) fortran_report(symbol, cause);
    if (next && !atomic_exchange(&has_said, true))
        print_message("shoalBLAS: %s cannot use the device, so such calls go to the next BLAS: %s\n",
                      symbol->name, cause);
    return next;
}
