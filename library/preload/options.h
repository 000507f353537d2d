/* cuBLAS's enums as ours. A value that we lack stays invalid, so we refuse the call and the vendor gets it.
 */
#pragma once

#include <shoal/shoal.h>

static inline shoal_side side_of(int side)
{
    return side == 0 ? shoal_side_left : side == 1 ? shoal_side_right : shoal_side_both;
}

static inline shoal_fill fill_of(int fill)
{
    return fill == 0 ? shoal_fill_lower : fill == 1 ? shoal_fill_upper : shoal_fill_full;
}

static inline shoal_operation operation_of(int operation)
{
    return (shoal_operation)(operation >= 0 && operation <= 2 ? shoal_operation_none + operation : 0);
}

static inline shoal_diagonal diagonal_of(int diagonal)
{
    return diagonal == 0 ? shoal_diagonal_non_unit : diagonal == 1 ? shoal_diagonal_unit : (shoal_diagonal)0;
}
