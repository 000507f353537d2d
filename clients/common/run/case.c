#include "run/case.h"

#include <stdio.h>

#include "base/error.h"
#include "call/check.h"
#include "run/values.h"

int64_t stored_columns(const struct shape *shape)
{
    const int64_t columns = shape->columns.value, block = shape->rows.value;
    return shape->structure == INVERTED_BLOCKS && block > 0 ? (columns + block - 1) / block * block : columns;
}

int64_t tight_ld(const struct call *call, int operand)
{
    const int64_t rows = operand_shape(call, operand).rows.value;
    return rows > 1 ? rows : 1;
}

/* Uniform is 1..largest. Skewed keeps that for one problem in 100, and gives the rest 1..largest/16. */
static int64_t draw_size(const struct bench_case *bench_case, int64_t largest, int64_t index, int dimension)
{
    if (largest <= 0) return largest;
    const uint64_t range = bench_case->distribution == SKEWED && index % 100 ? largest / 16 : largest;
    return 1 + (int64_t)(range ? random_bits(3 * index + dimension) % range : 0);
}

static void draw_sizes(const struct bench_case *bench_case, int64_t index, struct call *problem)
{
    const struct call *largest = &bench_case->call;
    problem->m.value = draw_size(bench_case, largest->m.value, index, 0);
    problem->n.value = draw_size(bench_case, largest->n.value, index, 1);
    /* Equal bounds give equal draws, so that B is square, as in the updates of a factorization. */
    problem->k.value =
        draw_size(bench_case, largest->k.value, index, largest->k.value == largest->n.value ? 1 : 2);
}

/* Makes a plain call of one problem. `row` is its row of the table, or null if its sizes are set already. */
static struct call complete_problem(const struct bench_case *bench_case, struct call problem,
                                    const int32_t *row)
{
    const bool varies = problem.layout == VBATCHED;
    problem.layout = PLAIN;
    problem.batch_count = 1;
    if (!varies) return problem;

    FOR_EACH_ARGUMENT (argument, &problem) {
        const enum size_column column = column_of(bench_case->sizes, argument);
        if (row && column < SIZE_COLUMNS)
            set_integer(&problem, argument, row[column]);
        else if (row && argument->kind == ARG_SIZE && get_integer(&problem, argument) == 0)
            set_integer(&problem, argument, problem.n.value);
        else if (argument->kind == ARG_LEADING && get_integer(&problem, argument) == 0)
            set_integer(&problem, argument, tight_ld(&problem, argument->operand));
    }
    const struct description *description = describe(&problem);
    if (bench_case->in_place) problem.operands[description->output] = problem.operands[description->reused];
    return problem;
}

struct call problem_call(const struct bench_case *bench_case, int64_t index)
{
    const struct size_table *sizes = bench_case->sizes;
    struct call problem = bench_case->call;
    if (problem.layout == VBATCHED && !sizes) draw_sizes(bench_case, index, &problem);
    return complete_problem(bench_case, problem, sizes ? sizes->problems[index].values : NULL);
}

struct call largest_problem(const struct bench_case *bench_case)
{
    return complete_problem(bench_case, bench_case->call,
                            bench_case->sizes ? bench_case->sizes->largest : NULL);
}

double complex problem_scalar(double complex value, int64_t stride, int64_t index)
{
    return stride ? value * (1 - (double)(index % 3) / 8) : value;
}

struct instance problem_instance(const struct bench_case *bench_case, int64_t index)
{
    const struct call *call = &bench_case->call;
    return (struct instance){
        problem_call(bench_case, index),
        rounded_to(alpha_type(call), problem_scalar(bench_case->alpha, bench_case->alpha_stride, index)),
        rounded_to(beta_type(call), problem_scalar(bench_case->beta, bench_case->beta_stride, index)),
        bench_case->in_place};
}

struct call stand_in_call(const struct bench_case *bench_case, double complex storage[MAX_ARGUMENTS])
{
    struct call call = bench_case->call;
    FOR_EACH_ARGUMENT (argument, &call) {
        store(element_type(&call, argument->element), storage,
              is_beta(argument) ? bench_case->beta : bench_case->alpha);
        if (is_pointer(argument) || (is_extent(argument) && call.layout == VBATCHED))
            set_pointer(&call, argument, storage);
        storage++;
    }
    if (bench_case->in_place)
        call.operands[describe(&call)->output].data = call.operands[describe(&call)->reused].data;
    return call;
}

shoal_pointer_mode pointer_mode(const struct bench_case *bench_case)
{
    return bench_case->device_scalars ? shoal_pointer_mode_device : shoal_pointer_mode_host;
}

shoal_atomics_mode atomics_mode(const struct bench_case *bench_case)
{
    return bench_case->atomics_allowed ? shoal_atomics_allowed : shoal_atomics_not_allowed;
}

static shoal_status check_problem(const struct call *problem)
{
    const bool negative = problem->m.value < 0 || problem->n.value < 0 || problem->k.value < 0;
    return !negative && is_empty(problem) ? shoal_status_success : check_arguments(problem);
}

static shoal_status check_rows(const struct bench_case *bench_case)
{
    const struct size_table *sizes = bench_case->sizes;
    for (int64_t i = 0; i < sizes->count; i++) {
        const struct call problem = problem_call(bench_case, i);
        const shoal_status status = check_problem(&problem);
        if (status == shoal_status_success) continue;
        char reason[256];
        snprintf(reason, sizeof reason, "%s", shoal_last_error());
        return fail(status, "%s:%ld: %s", sizes->path, sizes->problems[i].line, reason);
    }
    return shoal_status_success;
}

shoal_status check_case(const struct bench_case *bench_case)
{
    const struct call *call = &bench_case->call;
    TRY(check_arguments(call));
    if (bench_case->sizes) return check_rows(bench_case);
    if (call->layout == VBATCHED) {
        const struct call largest = largest_problem(bench_case);
        return check_problem(&largest);
    }
    if (!bench_case->in_place || is_empty(call)) return shoal_status_success;

    const struct operand *in = &call->operands[describe(call)->reused];
    const struct operand *out = &call->operands[describe(call)->output];
    if (in->ld.value == out->ld.value && (in->stride == out->stride || call->batch_count == 1))
        return shoal_status_success;
    return fail(shoal_status_invalid_value,
                "in place, the output must have the input's leading dimension and stride");
}
