/* MAGMA's BLAS. */
#include "base/error.h"
#include "magma/check.h"
#include "magma/queue.h"
#include "reference.h"

enum { INVA_LENGTH_PARAMETER = 19 };

static const int block_orders[STANDARD_TYPE_COUNT] = {
    [TYPE_S] = 64, [TYPE_D] = 64, [TYPE_C] = 32, [TYPE_Z] = 128};

static shoal_status run(const struct call *call, const struct magma_call *magma)
{
    return blas_run(magma_handle(magma->queue), call);
}

void magma_call(const struct call *call, const struct magma_call *magma)
{
    magma_check_and_run(call, magma, run);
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
    if (magma_refusal(call, magma) || is_empty(call)) return;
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
    if (magma_refusal(call, magma)) return;
    const struct call inversion = inversion_for(call, magma);
    if (magma->invA_length < padded_order(&inversion) * inversion.block)
        magma_xerbla(magma->function, INVA_LENGTH_PARAMETER);
    else if (!is_empty(call))
        magma_report(magma->function, solve(call, &inversion, magma));
}
