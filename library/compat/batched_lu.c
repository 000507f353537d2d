#include "batched_lu.h"

#include "reference.h"

shoal_status invoke_with_optional_pivots(shoal_handle handle, const struct call *call)
{
    if (describe(call)->rules != LAPACK || call->operands[PIVOTS_OPERAND].data) return invoke(handle, call);
    const struct call shorter = without_pivots(call);
    return invoke(handle, &shorter);
}

/* Only the strided form lists any strides, and the info comes before the count. */
int getrs_info(const struct call *call)
{
    const struct argument *bad = first_bad_argument(call, 1);
    if (!bad) return 0;
    const int place = call->layout == STRIDED ? argument_index(call, bad) + 1 : parameter_number(call, bad);
    return -(place + (bad->kind == ARG_BATCH_COUNT));
}
