#include "run/cost.h"

#include <math.h>

#include "api/check.h"
#include "run/matrix.h"

bool has_rocblas_bytes(enum routine routine)
{
    return routine == GEMV || routine == GER || routine == GERU || routine == GERC || routine == TRMV;
}

static double triangle(double order)
{
    return order * (order + 1) / 2;
}

static double cube(double order)
{
    return order * order * order;
}

static double sum_over_blocks(double (*of)(double), int64_t order, int64_t block)
{
    const int64_t whole_blocks = order / block;
    return (double)whole_blocks * of((double)block) + of((double)(order % block));
}

static double flops(const struct call *call)
{
    const double m = (double)call->m.value, n = (double)call->n.value;
    const double product = is_complex(call->type) ? 4 : 1, scaling = is_complex(call->type) ? 6 : 1;
    const double inversion = is_complex(call->type) ? 8.0 / 3 : 1.0 / 3;
    switch (call->routine) {
    case GEMV:
        return 2 * product * m * n + fmax(scaling, 2) * (call->trans_a == shoal_operation_none ? m : n);
    case GER:
    case GERU:
    case GERC: return 2 * product * m * n + scaling * fmin(m, n);
    case GEMM: return 2 * product * m * n * fmax(1, (double)call->k.value);
    case TRSV:
    case TRMV: return product * n * n;
    case TRTRI: return inversion * cube(n);
    case TRTRI_DIAG: return inversion * sum_over_blocks(cube, call->n.value, call->block);
    default: return product * m * n * (call->side == shoal_side_left ? m : n);
    }
}

static double rocblas_elements(const struct call *call)
{
    const double m = (double)call->m.value, n = (double)call->n.value;
    if (call->routine == GEMV) return m * n + 2 * (call->trans_a == shoal_operation_none ? n : m);
    return call->routine == TRMV ? triangle(n) + 2 * n : m * n + m + n;
}

static double least_elements(const struct call *call, bool beta_is_zero)
{
    if (call->routine == TRTRI_DIAG) return 2 * sum_over_blocks(triangle, call->n.value, call->block);
    const bool overwrites = beta_is_zero && (call->routine == GEMV || call->routine == GEMM);
    double elements = 0;
    for (int i = 0; i < operand_count(call); i++) {
        const struct shape shape = operand_shape(call, i);
        if (shape.form == INVERTED_BLOCKS) continue; /* they are read in place of a part of A */
        const double rows = (double)shape.rows.value;
        const double size = shape.form == TRIANGLE ? triangle(rows) : rows * (double)shape.columns.value;
        elements += shape.read && shape.written && !overwrites ? 2 * size : size;
    }
    return elements;
}

struct cost case_cost(const struct bench_case *bench_case)
{
    const struct call *call = &bench_case->call;
    const int64_t distinct = call->layout == VBATCHED ? call->batch_count : 1;
    const double copies = call->layout == VBATCHED ? 1 : (double)call->batch_count;
    const double size = (double)type_size(call->type);
    struct cost cost = {0};
    for (int64_t index = 0; index < distinct; index++) {
        const struct call problem = problem_call(bench_case, index);
        if (is_empty(&problem)) continue;
        cost.flops += copies * flops(&problem);
        cost.rocblas_bytes += copies * size * rocblas_elements(&problem);
        cost.bytes += copies * size * least_elements(&problem, bench_case->beta == 0);
    }
    return cost;
}
