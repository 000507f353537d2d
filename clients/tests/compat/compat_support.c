#include "compat_support.h"

#include <math.h>

double complex triangle_entry(int problem, int row, int column)
{
    if (row <= column) return row == column ? 2 + problem + I : 0;
    return cexp(I * (problem + row + 3 * column)) / 64;
}

double complex dense_entry(int problem, int row, int column)
{
    return (problem + 3 * row + column) % 7 - 3 + I * (row % 3);
}

double complex nan_entry(int problem, int row, int column)
{
    (void)problem, (void)row, (void)column;
    return NAN;
}

static double complex as_type(enum type type, double complex value)
{
    return type == TYPE_S || type == TYPE_D ? creal(value) : value;
}

struct batch new_batch(enum type type, int rows, int columns, formula *entry)
{
    struct batch batch = {.type = type, .rows = rows, .columns = columns, .stride = rows * columns};
    const size_t bytes = batch.stride * type_size(type);
    void *host = new_memory(PROBLEMS * bytes);
    for (int i = 0; i < PROBLEMS * batch.stride; i++) {
        const double complex value = entry(i / batch.stride, i % rows, i / rows % columns);
        if (type == TYPE_S) ((float *)host)[i] = (float)creal(value);
        if (type == TYPE_D) ((double *)host)[i] = creal(value);
        if (type == TYPE_C) ((float complex *)host)[i] = (float complex)value;
        if (type == TYPE_Z) ((double complex *)host)[i] = value;
    }
    batch.data = on_device(host, PROBLEMS * bytes);
    batch.array = ON_DEVICE(void *, batch.data, (char *)batch.data + bytes);
    return batch;
}

const double complex *read_batch(struct batch batch)
{
    const size_t count = (size_t)PROBLEMS * batch.stride, size = type_size(batch.type);
    char *host = new_memory(count * size);
    double complex *values = new_memory(count * sizeof *values);
    from_device(host, batch.data, count * size);
    for (size_t i = 0; i < count; i++) {
        const struct scalar value = read_scalar(batch.type, host + i * size);
        values[i] = value.re + I * value.im;
    }
    return values;
}

void assert_batch_is(struct batch batch, formula *entry)
{
    const double complex *values = read_batch(batch);
    for (int i = 0; i < PROBLEMS * batch.stride; i++)
        assert_true(values[i] == as_type(batch.type, entry(i / batch.stride, i % batch.rows,
                                                           i / batch.rows % batch.columns)));
}

void assert_solved(struct batch x, shoal_side side, int problems)
{
    const double complex *values = read_batch(x);
    const double tolerance = x.type == TYPE_S || x.type == TYPE_C ? 1e-5 : 2e-14;
    for (int i = 0; i < problems * x.stride; i++) {
        const int problem = i / x.stride, row = i % x.rows, column = i / x.rows % x.columns;
        const double complex *own = values + problem * x.stride;
        double complex residual = as_type(x.type, dense_entry(problem, row, column));
        if (side == shoal_side_left)
            for (int k = 0; k <= row; k++)
                residual -= as_type(x.type, triangle_entry(problem, row, k)) * own[k + column * x.rows];
        else
            for (int k = column; k < x.columns; k++)
                residual -= own[row + k * x.rows] * as_type(x.type, triangle_entry(problem, k, column));
        if (!(cabs(residual) <= tolerance))
            fail_msg("problem %d has a residual of %g at (%d, %d)", problem, cabs(residual), row, column);
    }
}
