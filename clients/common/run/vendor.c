/* Both vendors order a routine's arguments as we do, so the descriptions serve to call them. */
#include "run/vendor.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "call/check.h"

const struct vendor_kind *backend_vendor(void)
{
    static const struct vendor_kind cublas = {
        "cuBLAS", {"libcublas.so.13", "libcublas.so.12", "libcublas.so"}, "cublas", true};
    static const struct vendor_kind rocblas = {
        "rocBLAS",
        {"librocblas.so.5", "librocblas.so.4", "librocblas.so.0", "librocblas.so"},
        "rocblas_",
        false};
    const char *backend = shoal_backend_name();
    return strcmp(backend, "cuda") == 0 ? &cublas : strcmp(backend, "hip") == 0 ? &rocblas : NULL;
}

/* Calls a function of any of the vendor's signatures. Every argument is an integer or a pointer, the 64-bit
 * Linux ABIs pass each in a word of its own, and a function ignores the words that it does not take. */
static shoal_status call_vendor(const struct vendor *vendor, void *function, const intptr_t a[VENDOR_WORDS])
{
    typedef intptr_t word;
    typedef int any(word, word, word, word, word, word, word, word, word, word, word, word, word, word, word,
                    word, word, word, word, word, word, word);
    if (!function)
        return fail(shoal_status_not_implemented, "%s lacks a function that we need", vendor->kind->name);
    const int status =
        ((any *)function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
                          a[13], a[14], a[15], a[16], a[17], a[18], a[19], a[20], a[21]);
    return status == 0
               ? shoal_status_success
               : fail(shoal_status_not_implemented, "%s returned status %d", vendor->kind->name, status);
}

static shoal_status call_helper(const struct vendor *vendor, const char *in_cublas, const char *in_rocblas,
                                const void *first, intptr_t second)
{
    char name[64];
    snprintf(name, sizeof name, "%s%s", vendor->kind->prefix,
             vendor->kind->is_cublas ? in_cublas : in_rocblas);
    return call_vendor(vendor, dlsym(vendor->library, name),
                       (intptr_t[VENDOR_WORDS]){(intptr_t)first, second});
}

shoal_status open_vendor(struct vendor *vendor, const struct vendor_kind *kind, void *stream)
{
    *vendor = (struct vendor){.kind = kind};
    if (!kind)
        return fail(shoal_status_not_implemented, "the %s back end has no vendor BLAS", shoal_backend_name());
    for (const char *const *file = kind->files; *file && !vendor->library; file++)
        vendor->library = dlopen(*file, RTLD_LAZY | RTLD_LOCAL);
    if (!vendor->library)
        return fail(shoal_status_not_implemented, "cannot load %s: put its folder in LD_LIBRARY_PATH (%s)",
                    kind->name, dlerror());

    shoal_status status = call_helper(vendor, "Create_v2", "create_handle", &vendor->handle, 0);
    if (status == shoal_status_success)
        status = call_helper(vendor, "SetStream_v2", "set_stream", vendor->handle, (intptr_t)stream);
    if (status != shoal_status_success) close_vendor(vendor);
    return status;
}

/* The library stays loaded: it has exit handlers of its own. */
void close_vendor(struct vendor *vendor)
{
    if (vendor->handle) call_helper(vendor, "Destroy_v2", "destroy_handle", vendor->handle, 0);
    *vendor = (struct vendor){0};
}

static void *find_cublas_routine(const struct vendor *vendor, const struct call *call)
{
    static const char *const endings[LAYOUT_COUNT] = {"_v2", "Batched", "StridedBatched", "GroupedBatched"};
    char name[64];
    const char *plain = descriptions[call->routine][PLAIN].typed_names[call->type];
    snprintf(name, sizeof name, "cublas%c%s%s%s", toupper(plain[0]), plain + 1, endings[call->layout],
             call->is_64 ? "_64" : "");
    return dlsym(vendor->library, name);
}

static void *find_rocblas_routine(const struct vendor *vendor, const struct call *call)
{
    if (call->layout == VBATCHED) return NULL;
    char name[64];
    const char *prefix = vendor->kind->prefix, letter = type_letter(call->type);
    if (call->routine == TRMM && !call->is_64) {
        /* Before ROCm 6.0, the trmm with our arguments had another name. */
        const char *layout = describe(call)->name + strlen("trmm");
        snprintf(name, sizeof name, "%s%ctrmm_outofplace%s", prefix, letter, layout);
        void *old_trmm = dlsym(vendor->library, name);
        if (old_trmm) return old_trmm;
    }
    snprintf(name, sizeof name, "%s%s%s", prefix, describe(call)->typed_names[call->type],
             call->is_64 ? "_64" : "");
    return dlsym(vendor->library, name);
}

static void *find_routine(const struct vendor *vendor, const struct call *call)
{
    return (vendor->kind->is_cublas ? find_cublas_routine : find_rocblas_routine)(vendor, call);
}

static intptr_t vendor_integer(const struct vendor *vendor, const struct call *call,
                               const struct argument *argument)
{
    const int64_t value = get_integer(call, argument);
    if (!vendor->kind->is_cublas) return value;
    switch (argument->kind) {
    case ARG_SIDE: return value == shoal_side_right;
    case ARG_FILL: return value == shoal_fill_upper;
    case ARG_OPERATION: return value - shoal_operation_none;
    case ARG_DIAGONAL: return value == shoal_diagonal_unit;
    default: return value;
    }
}

/* Neither vendor solves out of place, so their call is an in-place trsm on X, and is not charged for a copy
 * of B. */
static struct call vendor_form(struct call call)
{
    if (call.routine == TRSM_OUTOFPLACE || call.routine == TRSM_INV) {
        call.operands[1] = call.operands[describe(&call)->output];
        call.routine = TRSM;
    }
    return call;
}

static intptr_t *add_call(struct vendor_calls *calls)
{
    intptr_t *arguments = calls->arguments[calls->count++];
    *arguments = (intptr_t)calls->vendor->handle;
    return arguments + 1;
}

static void add_fixed_call(struct vendor_calls *calls, struct call call)
{
    call = vendor_form(call);
    intptr_t *next = add_call(calls);
    FOR_EACH_ARGUMENT (argument, &call)
        *next++ = is_pointer(argument) ? (intptr_t)get_pointer(&call, argument)
                                       : vendor_integer(calls->vendor, &call, argument);
}

static const void *scalar_of_problem(const void *first, enum type type, int64_t stride, int64_t index)
{
    return first ? (const char *)first + index * stride * (int64_t)type_size(type) : NULL;
}

static void add_loop(struct vendor_calls *calls, const struct operands *operands)
{
    const struct bench_case *bench_case = &operands->bench_case;
    for (int64_t index = 0; index < operands->call.batch_count; index++) {
        struct call problem = problem_call(bench_case, index);
        problem.alpha =
            scalar_of_problem(operands->call.alpha, alpha_type(&problem), bench_case->alpha_stride, index);
        problem.beta =
            scalar_of_problem(operands->call.beta, beta_type(&problem), bench_case->beta_stride, index);
        for (int i = 0; i < operands->count; i++)
            problem.operands[i].data =
                problem_address(&operands->placements[i], operands->placements[i].device, index);
        if (!is_empty(&problem)) add_fixed_call(calls, problem);
    }
}

/* cuBLAS's variable-size gemm, with a group for each problem: every argument but the matrices is a host
 * array. */
static shoal_status add_grouped_call(struct vendor_calls *calls, const struct operands *operands)
{
    const struct call *call = &operands->call;
    const int64_t count = call->batch_count;
    const size_t size = type_size(call->type);
    char *array = calls->arrays = calloc(MAX_ARGUMENTS * count, size);
    if (!array) return out_of_memory();

    intptr_t *next = add_call(calls);
    FOR_EACH_ARGUMENT (argument, call) {
        if (argument->kind == ARG_BATCH_COUNT) *next++ = count; /* and then the groups' sizes, all 1 */
        *next++ = (intptr_t)(argument->kind == ARG_DATA ? get_pointer(call, argument) : array);
        for (int64_t index = 0; index < count && argument->kind != ARG_DATA; index++) {
            const struct call problem = problem_call(&operands->bench_case, index);
            if (argument->kind == ARG_SCALAR)
                memcpy(array + index * size, get_pointer(call, argument), size);
            else
                ((int *)array)[index] = (int)vendor_integer(calls->vendor, &problem, argument);
        }
        array += count * size;
    }
    return shoal_status_success;
}

/* The call in the nearest layout that the vendor has. */
static struct call nearest_layout(const struct vendor *vendor, const struct operands *operands)
{
    const struct bench_case *bench_case = &operands->bench_case;
    struct call call = operands->call, theirs = vendor_form(call);
    if (theirs.layout == STRIDED && !find_routine(vendor, &theirs)) {
        call.layout = theirs.layout = BATCHED;
        for (int i = 0; i < operands->count; i++)
            if (is_indirect(&call, i)) call.operands[i].data = operands->placements[i].pointers;
    }
    const bool needs_loop = bench_case->alpha_stride || bench_case->beta_stride ||
                            (call.layout == VBATCHED && bench_case->device_scalars);
    if (needs_loop || !find_routine(vendor, &theirs)) call.layout = PLAIN;
    return call;
}

shoal_status prepare_vendor_calls(struct vendor_calls *calls, const struct vendor *vendor,
                                  const struct operands *operands)
{
    const struct call call = nearest_layout(vendor, operands), theirs = vendor_form(call);
    *calls = (struct vendor_calls){.vendor = vendor, .function = find_routine(vendor, &theirs)};
    if (!calls->function)
        return fail(shoal_status_not_implemented, "%s has no %s", vendor->kind->name,
                    describe(&theirs)->name);
    if (is_empty(&operands->call)) return shoal_status_success;

    TRY(call_helper(vendor, "SetPointerMode_v2", "set_pointer_mode", vendor->handle,
                    operands->bench_case.device_scalars));
    calls->arguments = calloc(call.layout == PLAIN ? call.batch_count : 1, sizeof *calls->arguments);
    if (!calls->arguments) return out_of_memory();
    if (call.layout == VBATCHED) return add_grouped_call(calls, operands);
    if (call.layout == PLAIN)
        add_loop(calls, operands);
    else
        add_fixed_call(calls, call);
    return shoal_status_success;
}

void release_vendor_calls(struct vendor_calls *calls)
{
    free(calls->arguments);
    free(calls->arrays);
}

static shoal_status queue_vendor_calls(const struct operands *operands, void *argument)
{
    (void)operands;
    const struct vendor_calls *calls = argument;
    for (int64_t i = 0; i < calls->count; i++)
        TRY(call_vendor(calls->vendor, calls->function, calls->arguments[i]));
    return shoal_status_success;
}

struct work vendor_work(struct vendor_calls *calls)
{
    return (struct work){queue_vendor_calls, calls};
}
