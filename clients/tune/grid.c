#include "grid.h"

#include <math.h>

/* The m, and the n (or for gemv the k), whose every pair is a shape. Zero ends a list. */
struct axes {
    int64_t first[12], second[10];
};

static const struct axes triangular_axes = {{4, 8, 16, 32, 64, 128, 256, 512, 1024, 4096},
                                            {1, 4, 16, 64, 512, 32768}};
static const struct axes level_2_axes = {{4, 8, 16, 32, 128, 1024, 65536}, {4, 16, 64, 512, 4096, 262144}};
static const struct axes trtri_axes = {{4, 8, 16, 32, 64}, {1}};

static const struct grid_point gemm_shapes[] = {
    {4, 4, 4, 1},          {8, 8, 8, 1},          {16, 16, 16, 1},      {32, 32, 32, 1},
    {64, 64, 64, 1},       {128, 128, 128, 1},    {256, 256, 256, 1},   {512, 512, 512, 1},
    {1024, 1024, 1024, 1}, {2048, 2048, 2048, 1}, {16, 16, 256, 1},     {64, 64, 8, 1},
    {256, 256, 16, 1},     {2048, 2048, 64, 1},   {4096, 4096, 512, 1}, {8, 256, 256, 1},
    {256, 8, 256, 1},      {32, 1024, 256, 1},    {1024, 32, 256, 1},   {4096, 8, 4096, 1},
    {8, 8, 262144, 1},     {32, 32, 65536, 1},    {128, 128, 16384, 1}, {512, 512, 8192, 1}};

struct grid_point constrain_point(enum operation operation, struct grid_point point)
{
    switch (operation) {
    case OP_GEMV_N:
    case OP_GEMV_T: point.n = 1; break;
    case OP_GER: point.k = 1; break;
    case OP_TRSM:
    case OP_TRMM: point.k = point.m; break;
    case OP_TRTRI: point.n = point.k = point.m; break;
    default: break;
    }
    return point;
}

double problem_bytes(enum operation operation, enum type type, struct grid_point point)
{
    const bool in_place = operation == OP_TRSM || operation == OP_TRMM || operation == OP_TRTRI;
    const int64_t elements = point.m * point.k + point.m * point.n + (in_place ? 0 : point.k * point.n);
    return (double)elements * (double)type_size(type);
}

/* A shape is timed in a batch that fills the device, in one of a sixteenth that does not, and alone unless it
 * is too small to tell the kernels apart. */
static int add_shape(enum operation operation, enum type type, double bytes, struct grid_point shape,
                     struct grid_point *points)
{
    enum { LARGEST_PROBLEM = 5, SMALLEST_LONE_PROBLEM = 4096 }; /* times and parts of `bytes` */
    shape = constrain_point(operation, shape);
    const double each = problem_bytes(operation, type, shape);
    if (each > LARGEST_PROBLEM * bytes) return 0;

    const int64_t full = (int64_t)ceil(bytes / each);
    int count = 0;
    const int64_t batches[] = {full > 2 ? full : 0, full / 16 > 2 ? full / 16 : 0,
                               full <= SMALLEST_LONE_PROBLEM};
    for (size_t i = 0; i < sizeof batches / sizeof *batches; i++) {
        shape.batch = batches[i];
        if (shape.batch > 0) points[count++] = shape;
    }
    return count;
}

int lay_out_grid(enum operation operation, enum type type, double bytes, struct grid_point *points)
{
    int count = 0;
    if (operation == OP_GEMM) {
        for (size_t i = 0; i < sizeof gemm_shapes / sizeof *gemm_shapes; i++)
            count += add_shape(operation, type, bytes, gemm_shapes[i], points + count);
        return count;
    }
    const struct axes *axes = operation == OP_TRTRI                          ? &trtri_axes
                              : operation == OP_TRSM || operation == OP_TRMM ? &triangular_axes
                                                                             : &level_2_axes;
    for (const int64_t *m = axes->first; *m; m++)
        for (const int64_t *other = axes->second; *other; other++)
            count +=
                add_shape(operation, type, bytes, (struct grid_point){*m, *other, *other, 1}, points + count);
    return count;
}

static struct call call_at(enum operation operation, enum type type, struct grid_point point)
{
    const shoal_operation none = shoal_operation_none;
    const struct extent m = {.value = point.m}, n = {.value = point.n}, k = {.value = point.k};
    struct call triangular = {.uplo = shoal_fill_lower, .diag = shoal_diagonal_non_unit, .n = n};
    switch (operation) {
    case OP_GEMM:
        return (struct call){.routine = GEMM, .trans_a = none, .trans_b = none, .m = m, .n = n, .k = k};
    case OP_GEMV_N: return (struct call){.routine = GEMV, .trans_a = none, .m = m, .n = k};
    case OP_GEMV_T:
        return (struct call){.routine = GEMV, .trans_a = shoal_operation_transpose, .m = k, .n = m};
    case OP_GER:
        return (struct call){.routine = type == TYPE_S || type == TYPE_D ? GER : GERU, .m = m, .n = n};
    case OP_TRTRI: triangular.routine = TRTRI; return triangular;
    default:
        triangular.routine = operation == OP_TRSM ? TRSM : TRMM;
        triangular.side = shoal_side_left;
        triangular.trans_a = none;
        triangular.m = m;
        return triangular;
    }
}

struct bench_case case_at(enum operation operation, enum type type, struct grid_point point)
{
    struct bench_case bench_case = {
        .call = call_at(operation, type, point), .alpha = 1, .beta = 1, .in_place = operation == OP_TRMM};
    struct call *call = &bench_case.call;
    call->type = type;
    call->layout = STRIDED;
    call->batch_count = point.batch;
    for (int i = 0; i < operand_count(call); i++) {
        const struct shape shape = operand_shape(call, i);
        call->operands[i].ld.value = shape.rows.value;
        call->operands[i].stride = shape.rows.value * shape.columns.value;
    }
    return bench_case;
}
