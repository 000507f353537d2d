/* The few rocBLAS functions that are not simply ours under another name. */
#include <rocblas/rocblas.h>

#include <stdatomic.h>
#include <stdio.h>

#include "base/output.h"
#include "call/call.h"

enum { BLOCK = 128 };

rocblas_status rocblas_create_handle(rocblas_handle *handle)
{
    return (rocblas_status)shoal_create_handle_with_env_prefix((shoal_handle *)handle, "ROCBLAS_");
}

const char *rocblas_status_to_string(rocblas_status status)
{
#define NAME(status) [status] = #status
    static const char *const names[] = {
        NAME(rocblas_status_success),
        NAME(rocblas_status_invalid_handle),
        NAME(rocblas_status_not_implemented),
        NAME(rocblas_status_invalid_pointer),
        NAME(rocblas_status_invalid_size),
        NAME(rocblas_status_memory_error),
        NAME(rocblas_status_internal_error),
        NAME(rocblas_status_perf_degraded),
        NAME(rocblas_status_size_query_mismatch),
        NAME(rocblas_status_size_increased),
        NAME(rocblas_status_size_unchanged),
        NAME(rocblas_status_invalid_value),
        NAME(rocblas_status_continue),
        NAME(rocblas_status_check_numerics_fail),
        NAME(rocblas_status_excluded_from_build),
        NAME(rocblas_status_arch_mismatch),
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "<undefined status value>";
}

static bool is_long_enough(const struct call *call, rocblas_int invA_size)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    const long long order = call->side == shoal_side_left ? call->m.value : call->n.value;
    if (invA_size / BLOCK >= order) return true;
    if (!atomic_flag_test_and_set(&warned))
        print_message(
            "shoalBLAS: warning: trsm_ex ignores invA, because invA_size is %d and %lld is needed\n",
            invA_size, order * BLOCK);
    return false;
}

static rocblas_status solve(rocblas_handle handle, struct call *call, const void *invA, rocblas_int invA_size,
                            rocblas_stride stride_invA, rocblas_datatype compute_type)
{
    switch (compute_type) {
    case rocblas_datatype_f32_r: call->type = TYPE_S; break;
    case rocblas_datatype_f64_r: call->type = TYPE_D; break;
    case rocblas_datatype_f32_c: call->type = TYPE_C; break;
    case rocblas_datatype_f64_c: call->type = TYPE_Z; break;
    default: return rocblas_status_not_implemented;
    }
    if (invA && is_long_enough(call, invA_size)) {
        call->routine = TRSM_INV;
        call->block = BLOCK;
        call->operands[2] = call->operands[3] = call->operands[1];
        call->operands[1] = (struct operand){.data = (void *)invA, .stride = stride_invA};
    }
    return (rocblas_status)invoke((shoal_handle)handle, call);
}

/* From the parameters that the three forms share. */
#define TRSM_CALL(form, count, stride_A, stride_B)                                                      \
    (&(struct call){.routine = TRSM,                                                                    \
                    .layout = (form),                                                                   \
                    .side = (shoal_side)side,                                                           \
                    .uplo = (shoal_fill)uplo,                                                           \
                    .trans_a = (shoal_operation)transA,                                                 \
                    .diag = (shoal_diagonal)diag,                                                       \
                    .m.value = m,                                                                       \
                    .n.value = n,                                                                       \
                    .alpha = alpha,                                                                     \
                    .operands = {{(void *)A, {.value = lda}, stride_A}, {B, {.value = ldb}, stride_B}}, \
                    .batch_count = (count)})

rocblas_status rocblas_trsm_ex(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
                               rocblas_operation transA, rocblas_diagonal diag, rocblas_int m, rocblas_int n,
                               const void *alpha, const void *A, rocblas_int lda, void *B, rocblas_int ldb,
                               const void *invA, rocblas_int invA_size, rocblas_datatype compute_type)
{
    return solve(handle, TRSM_CALL(PLAIN, 1, 0, 0), invA, invA_size, 0, compute_type);
}

rocblas_status rocblas_trsm_batched_ex(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,
                                       rocblas_operation transA, rocblas_diagonal diag, rocblas_int m,
                                       rocblas_int n, const void *alpha, const void *A, rocblas_int lda,
                                       void *B, rocblas_int ldb, rocblas_int batch_count, const void *invA,
                                       rocblas_int invA_size, rocblas_datatype compute_type)
{
    return solve(handle, TRSM_CALL(BATCHED, batch_count, 0, 0), invA, invA_size, 0, compute_type);
}

rocblas_status rocblas_trsm_strided_batched_ex(
    rocblas_handle handle, rocblas_side side, rocblas_fill uplo, rocblas_operation transA,
    rocblas_diagonal diag, rocblas_int m, rocblas_int n, const void *alpha, const void *A, rocblas_int lda,
    rocblas_stride stride_A, void *B, rocblas_int ldb, rocblas_stride stride_B, rocblas_int batch_count,
    const void *invA, rocblas_int invA_size, rocblas_stride stride_invA, rocblas_datatype compute_type)
{
    return solve(handle, TRSM_CALL(STRIDED, batch_count, stride_A, stride_B), invA, invA_size, stride_invA,
                 compute_type);
}
