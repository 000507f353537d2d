/* cuBLAS v2's routines: the reference BLAS's checks, and then ours do the work. */
#include "base/error.h"
#include "batched_lu.h"
#include "call/vendor_types.h"
#include "cublas/common.h"
#include "cublas/handle.h"
#include "cublas/v2_entries.h"
#include "reference.h"

enum { LARGEST_MATINV = 32 };

int cublas_option(enum argument_kind kind, int value)
{
    static const char letters[][4] = {
        [ARG_SIDE] = "LR", [ARG_FILL] = "LU", [ARG_OPERATION] = "NTC", [ARG_DIAGONAL] = "NU"};
    return (unsigned)value < sizeof *letters ? option_value(kind, letters[kind][value]) : 0;
}

/* The LU routines have other parameters than ours, and so get no message. */
static cublasStatus_t check(cublasHandle_t handle, const struct call *call)
{
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
    const struct argument *bad = first_bad_argument(call, 1);
    if (bad && describe(call)->rules != LAPACK)
        cublasXerbla(blas_name(call).text, parameter_number(call, bad));
    return bad ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t answer(shoal_status status)
{
    return cublas_status(status, CUBLAS_STATUS_EXECUTION_FAILED);
}

cublasStatus_t cublas_run(cublasHandle_t handle, const struct call *call)
{
    const cublasStatus_t status = check(handle, call);
    return status == CUBLAS_STATUS_SUCCESS ? answer(invoke_with_optional_pivots(handle->ours, call)) : status;
}

cublasStatus_t cublas_solve(cublasHandle_t handle, const struct call *call, int *info)
{
    if (handle && !info) return CUBLAS_STATUS_INVALID_VALUE;
    if (handle) *info = getrs_info(call);
    return cublas_run(handle, call);
}

/* Factors a copy in the output, and inverts it there. */
static shoal_status invert(cublasHandle_t handle, const struct call *call)
{
    enum { INPUT, OUTPUT = 2, INFO };
    const struct operand from = call->operands[INPUT], to = call->operands[OUTPUT];
    const int64_t n = call->n.value;
    struct call step = *call;
    step.operands[0] = to;
    step.operands[PIVOTS_OPERAND].stride = n;
    step.operands[2] = call->operands[INFO];
    TRY(borrow_buffer(&handle->buffers, handle->ours, n * call->batch_count * sizeof(int32_t),
                      &step.operands[PIVOTS_OPERAND].data));
    TRY(shoal_copy_matrix_batched(handle->ours, n, n, type_size(call->type), from.data, from.ld.value,
                                  to.data, to.ld.value, call->batch_count));
    step.routine = GETRF;
    step.m = step.n;
    TRY(invoke(handle->ours, &step));
    step.routine = GETRI;
    return invoke(handle->ours, &step);
}

cublasStatus_t cublas_invert(cublasHandle_t handle, const struct call *call)
{
    const cublasStatus_t status = check(handle, call);
    if (status != CUBLAS_STATUS_SUCCESS) return status;
    const bool lacks_info = call->batch_count > 0 && !call->operands[result_operand(call)].data;
    return call->n.value > LARGEST_MATINV || lacks_info ? CUBLAS_STATUS_INVALID_VALUE
                                                        : answer(invert(handle, call));
}

/* GemmEx of one type is plain gemm, also in its messages. */
static bool set_types(struct call *call, const int datatypes[TYPE_FLAG_COUNT])
{
    if (!set_ex_types(call, datatypes)) return false;
    if (call->routine == GEMM_EX) call->routine = GEMM;
    return true;
}

static cublasStatus_t unsupported(cublasHandle_t handle)
{
    return handle ? CUBLAS_STATUS_NOT_SUPPORTED : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublas_run_ex(cublasHandle_t handle, const struct call *call,
                             const int datatypes[TYPE_FLAG_COUNT])
{
    struct call typed = *call;
    return set_types(&typed, datatypes) ? cublas_run(handle, &typed) : unsupported(handle);
}

cublasStatus_t cublas_run_complex(cublasHandle_t handle, const struct call *call, cudaDataType a,
                                  cudaDataType c)
{
    return a == CUDA_C_32F && c == CUDA_C_32F ? cublas_run(handle, call) : unsupported(handle);
}

struct groups {
    const struct call *call;
    const cublasOperation_t *trans_a, *trans_b;
    int64_t count;
    const void *sizes;
};

static int64_t integer_at(const struct call *call, const void *array, int64_t index)
{
    return call->is_64 ? ((const int64_t *)array)[index] : ((const int *)array)[index];
}

/* `first` is the place of the group's first problem in the arrays of pointers. */
static struct call call_of_group(const struct groups *groups, int64_t group, int64_t first)
{
    struct call call = *groups->call;
    call.layout = BATCHED;
    call.trans_a = cublas_option(ARG_OPERATION, groups->trans_a[group]);
    call.trans_b = cublas_option(ARG_OPERATION, groups->trans_b[group]);
    call.batch_count = integer_at(&call, groups->sizes, group);
    FOR_EACH_ARGUMENT (argument, &call) {
        if (!is_extent(argument) && !is_pointer(argument)) continue;
        const char *array = get_pointer(&call, argument);
        if (is_extent(argument)) {
            set_integer(&call, argument, integer_at(&call, array, group));
            set_pointer(&call, argument, NULL);
        } else if (array) {
            const bool is_scalar = argument->kind == ARG_SCALAR;
            set_pointer(&call, argument,
                        array + (is_scalar ? group * type_size(alpha_type(&call)) : first * sizeof(void *)));
        }
    }
    return call;
}

static cublasStatus_t for_each_group(cublasHandle_t handle, const struct groups *groups,
                                     cublasStatus_t (*action)(cublasHandle_t, const struct call *))
{
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int64_t group = 0, first = 0; group < groups->count && status == CUBLAS_STATUS_SUCCESS; group++) {
        const struct call call = call_of_group(groups, group, first);
        status = action(handle, &call);
        first += call.batch_count;
    }
    return status;
}

static bool has_every_array(const struct groups *groups)
{
    FOR_EACH_ARGUMENT (argument, groups->call)
        if (is_extent(argument) && !get_pointer(groups->call, argument)) return false;
    return groups->trans_a && groups->trans_b && groups->sizes;
}

cublasStatus_t cublas_grouped_gemm(cublasHandle_t handle, const struct call *call,
                                   const cublasOperation_t trans_a[], const cublasOperation_t trans_b[],
                                   int64_t groups, const void *group_sizes)
{
    const struct groups all = {call, trans_a, trans_b, groups, group_sizes};
    shoal_pointer_mode mode;
    if (shoal_get_pointer_mode(cublas_handle(handle), &mode) != shoal_status_success)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (groups < 0 || (groups > 0 && !has_every_array(&all))) return CUBLAS_STATUS_INVALID_VALUE;
    if (mode != shoal_pointer_mode_host) return CUBLAS_STATUS_NOT_SUPPORTED;
    const cublasStatus_t status = for_each_group(handle, &all, check);
    return status == CUBLAS_STATUS_SUCCESS ? for_each_group(handle, &all, cublas_run) : status;
}

cublasStatus_t cublas_grouped_gemm_ex(cublasHandle_t handle, const struct call *call,
                                      const cublasOperation_t trans_a[], const cublasOperation_t trans_b[],
                                      int64_t groups, const void *group_sizes,
                                      const int datatypes[TYPE_FLAG_COUNT])
{
    struct call typed = *call;
    typed.layout = BATCHED; /* which has both widths */
    if (!set_types(&typed, datatypes)) return unsupported(handle);
    return cublas_grouped_gemm(handle, &typed, trans_a, trans_b, groups, group_sizes);
}
