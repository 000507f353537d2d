/* The dot products of floats that are summed in double precision: ddot of widened copies. */
#include <math.h>
#include <stdlib.h>

#include "fortran/entries.h"

static void widen(int n, const float *x, int64_t increment, double *wide)
{
    const float *first = increment < 0 ? x - (n - 1) * increment : x;
    for (int i = 0; i < n; i++)
        wide[i] = first[i * increment];
}

/* Returns the next BLAS's routine, or adds to the sum. */
static fortran_routine *add_products(int n, const float *x, int incx, const float *y, int incy, double *sum,
                                     struct fortran_symbol *symbol)
{
    double product = 0;
    struct call call = {.routine = DOT,
                        .type = TYPE_D,
                        .n.value = n,
                        .operands = {{.ld.value = 1}, {.ld.value = 1}, {.data = &product}},
                        .batch_count = 1};
    fortran_routine *next = next_if_faster(&call, symbol);
    if (next || n <= 0) return next;

    double *wide = malloc(2 * sizeof *wide * n);
    if (!wide) {
        *sum = NAN;
        return next_after_failure(symbol, "out of host memory");
    }
    widen(n, x, incx, call.operands[0].data = wide);
    widen(n, y, incy, call.operands[1].data = wide + n);
    next = fortran_call(&call, symbol);
    free(wide);
    *sum += product;
    return next;
}

SHOAL_API double dsdot_(const int *n, const float *x, const int *incx, const float *y, const int *incy)
{
    static struct fortran_symbol symbol = {.name = __func__};
    double sum = 0;
    fortran_routine *next = add_products(*n, x, *incx, y, *incy, &sum, &symbol);
    return next ? ((__typeof__(&dsdot_))next)(n, x, incx, y, incy) : sum;
}

SHOAL_API float sdsdot_(const int *n, const float *addend, const float *x, const int *incx, const float *y,
                        const int *incy)
{
    static struct fortran_symbol symbol = {.name = __func__};
    double sum = *addend;
    fortran_routine *next = add_products(*n, x, *incx, y, *incy, &sum, &symbol);
    return next ? ((__typeof__(&sdsdot_))next)(n, addend, x, incx, y, incy) : (float)sum;
}
