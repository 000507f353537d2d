#include "plan/plan.h"

#include <stdlib.h>

#include "base/error.h"
#include "plan/view.h"

shoal_status add_launch(struct plan *plan, const struct launch *launch)
{
    if (plan->count == plan->capacity) {
        const int capacity = 4 * plan->capacity + 1;
        struct launch *launches = realloc(plan->launches, (size_t)capacity * sizeof *launches);
        if (!launches) return fail(shoal_status_memory_error, "no host memory for the plan of a call");
        plan->launches = launches;
        plan->capacity = capacity;
    }
    plan->launches[plan->count++] = *launch;
    return shoal_status_success;
}

void *scratch_at(struct plan *plan, size_t offset, size_t bytes)
{
    if (plan->scratch_bytes < offset + bytes) plan->scratch_bytes = offset + bytes;
    return (void *)(plan->scratch + offset); /* NOLINT(performance-no-int-to-ptr): the base may be 0 */
}

const struct menu *menu_of(const struct plan *plan, enum operation operation, bool variable)
{
    return &plan->planner->tuning.menus[operation][plan->call->type][variable];
}

static bool is_one(struct extent size)
{
    return !size.each && size.value == 1;
}

/* out^T = b^T a^T */
static void transpose_product(struct job *job)
{
    const struct job before = *job;
    job->m = before.n;
    job->n = before.m;
    job->a = transposed(before.b);
    job->b = transposed(before.a);
    job->c = transposed(before.c);
    job->out = transposed(before.out);
}

/* Turns a product the way round that the kernels are fastest: a vector is a column, a single sum runs along
 * a contiguous row of `a` if it can, and the columns of a matrix result are contiguous. */
static enum operation orient_product(struct job *job, bool variable, bool has_gemv)
{
    const bool one_row = is_one(job->m), one_column = is_one(job->n);
    const bool by_vector =
        has_gemv && (one_row || one_column) && is_general(&job->form) && (variable || job->k.value > 0);
    if (!by_vector) {
        if (job->out.transposed) transpose_product(job);
        return OP_GEMM;
    }
    if (one_row && (!one_column || (!job->a.transposed && !job->b.transposed))) transpose_product(job);
    return job->a.transposed ? OP_GEMV_T : OP_GEMV_N;
}

/* Kernels look up a problem's pointers before they see its scalars, but unused arrays may be anything. */
static void drop_unread_views(struct job *job, enum operation operation)
{
    if (is_getrf(operation)) return; /* whose alpha is a tolerance */
    if (operations[operation].like == OP_MAP) {
        if (job->function == COMBINE && is_known_zero(&job->alpha)) job->a.base = NULL;
        if (job->function == COMBINE && is_known_zero(&job->beta)) job->b.base = NULL;
    } else if (is_known_zero(&job->alpha) || is_known_zero(&job->gate) ||
               (!job->k.each && job->k.value == 0)) {
        job->a.base = job->b.base = NULL;
        if (operation == OP_TRSM_INV) job->c.base = NULL;
    }
}

shoal_status add_job(struct plan *plan, enum operation operation, const struct job *job)
{
    const bool variable = plan->call->layout == VBATCHED; /* in a size query, the arrays may be null */
    struct job oriented = *job;
    drop_unread_views(&oriented, operation);
    if (operation == OP_GEMM) operation = orient_product(&oriented, variable, plan->call->type != TYPE_I);
    if (!suits_operation(&oriented, operation))
        return fail(shoal_status_internal_error, "no %s kernel takes these views",
                    operations[operation].name);
    plan->summary.jobs++;
    plan->summary.operation = operation;
    plan->summary.operations |= 1U << operation;
    return variable ? add_variable_job(plan, operation, &oriented)
                    : add_fixed_job(plan, operation, &oriented);
}
