/* hipBLAS's routines are ours with other statuses. */
#include "batched_lu.h"
#include "call/vendor_types.h"
#include "hipblas/entries.h"

hipblasStatus_t hipblas_run(hipblasHandle_t handle, const struct call *call)
{
    const shoal_status status = invoke_with_optional_pivots(handle, call);
    if (status == shoal_status_invalid_value) {
        FOR_EACH_ARGUMENT (argument, call)
            if (is_option(argument) && option_letter(argument->kind, get_integer(call, argument)) == '?')
                return HIPBLAS_STATUS_INVALID_ENUM;
    }
    return hipblas_status(status);
}

hipblasStatus_t hipblas_solve(hipblasHandle_t handle, const struct call *call, int *info)
{
    if (!info) return HIPBLAS_STATUS_INVALID_VALUE;
    *info = getrs_info(call);
    return *info ? HIPBLAS_STATUS_INVALID_VALUE : hipblas_run(handle, call);
}

hipblasStatus_t hipblas_run_ex(hipblasHandle_t handle, const struct call *call,
                               const int datatypes[TYPE_FLAG_COUNT])
{
    struct call typed = *call;
    return !handle || set_ex_types(&typed, datatypes) ? hipblas_run(handle, &typed)
                                                      : HIPBLAS_STATUS_NOT_SUPPORTED;
}

int hipblas_compute_datatype(int compute)
{
    if (compute < HIPBLAS_COMPUTE_16F || compute > HIPBLAS_COMPUTE_32I_PEDANTIC) return compute;
    return compute >= HIPBLAS_COMPUTE_32I   ? HIPBLAS_R_32I
           : compute >= HIPBLAS_COMPUTE_64F ? HIPBLAS_R_64F
           : compute >= HIPBLAS_COMPUTE_32F ? HIPBLAS_R_32F
                                            : HIPBLAS_R_16F;
}
