#include "plan/plan.h"
#include "plan/view.h"

enum { X, Y };

static shoal_status add_map(struct plan *plan, const struct call *call, struct job *job,
                            enum job_function function)
{
    job->function = function;
    job->m = call->n;
    job->n = job->k = fixed(1);
    job->a = column_view(call, X);
    job->b = job->out = column_view(call, function == SCALE ? X : Y);
    return add_job(plan, OP_MAP, job);
}

shoal_status plan_scal(struct plan *plan, const struct call *call, struct job *job)
{
    return add_map(plan, call, job, SCALE);
}

shoal_status plan_copy(struct plan *plan, const struct call *call, struct job *job)
{
    return add_map(plan, call, job, COPY_ELEMENTS);
}

shoal_status plan_swap(struct plan *plan, const struct call *call, struct job *job)
{
    return add_map(plan, call, job, SWAP_ELEMENTS);
}

shoal_status plan_axpy(struct plan *plan, const struct call *call, struct job *job)
{
    job->beta = constant(1);
    return add_map(plan, call, job, COMBINE);
}

shoal_status plan_rot(struct plan *plan, const struct call *call, struct job *job)
{
    job->alpha.im = 0; /* rot_ex may give c a complex type */
    job->alpha.is_real = true;
    return add_map(plan, call, job, ROTATE);
}

shoal_status plan_rotm(struct plan *plan, const struct call *call, struct job *job)
{
    enum { PARAM = 2 };
    if (plan->pointer_mode == shoal_pointer_mode_device) {
        job->c = operand_view(call, PARAM);
    } else if (!plan->is_draft) {
        double h[MODIFIED_PARAMETERS];
        for (int i = FLAG; i < MODIFIED_PARAMETERS; i++)
            h[i] =
                read_scalar(call->type, (const char *)call->operands[PARAM].data + i * type_size(call->type))
                    .re;
        job->alpha = (struct scalar){.re = h[FLAG] == 0 ? 1 : h[H11], .im = h[FLAG] > 0 ? 1 : h[H12]};
        job->beta = (struct scalar){.re = h[FLAG] > 0 ? -1 : h[H21], .im = h[FLAG] == 0 ? 1 : h[H22]};
    }
    return add_map(plan, call, job, ROTATE_MODIFIED);
}

static shoal_status generate_rotations(struct plan *plan, const struct call *call, bool is_modified)
{
    struct rotations all = {call->batch_count, .is_modified = is_modified, .is_single = is_single(call->type),
                            .is_complex = is_complex(call->type)};
    for (int i = 0; i < operand_count(call); i++)
        all.operands[i] = operand_view(call, i);
    if (plan->pointer_mode == shoal_pointer_mode_host) {
        for (int64_t problem = 0; problem < all.count && !plan->is_draft; problem++)
            generate_rotation(&all, problem);
        return shoal_status_success;
    }
    struct loaded_kernel *kernel =
        &plan->planner->kernels[find_kernel(OP_UTILITY, TYPE_S, "generate_rotations")];
    const int64_t blocks = least_of(ceiling_of(all.count, kernel->kernel->threads), MAX_BLOCKS);
    return add_launch(plan,
                      &(struct launch){.kernel = kernel, .blocks = (int)blocks, .arguments.rotations = all});
}

shoal_status plan_rotg(struct plan *plan, const struct call *call, struct job *job)
{
    (void)job;
    return generate_rotations(plan, call, false);
}

shoal_status plan_rotmg(struct plan *plan, const struct call *call, struct job *job)
{
    (void)job;
    return generate_rotations(plan, call, true);
}

static shoal_status add_reduction(struct plan *plan, const struct call *call, struct job *job, int function)
{
    job->function = function | output_width(call) | (call->is_64 ? WIDE_INDEX : 0);
    job->m = job->n = fixed(1);
    job->k = call->n;
    job->alpha = constant(1);
    job->a = conjugated_if(call->routine == DOTC || call->routine == DOTC_EX, operand_view(call, X));
    job->b = column_view(call, function == DOT_PRODUCT ? Y : X);
    job->out = operand_view(call, result_operand(call));
    return add_job(plan, output_width(call) ? OP_DSDOT : OP_REDUCE, job);
}

shoal_status plan_dot(struct plan *plan, const struct call *call, struct job *job)
{
    return add_reduction(plan, call, job, DOT_PRODUCT);
}

shoal_status plan_measure(struct plan *plan, const struct call *call, struct job *job)
{
    static const int functions[ROUTINE_COUNT] = {
        [ASUM] = ABSOLUTE_SUM,      [NRM2] = NORM,     [NRM2_EX] = NORM,
        [NRM2_EX_WIDE_SUMS] = NORM, [IAMAX] = LARGEST, [IAMIN] = SMALLEST};
    return add_reduction(plan, call, job, functions[call->routine]);
}
