#include "run/verify.h"

#include <math.h>
#include <omp.h>

#include "api/error.h"

/* One problem's operands, as stored. Vectors are columns. */
struct problem {
    struct factor inputs[MAX_OPERANDS];
    struct factor before, after; /* the output */
    double complex alpha, beta;
};

static struct factor as_factor(const struct operands *operands, int operand, char *copy, int64_t index)
{
    const struct call *call = &operands->call;
    const struct placement *placement = &operands->placements[operand];
    struct factor factor = {.matrix = problem_matrix(placement, copy, index)};
    if (placement->shape.form == TRIANGLE || placement->shape.form == INVERTED_BLOCKS)
        factor.part = call->uplo == shoal_fill_lower ? LOWER : UPPER;
    /* Only A's own storage has an implied unit diagonal. An inverse that is stored elsewhere holds real ones.
     */
    factor.unit = call->diag == shoal_diagonal_unit && placement->host == operands->placements[0].host;
    return placement->shape.form == VECTOR ? transposed(factor) : factor;
}

static struct problem find_problem(const struct operands *operands, int64_t index)
{
    const struct bench_case *bench_case = &operands->bench_case;
    const int output = operands->count - 1;
    struct problem problem = {
        .after = as_factor(operands, output, operands->result, index),
        .alpha = problem_scalar(bench_case->alpha, bench_case->alpha_stride, index),
        .beta = problem_scalar(bench_case->beta, bench_case->beta_stride, index),
    };
    for (int i = 0; i < operands->count; i++)
        problem.inputs[i] = as_factor(operands, i, operands->placements[i].host, index);
    problem.before = problem.inputs[output];
    return problem;
}

static struct factor op(shoal_operation operation, struct factor factor)
{
    factor.conjugated = operation == shoal_operation_conjugate_transpose;
    return operation == shoal_operation_none ? factor : transposed(factor);
}

/* after = alpha a b + beta before */
static struct equation update(const struct problem *problem, struct factor a, struct factor b,
                              double complex beta)
{
    const struct matrix *out = &problem->after.matrix;
    return (struct equation){
        out->type,
        out->rows,
        out->columns,
        {{-1, 1, {problem->after}}, {problem->alpha, 2, {a, b}}, {beta, 1, {problem->before}}},
    };
}

/* a x = alpha b, or x = alpha a b. On the right side, the transpose of the equation has this form. */
static struct equation triangular(const struct call *call, const struct problem *problem, bool solves)
{
    struct factor a = op(call->trans_a, problem->inputs[0]), x = problem->after;
    struct factor b = problem->inputs[call->routine == TRSM_INV ? 2 : 1];
    if (call->side == shoal_side_right) {
        a = transposed(a);
        b = transposed(b);
        x = transposed(x);
    }
    return (struct equation){
        call->type,
        x.matrix.rows,
        x.matrix.columns,
        {
            solves ? (struct term){-1, 2, {a, x}} : (struct term){-1, 1, {x}},
            solves ? (struct term){problem->alpha, 1, {b}} : (struct term){problem->alpha, 2, {a, b}},
        },
    };
}

/* a x = identity */
static struct equation inverse(struct factor a, struct factor x)
{
    return (struct equation){a.matrix.type, a.matrix.rows, a.matrix.rows, {{-1, 2, {a, x}}, {.weight = 1}}};
}

static struct factor square_at(struct factor factor, int64_t row, int64_t column, int64_t order)
{
    factor.matrix.data = element(&factor.matrix, row, column);
    factor.matrix.rows = factor.matrix.columns = order;
    return factor;
}

static struct equation inverted_block(const struct problem *problem, int64_t block, int64_t index)
{
    const int64_t start = index * block, left = problem->inputs[0].matrix.rows - start;
    const int64_t order = left < block ? left : block;
    return inverse(square_at(problem->inputs[0], start, start, order),
                   square_at(problem->after, 0, start, order));
}

/* Every routine is defined by one equation, except trtri_diag, which has one for each block. */
static struct equation definition(const struct call *call, const struct problem *problem, int64_t block)
{
    const struct factor a = problem->inputs[0], b = problem->inputs[1];
    switch (call->routine) {
    case GEMV: return update(problem, op(call->trans_a, a), b, problem->beta);
    case GEMM: return update(problem, op(call->trans_a, a), op(call->trans_b, b), problem->beta);
    case GER:
    case GERU: return update(problem, a, op(shoal_operation_transpose, b), 1);
    case GERC: return update(problem, a, op(shoal_operation_conjugate_transpose, b), 1);
    case TRMM:
    case TRMV: return triangular(call, problem, false);
    case TRTRI: return inverse(a, problem->after);
    case TRTRI_DIAG: return inverted_block(problem, call->block, block);
    default: return triangular(call, problem, true);
    }
}

static shoal_status check_result(const struct operands *operands, struct verdict *verdict)
{
    const struct call *call = &operands->call;
    const int64_t blocks = call->routine == TRTRI_DIAG ? (call->n.value + call->block - 1) / call->block : 1;
    const int64_t equations = operands->placements[0].count * blocks;
    double largest = 0, mean = 0;
    int64_t first_wrong = INT64_MAX;
    bool enough_memory = true;

#pragma omp parallel for schedule(guided) reduction(max : largest, mean) reduction(min : first_wrong)         \
    reduction(&& : enough_memory)
    for (int64_t i = 0; i < equations; i++) {
        const int64_t index = i / blocks;
        const struct problem problem = find_problem(operands, index);
        const struct equation equation = definition(call, &problem, i % blocks);
        struct residual residual = {0};
        enough_memory = freivalds_check(&equation, &residual) && enough_memory;
        largest = fmax(largest, residual.largest);
        mean = fmax(mean, residual.mean);
        if (!residual.within_rounding && index < first_wrong) first_wrong = index;
    }
    verdict->worst = (struct residual){largest, mean, .within_rounding = first_wrong == INT64_MAX};
    verdict->first_wrong = verdict->worst.within_rounding ? -1 : first_wrong;
    return enough_memory ? shoal_status_success : out_of_memory();
}

static bool is_finite(double complex scalar)
{
    return isfinite(creal(scalar)) && isfinite(cimag(scalar));
}

bool can_verify(const struct bench_case *bench_case)
{
    return !bench_case->scalar_is_unknown && is_finite(bench_case->alpha) && is_finite(bench_case->beta);
}

shoal_status verify_work(const struct operands *operands, struct work work, struct verdict *verdict)
{
    TRY(restore_output(operands));
    TRY(work.queue(operands, work.argument));
    TRY(fetch_result(operands));
    const double start = omp_get_wtime();
    TRY(check_result(operands, verdict));
    verdict->host_us = (omp_get_wtime() - start) * 1e6;
    return shoal_status_success;
}
