/* The sizes and the matrices of a batch, in every form that some library wants. Both are views of the case's
 * memory, so they are cheap to copy. */
#pragma once

#include "types.h"

struct Case;

/* One size of every problem. */
struct Sizes {
    int batch;
    const int *on_host, *on_device;

    int largest() const;

    /* As a double, so that counts of bytes and flops do not overflow. */
    double operator[](int problem) const
    {
        return on_host[problem];
    }
};

Sizes equal_sizes(int batch, int size);
Sizes smaller_of(Sizes first, Sizes second);
Sizes draw_m(const Case &test); /* random if the layout is vbatched */
Sizes draw_n(const Case &test);

/* One matrix of every problem, packed back to back with no padding. */
struct Operand {
    Type type;
    Sizes rows, columns;
    size_t bytes;
    char *base;
    char **pointers_on_host; /* one for each problem, and one more for the end */
    char **pointers;         /* on the device */

    Operand(Type type, Sizes rows, Sizes columns);
    Operand clone() const;
};

/* An output that a routine must set. It holds NaNs, or -1 in each index. */
Operand unset_operand(Type type, Sizes rows, Sizes columns);
