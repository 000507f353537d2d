/* The algebra of views and scalars, in which the routines state their jobs. */
#pragma once

#include "call/operand.h"

static inline struct extent fixed(int64_t size)
{
    return (struct extent){.value = size};
}

static inline struct scalar constant(double value)
{
    return (struct scalar){.re = value};
}

static inline bool is_known_zero(const struct scalar *scalar)
{
    return !scalar->device && scalar->re == 0 && scalar->im == 0;
}

/* An operand as it is stored: a vector is a row. */
static inline struct view operand_view(const struct call *call, int index)
{
    const struct operand *operand = &call->operands[index];
    return (struct view){.base = operand->data,
                         .stride =
                             describe_operand(call, index)->structure == PER_PROBLEM ? 1 : operand->stride,
                         .ld = operand->ld,
                         .indirect = is_indirect(call, index)};
}

/* For a job's function. */
static inline int output_width(const struct call *call)
{
    return describe_operand(call, describe(call)->output)->element == WIDE_TYPE ? WIDE_OUTPUT : 0;
}

static inline struct view transposed(struct view view)
{
    view.transposed = !view.transposed;
    return view;
}

static inline struct view column_view(const struct call *call, int vector)
{
    return transposed(operand_view(call, vector));
}

static inline struct view apply(shoal_operation operation, struct view view)
{
    view.conjugated = operation == shoal_operation_conjugate_transpose;
    return operation == shoal_operation_none ? view : transposed(view);
}

static inline struct view conjugated_if(bool wanted, struct view view)
{
    view.conjugated ^= wanted;
    return view;
}

static inline bool is_general(const struct form *form)
{
    return form->below == ALL_DIAGONALS && form->above == ALL_DIAGONALS;
}

/* The part of a fixed-size matrix that starts at that element. */
static inline struct view starting_at(struct view view, int64_t row, int64_t column)
{
    view.offset += view.transposed ? row * view.ld.value + column : row + column * view.ld.value;
    return view;
}

/* Each slice starts that many rows and columns after the one before. */
static inline struct view sliced(struct view view, int64_t rows, int64_t columns)
{
    view.slice_stride = starting_at(view, rows, columns).offset - view.offset;
    return view;
}
