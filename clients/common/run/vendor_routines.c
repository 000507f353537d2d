#include "run/vendor_routines.h"

#include <ctype.h>
#include <string.h>

word vendor_integer(const struct vendor *vendor, const struct call *call, const struct argument *argument)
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

/* Only the routines of the first cuBLAS have _v2. Without it, they are those with the old arguments. */
static struct vendor_function find_in_cublas(const struct vendor *vendor, const struct call *call)
{
    static const char *const endings[LAYOUT_COUNT] = {"", "Batched", "StridedBatched"};
    const char *name = descriptions[call->routine][PLAIN].typed_names[call->type];
    const char *ending = endings[call->layout], *width = call->is_64 ? "_64" : "";
    const struct vendor_function second =
        find_function(&vendor->blas, "%c%s%s_v2%s", toupper(name[0]), name + 1, ending, width);
    return second.address
               ? second
               : find_function(&vendor->blas, "%c%s%s%s", toupper(name[0]), name + 1, ending, width);
}

static struct vendor_function find_in_rocm(const struct vendor *vendor, const struct call *call)
{
    const struct vendor_library *library = describe(call)->rules == LAPACK ? &vendor->solver : &vendor->blas;
    const char *layout = describe(call)->name + strlen(descriptions[call->routine][PLAIN].name);
    const char *width = call->is_64 ? "_64" : "", letter = type_letter(call->type);
    if (call->routine == TRMM) { /* before ROCm 6.0, the trmm with our arguments had another name */
        const struct vendor_function old =
            find_function(library, "%ctrmm_outofplace%s%s", letter, layout, width);
        if (old.address) return old;
    }
    const struct vendor_function same =
        find_function(library, "%s%s", describe(call)->typed_names[call->type], width);
    if (same.address || call->routine != TRTRI_INPLACE) return same;
    return find_function(library, "%ctrtri%s%s", letter, layout, width);
}

/* Neither vendor solves out of place, so their call is an in-place trsm on X, and is not charged for a copy
 * of B. Nor has either static pivoting. */
static struct call nearest_routine(struct call call)
{
    if (call.routine == TRSM_OUTOFPLACE || call.routine == TRSM_INV) {
        call.operands[1] = call.operands[describe(&call)->output];
        call.routine = TRSM;
    }
    if (call.routine == GETRF_STATIC) call.routine = GETRF_NPVT;
    return call;
}

shoal_status add_routine(struct vendor_calls *calls, struct call call)
{
    const struct vendor *vendor = calls->vendor;
    call = nearest_routine(call);
    word arguments[VENDOR_WORDS] = {0}, *next = arguments;
    FOR_EACH_ARGUMENT (argument, &call)
        *next++ = is_pointer(argument) ? (word)get_pointer(&call, argument)
                                       : vendor_integer(vendor, &call, argument);
    return add_step(calls, (vendor->kind->is_cublas ? find_in_cublas : find_in_rocm)(vendor, &call),
                    arguments);
}
