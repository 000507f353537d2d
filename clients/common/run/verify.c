#include "run/verify.h"

#include <float.h>
#include <math.h>
#include <omp.h>

#include "base/error.h"
#include "reference/notation.h"

static struct stored_matrix find_operand(const struct placement *placement, char *copy, int64_t index,
                                         struct stored_matrix matrix)
{
    /* The library made the inverted blocks, so they are no evidence. The triangle itself is all there. */
    if (matrix.lacks_diagonal_blocks) matrix.block = 0;
    return placed_matrix(placement, copy, index, matrix);
}

static struct residual check_elements(const struct instance *problem, const struct by_element *by_element,
                                      const struct snapshots *snapshots)
{
    const struct deviation worst =
        find_deviation(problem, by_element, snapshots->of[false], snapshots->of[true]);
    const double rounding =
        (is_single(problem->call.type) ? FLT_EPSILON : DBL_EPSILON) * sqrt((double)worst.terms + 1);
    return (struct residual){worst.error, worst.error, worst.error <= TOLERANCE * rounding};
}

/* False if the host is out of memory. */
static bool check_problem(const struct operands *operands, int64_t index, struct residual *residual)
{
    const struct instance problem = problem_instance(&operands->bench_case, index);
    struct reference reference = reference_of(&problem);
    const int result = result_operand(&problem.call);
    *residual = (struct residual){.within_rounding = true};
    if (reference.is_empty && result < 0) return true;
    if (reference.is_empty)
        reference.equations[0] = zero_result(result), reference.equations[1].terms->count = 0;

    struct snapshots snapshots;
    for (int i = 0; i < operands->count; i++) {
        const struct placement *placement = &operands->placements[i];
        snapshots.of[false][i] = find_operand(placement, placement->host, index, reference.operands[i]);
        if (placement->result)
            snapshots.of[true][i] = find_operand(placement, placement->result, index, reference.operands[i]);
    }
    if (!reference.is_empty && reference.by_element.expect) {
        *residual = check_elements(&problem, &reference.by_element, &snapshots);
        return true;
    }
    FOR_EACH_EQUATION (equation, &reference) {
        struct residual own;
        if (!freivalds_check(equation, &snapshots, &own)) return false;
        *residual = (struct residual){fmax(residual->largest, own.largest), fmax(residual->mean, own.mean),
                                      residual->within_rounding && own.within_rounding};
    }
    return true;
}

static shoal_status check_result(const struct operands *operands, struct verdict *verdict)
{
    const int64_t problems = operands->placements[operands->count - 1].count;
    double largest = 0, mean = 0;
    int64_t first_wrong = INT64_MAX;
    bool enough_memory = true;

#pragma omp parallel for schedule(guided) reduction(max : largest, mean) reduction(min : first_wrong)         \
    reduction(&& : enough_memory)
    for (int64_t index = 0; index < problems; index++) {
        struct residual residual;
        enough_memory = check_problem(operands, index, &residual) && enough_memory;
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
    const struct call *call = &bench_case->call;
    for (int i = 0; i < operand_count(call); i++)
        if (is_output(call, i) && describe_operand(call, i)->structure == VECTOR &&
            call->operands[i].ld.value == 0)
            return false;
    return !bench_case->scalar_is_unknown && is_finite(bench_case->alpha) && is_finite(bench_case->beta);
}

shoal_status verify_work(const struct operands *operands, struct work work, struct verdict *verdict)
{
    TRY(restore_outputs(operands));
    TRY(work.queue(operands, work.argument));
    TRY(fetch_outputs(operands));
    const double start = omp_get_wtime();
    TRY(check_result(operands, verdict));
    verdict->host_us = (omp_get_wtime() - start) * 1e6;
    return shoal_status_success;
}
