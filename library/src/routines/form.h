/* An operand that is a band, a triangle, packed or symmetric, as a view and a form. */
#pragma once

#include "plan/view.h"

struct formed_view {
    struct view view;
    struct form form;
};

/* A band's columns each start one row later, so its elements lie as in a matrix of leading dimension ld - 1.
 */
static inline struct formed_view formed_operand(const struct call *call, int operand)
{
    const struct operand_description *description = describe_operand(call, operand);
    struct formed_view matrix = {operand_view(call, operand), stored_diagonals(call, operand)};
    if (description->storage == BAND) {
        matrix.view.offset += matrix.form.above;
        matrix.view.ld.value--;
    }
    if (description->storage == PACKED) {
        const bool upper = call->uplo == shoal_fill_upper;
        matrix.view.ld = fixed(upper ? 0 : call->n.value);
        matrix.form.column_curve = upper ? 1 : -1;
    }
    if (description->structure == SYMMETRIC) matrix.form.symmetry = SYMMETRIC_FORM;
    if (description->structure == HERMITIAN) matrix.form.symmetry = HERMITIAN_FORM;
    return matrix;
}

static inline struct formed_view apply_to_formed(shoal_operation operation, struct formed_view matrix)
{
    const struct form old = matrix.form;
    matrix.view = apply(operation, matrix.view);
    if (operation != shoal_operation_none)
        matrix.form = (struct form){old.above, old.below, old.column_curve, old.row_curve, old.symmetry};
    return matrix;
}

/* Kernels know a symmetric matrix by its lower triangle. */
static inline struct formed_view symmetric_operand(const struct call *call, int operand)
{
    const struct formed_view stored = formed_operand(call, operand);
    if (call->uplo == shoal_fill_lower) return stored;
    const bool is_hermitian = stored.form.symmetry == HERMITIAN_FORM;
    return apply_to_formed(is_hermitian ? shoal_operation_conjugate_transpose : shoal_operation_transpose,
                           stored);
}
