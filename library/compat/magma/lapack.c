/* MAGMA's factorizations and solves. */
#include "base/error.h"
#include "magma/check.h"
#include "magma/queue.h"
#include "reference.h"

/* We use no workspace, but a caller may take an allocation of 0 bytes for a failure. */
enum { WORKSPACE_BYTES = 128, LWORK_PARAMETER = 12 };

static shoal_status copy_pivots(shoal_handle handle, const void *from, void *to, int64_t length,
                                int64_t count)
{
    return shoal_copy_matrix_batched(handle, length, 1, sizeof(int32_t), from, length, to, length, count);
}

/* MAGMA's pivots are an array of pointers, and those of our fixed-size batches are strided. The buffer holds
 * pointers to the strided ones, those pivots, and an info for a getri that was given none. */
static shoal_status run_with_strided_pivots(const struct call *call, magma_queue_t queue)
{
    const struct shape shape = operand_shape(call, PIVOTS_OPERAND);
    const int64_t length = shape.rows.value * shape.columns.value, count = call->batch_count;
    void *pointers, *theirs = call->operands[PIVOTS_OPERAND].data;
    const size_t bytes = count * (sizeof(void *) + (length + 1) * sizeof(int32_t));
    TRY(borrow_buffer(&queue->buffers, queue->handle, bytes, &pointers));
    int32_t *pivots = (int32_t *)((void **)pointers + count);
    struct call strided = *call;
    strided.operands[PIVOTS_OPERAND].data = pivots;
    strided.operands[PIVOTS_OPERAND].stride = length;
    if (call->routine == GETRI_OUTOFPLACE && !call->operands[result_operand(call)].data)
        strided.operands[result_operand(call)].data = pivots + count * length;
    if (is_empty(call)) return invoke(queue->handle, &strided);

    const bool are_made = is_output(call, PIVOTS_OPERAND);
    TRY(shoal_fill_pointer_array(queue->handle, pointers, pivots, sizeof *pivots, length, count));
    if (!are_made) TRY(copy_pivots(queue->handle, theirs, pointers, length, count));
    TRY(invoke(queue->handle, &strided));
    return are_made ? copy_pivots(queue->handle, pointers, theirs, length, count) : shoal_status_success;
}

static shoal_status run(const struct call *call, const struct magma_call *magma)
{
    if (operand_argument(call, PIVOTS_OPERAND, ARG_STRIDE) && magma->queue && call->batch_count > 0)
        return run_with_strided_pivots(call, magma->queue);
    return invoke(magma_handle(magma->queue), call);
}

int magma_lapack(const struct call *call, const struct magma_call *magma)
{
    return magma_check_and_run(call, magma, run);
}

/* MAGMA checks nothing here, and an empty range swaps nothing. */
void magma_swap_rows(const struct call *call, const struct magma_call *magma)
{
    struct call forward = *call;
    forward.operands[PIVOTS_OPERAND].ld.value = 1;
    if (call->ku.value < call->kl.value || call->ku.value < 1) return;
    magma_report(magma->function, run(&forward, magma));
}

static shoal_status run_without_pivots(const struct call *call, const struct magma_call *magma)
{
    const struct call shorter = without_pivots(call);
    return invoke(magma_handle(magma->queue), &shorter);
}

static shoal_status solve_without_pivots(const struct call *call, const struct magma_call *magma)
{
    if (call->routine == GETRS) return run_without_pivots(call, magma);
    const struct operand info = call->operands[result_operand(call)];
    struct call factor = *call, solve = *call;
    factor.routine = GETRF;
    factor.m.value = is_empty(call) ? 0 : call->n.value;
    factor.operands[PIVOTS_OPERAND + 1] = info;
    solve.routine = GETRS;
    solve.trans_a = shoal_operation_none;
    TRY(run_without_pivots(&factor, magma));
    return run_without_pivots(&solve, magma);
}

int magma_solve_without_pivots(const struct call *call, const struct magma_call *magma)
{
    return magma_check_and_run(call, magma, solve_without_pivots);
}

int magma_factor_with_workspace(const struct call *call, const struct magma_call *magma)
{
    if (*magma->lwork >= WORKSPACE_BYTES) return magma_lapack(call, magma);
    if (*magma->lwork < 0) {
        *magma->lwork = WORKSPACE_BYTES;
        return MAGMA_SUCCESS;
    }
    magma_xerbla(magma->function, LWORK_PARAMETER);
    return -LWORK_PARAMETER;
}

static shoal_status factor_with_tolerances(shoal_handle handle, struct call *call, const void *tolerances)
{
    call->alpha = tolerances;
    TRY(shoal_set_pointer_mode(handle, shoal_pointer_mode_device));
    shoal_set_batch_alpha_stride(handle, 1);
    const shoal_status status = invoke(handle, call);
    shoal_set_batch_alpha_stride(handle, 0);
    shoal_set_pointer_mode(handle, shoal_pointer_mode_host);
    return status;
}

/* With one tolerance for all, info is not the count but the first zero pivot, and none is left. */
static shoal_status factor_with_tolerance(const struct call *call, const struct magma_call *magma)
{
    const shoal_handle handle = magma_handle(magma->queue);
    struct call replacing = *call;
    replacing.routine = GETRF_STATIC;
    if (magma->tolerances) return factor_with_tolerances(handle, &replacing, magma->tolerances);
    if (!(magma->tolerance > 0)) return invoke(handle, call);

    const float single = (float)magma->tolerance;
    replacing.alpha = is_single(call->type) ? (const void *)&single : &magma->tolerance;
    TRY(invoke(handle, &replacing));
    return shoal_memset_async(call->operands[result_operand(call)].data, 0,
                              call->batch_count * sizeof(int32_t), magma->queue->stream);
}

int magma_factor_with_tolerance(const struct call *call, const struct magma_call *magma)
{
    return magma_check_and_run(call, magma, factor_with_tolerance);
}

/* The buffer holds the info and then the pivots. */
static shoal_status factor_for_host(const struct call *call, const struct magma_call *magma)
{
    const int64_t length = call->m.value < call->n.value ? call->m.value : call->n.value;
    void *buffer;
    TRY(borrow_buffer(&magma->queue->buffers, magma->queue->handle, (length + 1) * sizeof(int32_t), &buffer));
    int32_t *info = buffer, *pivots = info + 1;
    struct call on_device = *call;
    on_device.operands[PIVOTS_OPERAND].data = pivots;
    on_device.operands[result_operand(call)].data = info;
    TRY(invoke(magma->queue->handle, &on_device));
    TRY(shoal_get_vector_64(length, sizeof *pivots, pivots, 1, call->operands[PIVOTS_OPERAND].data, 1));
    return shoal_get_vector(1, sizeof *info, info, 1, call->operands[result_operand(call)].data, 1);
}

int magma_factor_one(const struct call *call, const struct magma_call *magma)
{
    struct magma_call queued = *magma;
    magma_device_t device = 0;
    magma_getdevice(&device);
    magma_queue_create_from_cuda(device, NULL, NULL, NULL, &queued.queue);
    const int code = queued.queue ? magma_check_and_run(call, &queued, factor_for_host) : MAGMA_ERR;
    magma_queue_destroy(queued.queue);
    int *info = call->operands[result_operand(call)].data;
    if (!info) return code;
    if (code) *info = code;
    return *info;
}
