#include "run/cost.h"

static double least_bytes(const struct call *problem, const struct reference *reference, bool beta_is_zero)
{
    double bytes = 0;
    for (int i = 0; i < operand_count(problem); i++) {
        const struct stored_matrix *operand = &reference->operands[i];
        const struct access access = operand_access(problem, i, (struct scaling){true, beta_is_zero, false});
        bytes += (access.reads + access.writes) * count_elements(operand) * (double)type_size(operand->type);
    }
    return bytes;
}

struct cost case_cost(const struct bench_case *bench_case)
{
    const struct call *call = &bench_case->call;
    const int64_t distinct = call->layout == VBATCHED ? call->batch_count : 1;
    const double copies = call->layout == VBATCHED ? 1 : (double)call->batch_count;
    struct cost cost = {0};
    for (int64_t index = 0; index < distinct; index++) {
        const struct instance problem = problem_instance(bench_case, index);
        const struct reference reference = reference_of(&problem);
        if (reference.is_empty) continue;
        cost.flops += copies * reference.flops;
        cost.rocblas_bytes += copies * reference.elements_moved * (double)type_size(call->type);
        cost.bytes += copies * least_bytes(&problem.call, &reference, bench_case->beta == 0);
    }
    return cost;
}
