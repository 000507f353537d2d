/* The notation in which references are written. */
#pragma once

#include "call/description.h"
#include "reference/reference.h"

/* A BLAS name says much of its routine. */
static inline const char *routine_name(const struct call *call)
{
    return descriptions[call->routine][PLAIN].name;
}

static inline bool is_hermitian(const struct call *call)
{
    return routine_name(call)[0] == 'h';
}

struct stored_matrix general(const struct call *call, int64_t rows, int64_t columns);
struct stored_matrix vector(const struct call *call, int64_t length);
struct stored_matrix triangle(const struct call *call, int64_t order); /* by uplo and diag */

/* By uplo. As a factor it is mirrored, and as an output it is only its triangle. */
struct stored_matrix symmetric(const struct call *call, int64_t order, bool is_hermitian, bool is_output);

/* Of a triangle, `below` and `above` count only on its own side. */
struct stored_matrix in_band(struct stored_matrix matrix, int64_t below, int64_t above);

static inline struct stored_matrix packed(struct stored_matrix matrix)
{
    matrix.storage = PACKED_STORAGE;
    return matrix;
}

static inline enum type index_type(const struct call *call)
{
    return call->is_64 ? TYPE_INT64 : TYPE_INT32;
}

/* Some routines of mixed types have an output in the type of their sums. */
static inline struct stored_matrix widened_if(bool wanted, struct stored_matrix matrix)
{
    if (wanted) matrix.type = wide_type(matrix.type);
    return matrix;
}

/* A matrix whose op() has these dimensions. */
struct stored_matrix operated(const struct call *call, shoal_operation operation, int64_t rows,
                              int64_t columns);

static inline struct factor before(int operand)
{
    return (struct factor){.operand = operand};
}

static inline struct factor after(int operand)
{
    return (struct factor){.operand = operand, .is_after = true};
}

/* It also makes a column of a vector. */
static inline struct factor transpose_of(struct factor factor)
{
    factor.transposed = !factor.transposed;
    return factor;
}

static inline struct factor op(shoal_operation operation, struct factor factor)
{
    factor.conjugated = operation == shoal_operation_conjugate_transpose;
    return operation == shoal_operation_none ? factor : transpose_of(factor);
}

static inline struct factor adjoint_if(bool is_hermitian, struct factor factor)
{
    factor.conjugated ^= is_hermitian;
    return transpose_of(factor);
}

/* output = alpha a b + beta output */
struct equation update(struct factor output, double complex alpha, struct factor a, struct factor b,
                       double complex beta);

/* output = alpha a b^T + alpha b a^T + beta output, or the Hermitian form of that. */
struct equation two_sided_update(struct factor output, double complex alpha, struct factor a, struct factor b,
                                 double complex beta, bool is_hermitian);

/* The right side is stated as its transpose, so that the triangular or symmetric factor always comes first.
 */
static inline struct factor on_side(shoal_side side, struct factor factor)
{
    return side == shoal_side_right ? transpose_of(factor) : factor;
}

/* a x = alpha b, or x = alpha a b. On the right side, `a` stands on the right. */
struct equation solution(shoal_side side, struct factor a, struct factor x, double complex alpha,
                         struct factor b);
struct equation product(shoal_side side, struct factor a, struct factor x, double complex alpha,
                        struct factor b);

/* The real flops of a complex multiply-add, relative to a real one's. */
static inline double complex_cost(const struct call *call)
{
    return is_complex(call->type) ? 4 : 1;
}
