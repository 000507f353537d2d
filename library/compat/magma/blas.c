/* MAGMA's routines: its checks and parameter numbers, and then ours do the work. */
#include "base/error.h"
#include "magma/entries.h"
#include "magma/queue.h"
#include "reference.h"

enum { INVA_LENGTH_PARAMETER = 19 };

static const int block_orders[TYPE_COUNT] = {[TYPE_S] = 64, [TYPE_D] = 64, [TYPE_C] = 32, [TYPE_Z] = 128};

static bool is_refused(const struct call *call, const struct magma_call *magma)
{
    const bool wants_one = call->layout == PLAIN || call->routine == TRSM || call->routine == TRMM;
    const int parameter = blas_first_bad_parameter(call, wants_one);
    if (parameter) magma_xerbla(magma->function, parameter);
    return parameter;
}

/* Points the call at the host's copies of its arrays. Each keeps room for MAGMA's spare last entry. */
static shoal_status fetch_sizes(magma_queue_t queue, struct call *call)
{
    const size_t length = (size_t)call->batch_count + 1;
    size_t entries = 0;
    FOR_EACH_ARGUMENT (argument, call)
        if (is_extent(argument)) entries += length;
    if (entries > queue->capacity) {
        TRY(shoal_synchronize(queue->handle));
        shoal_free_pinned(queue->sizes);
        queue->capacity = 0;
        TRY(shoal_malloc_pinned((void **)&queue->sizes, 2 * entries * sizeof(int32_t)));
        queue->capacity = 2 * entries;
    }
    int32_t *copy = queue->sizes;
    FOR_EACH_ARGUMENT (argument, call) {
        if (!is_extent(argument)) continue;
        TRY(shoal_get_vector_async_64(call->batch_count, sizeof *copy, get_pointer(call, argument), 1, copy,
                                      1, queue->stream));
        set_pointer(call, argument, copy);
        copy += length;
    }
    return shoal_synchronize(queue->handle);
}

/* Leaves in each array's spare entry what MAGMA does. Sizes go last, as one may also be a leading dimension.
 */
static shoal_status write_spare_entries(const struct call *on_device, const struct call *on_host,
                                        const struct magma_call *magma, bool refused)
{
    const int64_t count = on_host->batch_count;
    for (int i = describe(on_host)->argument_count - 1; i >= 0; i--) {
        const struct argument *argument = &describe(on_host)->arguments[i];
        if (!is_extent(argument)) continue;
        int32_t *host = (int32_t *)get_pointer(on_host, argument);
        int32_t *device = (int32_t *)get_pointer(on_device, argument);
        const bool gets_maximum = argument->kind == ARG_SIZE && !magma->has_maxima;
        host[count] = refused ? -1 : gets_maximum ? largest_entry(host, count) : 0;
        TRY(shoal_set_vector_async(1, sizeof *host, host + count, 1, device + count, 1,
                                   magma->queue->stream));
    }
    return shoal_status_success;
}

/* The check is on the host because it is stricter than ours: it looks at empty problems too. */
static shoal_status check_and_run_variable(const struct call *call, const struct magma_call *magma)
{
    const struct call on_device = blas_signature(call);
    struct call on_host = on_device;
    TRY(fetch_sizes(magma->queue, &on_host));
    const bool refused = is_refused(&on_host, magma);
    if (!refused) TRY(blas_run(magma->queue->handle, call));
    return write_spare_entries(&on_device, &on_host, magma, refused);
}

static shoal_status check_and_run(const struct call *call, const struct magma_call *magma)
{
    const shoal_handle handle = magma_handle(magma->queue);
    if (call->layout == VBATCHED && call->batch_count > 0)
        return magma->nocheck || !handle ? blas_run(handle, call) : check_and_run_variable(call, magma);
    if (magma->nocheck || is_refused(call, magma) || is_empty(call)) return shoal_status_success;
    return blas_run(handle, call);
}

void magma_call(const struct call *call, const struct magma_call *magma)
{
    magma_report(magma->function, check_and_run(call, magma));
}

/* `call` is a trsm or a trtri_diag, and its first operand the triangle. */
static struct call inversion_for(const struct call *call, const struct magma_call *magma)
{
    return (struct call){.routine = TRTRI_DIAG,
                         .type = call->type,
                         .layout = BATCHED,
                         .uplo = call->uplo,
                         .diag = call->diag,
                         .n = operand_shape(call, 0).rows,
                         .block = block_orders[call->type],
                         .operands = {call->operands[0], {.data = magma->invA}},
                         .batch_count = call->batch_count};
}

static int64_t padded_order(const struct call *inversion)
{
    return (inversion->n.value + inversion->block - 1) / inversion->block * inversion->block;
}

/* Our solves do not need the zeros, but a caller may multiply by whole blocks. */
static shoal_status clear_blocks(shoal_handle handle, const struct call *inversion)
{
    static const shoal_double_complex zero;
    const struct operand blocks = {.data = inversion->operands[1].data, .ld.value = inversion->block};
    return invoke(handle, &(struct call){.routine = GEMM,
                                         .type = inversion->type,
                                         .layout = BATCHED,
                                         .is_64 = true,
                                         .trans_a = shoal_operation_none,
                                         .trans_b = shoal_operation_none,
                                         .m.value = inversion->block,
                                         .n.value = padded_order(inversion),
                                         .alpha = &zero,
                                         .beta = &zero,
                                         .operands = {blocks, blocks, blocks},
                                         .batch_count = inversion->batch_count});
}

static shoal_status invert(const struct call *inversion, const struct magma_call *magma)
{
    if (magma->resetozero) TRY(clear_blocks(magma_handle(magma->queue), inversion));
    return invoke(magma_handle(magma->queue), inversion);
}

void magma_invert_blocks(const struct call *call, const struct magma_call *magma)
{
    if (is_refused(call, magma) || is_empty(call)) return;
    const struct call inversion = inversion_for(call, magma);
    magma_report(magma->function, invert(&inversion, magma));
}

static shoal_status solve(const struct call *call, const struct call *inversion,
                          const struct magma_call *magma)
{
    const shoal_handle handle = magma_handle(magma->queue);
    const struct operand b = call->operands[1], x = {.data = magma->X, .ld.value = magma->ldx};
    struct call with_blocks = *call;
    with_blocks.routine = TRSM_INV;
    with_blocks.block = inversion->block;
    with_blocks.operands[1] = inversion->operands[1];
    with_blocks.operands[2] = b;
    with_blocks.operands[3] = x;

    if (magma->flag) TRY(invert(inversion, magma));
    TRY(invoke(handle, &with_blocks));
    if (!magma->copies_back) return shoal_status_success;
    return shoal_copy_matrix_batched(handle, call->m.value, call->n.value, type_size(call->type), x.data,
                                     x.ld.value, b.data, b.ld.value, call->batch_count);
}

void magma_solve_with_blocks(const struct call *call, const struct magma_call *magma)
{
    if (is_refused(call, magma)) return;
    const struct call inversion = inversion_for(call, magma);
    if (magma->invA_length < padded_order(&inversion) * inversion.block)
        magma_xerbla(magma->function, INVA_LENGTH_PARAMETER);
    else if (!is_empty(call))
        magma_report(magma->function, solve(call, &inversion, magma));
}
