#include "run/vendor_routines.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "call/datatypes.h"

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

word cuda_datatype(enum type type)
{
    static const word data_types[TYPE_INT64 + 1] = {
        [TYPE_S] = 0, [TYPE_D] = 1,  [TYPE_C] = 4, [TYPE_Z] = 5,
        [TYPE_H] = 2, [TYPE_B] = 14, [TYPE_I] = 3, [TYPE_INT32] = 10};
    return data_types[type];
}

static word vendor_datatype(const struct vendor *vendor, const struct call *call, enum type_flag flag)
{
    static const word compute_types[TYPE_INT64 + 1] = {
        [TYPE_S] = 68, [TYPE_D] = 70, [TYPE_H] = 64, [TYPE_INT32] = 72};
    const enum type type = flagged_type(call, flag);
    if (!vendor->kind->is_cublas) return datatype_of(type);
    return flag == COMPUTE_TYPE && has_quirk(call, ENDS_WITH_HINTS) ? compute_types[real_type(type)]
                                                                    : cuda_datatype(type);
}

/* Only the routines of the first cuBLAS have _v2. Without it, they are those with the old arguments. */
static struct vendor_function find_in_cublas(const struct vendor *vendor, const struct call *call)
{
    static const char *const endings[LAYOUT_COUNT] = {"", "Batched", "StridedBatched"};
    const bool is_ex = has_quirk(call, TYPES_ARE_ARGUMENTS);
    char name[32];
    snprintf(name, sizeof name, "%s", descriptions[call->routine][PLAIN].typed_names[call->type]);
    if (is_ex) *strstr(name, "_ex") = '\0';
    const int capitals = call->routine == GEMV_WIDE_SUMS || call->routine == GEMV_WIDE_OUTPUT ? 3 : 1;
    for (int i = 0; i < capitals; i++)
        name[i] = (char)toupper(name[i]);
    const char *ending = endings[call->layout], *width = call->is_64 ? "_64" : "";
    const struct vendor_function second =
        find_function(&vendor->blas, "%s%s%s%s", name, ending, is_ex ? "Ex" : "_v2", width);
    return second.address || is_ex ? second : find_function(&vendor->blas, "%s%s%s", name, ending, width);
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
    /* cuBLAS's GemmEx has no C apart from D, and is not charged for a copy either. Its default algo is -1. */
    const bool lacks_c = vendor->kind->is_cublas && has_quirk(&call, ENDS_WITH_HINTS);
    FOR_EACH_ARGUMENT (argument, &call) {
        if (lacks_c && argument->operand == describe(&call)->reused) continue;
        *next++ = is_pointer(argument) ? (word)get_pointer(&call, argument)
                                       : vendor_integer(vendor, &call, argument);
        FOR_EACH_TYPE_FLAG (flag, argument->types_after)
            *next++ = vendor_datatype(vendor, &call, flag);
    }
    if (lacks_c) *next = -1;
    return add_step(calls, (vendor->kind->is_cublas ? find_in_cublas : find_in_rocm)(vendor, &call),
                    arguments);
}
