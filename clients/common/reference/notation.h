/* The notation in which references are written. */
#pragma once

#include "reference/reference.h"

struct stored_matrix general(const struct call *call, int64_t rows, int64_t columns);
struct stored_matrix vector(const struct call *call, int64_t length);
struct stored_matrix triangle(const struct call *call, int64_t order); /* by uplo and diag */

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

/* output = alpha a b + beta output */
struct equation update(struct factor output, double complex alpha, struct factor a, struct factor b,
                       double complex beta);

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
