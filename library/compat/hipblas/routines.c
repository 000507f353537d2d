/* hipBLAS's routines are ours with other statuses. */
#include "batched_lu.h"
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

/* Those that allow less precision get the full one. */
static bool computes_in(enum type real, int compute)
{
    if (real == TYPE_D) return compute == HIPBLAS_COMPUTE_64F || compute == HIPBLAS_COMPUTE_64F_PEDANTIC;
    return compute >= HIPBLAS_COMPUTE_32F && compute <= HIPBLAS_COMPUTE_32F_FAST_TF32;
}

hipblasStatus_t hipblas_gemm_ex(hipblasHandle_t handle, const struct call *call, int a, int b, int c,
                                int compute)
{
    static const int older[TYPE_COUNT] = {HIPBLAS_R_32F, HIPBLAS_R_64F, HIPBLAS_C_32F, HIPBLAS_C_64F};
    static const int newer[TYPE_COUNT] = {HIP_R_32F, HIP_R_64F, HIP_C_32F, HIP_C_64F};
    struct call typed = *call;
    for (typed.type = 0; typed.type < TYPE_COUNT && b == a && c == a; typed.type++)
        if ((a == older[typed.type] && compute == a) ||
            (a == newer[typed.type] && computes_in(real_type(typed.type), compute)))
            return hipblas_run(handle, &typed);
    return HIPBLAS_STATUS_NOT_SUPPORTED;
}
