/* A Fortran call on host arrays: who takes it, its checks, and what a failure leaves. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fortran/auxiliary.h"
#include "fortran/entries.h"
#include "fortran/stage.h"
#include "reference.h"

enum { LWORK_PARAMETER = 6, WORKSPACE_QUERY = -1 };

static void refuse(const struct call *call, int parameter)
{
    const struct blas_name padded = blas_name(call);
    xerbla_(padded.text, &parameter, strlen(padded.text));
}

/* The device may be out of reach: in a forked child, in an exit handler, or on a full card. */
static fortran_routine *run(const struct call *call, const struct fortran_symbol *symbol)
{
    if (is_empty(call) || !writes_anything(call, known_scaling(call, shoal_pointer_mode_host))) return NULL;

    struct call staged = *call;
    const shoal_status status = stage_compute(call, &staged);
    if (status == shoal_status_success && stage_fetch(call, &staged) == shoal_status_success) return NULL;
    /* After a failed copy back, the output that another BLAS would need is lost. */
    const bool can_repeat = status != shoal_status_success && status != shoal_status_check_numerics_fail;
    fortran_routine *next = can_repeat ? next_after_failure(symbol, shoal_last_error()) : NULL;
    if (!can_repeat) fortran_report(symbol, shoal_last_error());
    if (!next) stage_spoil(call);
    stage_close();
    return next;
}

/* The reference's nrm2 takes any increment, and ours only a positive one. */
static fortran_routine *run_norm(const struct call *call, const struct fortran_symbol *symbol)
{
    const int64_t increment = llabs(call->operands[0].ld.value);
    const bool repeats = increment == 0 && call->n.value > 0;
    struct call forward = *call;
    forward.operands[0].ld.value = repeats ? 1 : increment;
    forward.n.value = repeats ? 1 : call->n.value;
    fortran_routine *next = run(&forward, symbol);

    void *norm = call->operands[result_operand(call)].data;
    if (repeats && is_single(call->type)) *(float *)norm *= sqrtf((float)call->n.value);
    if (repeats && !is_single(call->type)) *(double *)norm *= sqrt((double)call->n.value);
    return next;
}

fortran_routine *fortran_call(const struct call *call, struct fortran_symbol *symbol)
{
    fortran_routine *next = next_if_faster(call, symbol);
    if (next) return next;
    const int parameter = blas_first_bad_parameter(call, 1);
    if (!parameter) return call->routine == NRM2 ? run_norm(call, symbol) : run(call, symbol);
    refuse(call, parameter);
    return NULL;
}

/* We use no workspace, and ask for the least that the next LAPACK would accept. */
static int ask_for_workspace(const struct call *call, void *work)
{
    const int length = call->n.value > 1 ? (int)call->n.value : 1;
    if (is_single(call->type))
        memcpy(work, (float[]){(float)length, 0}, type_size(call->type));
    else
        memcpy(work, (double[]){length, 0}, type_size(call->type));
    return length;
}

fortran_routine *lapack_call(const struct call *call, struct fortran_symbol *symbol, void *work,
                             const int *lwork, int *info)
{
    fortran_routine *next = next_if_faster(call, symbol);
    if (next) return next;
    int parameter = blas_first_bad_parameter(call, 1);
    const bool is_query = lwork && *lwork == WORKSPACE_QUERY;
    if (!parameter && lwork && *lwork < ask_for_workspace(call, work) && !is_query)
        parameter = LWORK_PARAMETER;
    *info = -parameter;
    if (parameter) refuse(call, parameter);
    return parameter || is_query ? NULL : run(call, symbol);
}
