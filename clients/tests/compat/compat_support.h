/* Batches of any element type, for the tests of the other libraries' interfaces. */
#pragma once

#include <complex.h>

#include "call/call.h"
#include "harness/harness.h"
#include "harness/process.h"

enum { PROBLEMS = 2 };

typedef double complex formula(int problem, int row, int column);

/* Lower triangles with zeros above, and dense matrices, whose imaginary parts a real type drops. */
formula triangle_entry, dense_entry, nan_entry;

/* On the device until the test ends. A leading dimension is `rows`. */
struct batch {
    enum type type;
    int rows, columns, stride;
    void *data, *array;
};
struct batch new_batch(enum type type, int rows, int columns, formula *entry);

/* All its elements, until the test ends. */
const double complex *read_batch(struct batch batch);

void assert_batch_is(struct batch batch, formula *entry);

/* That L X = B or X L = B, for the L of triangle_entry and the B of dense_entry. */
void assert_solved(struct batch x, shoal_side side, int problems);

#define assert_device_holds(type, device, ...)              \
    do {                                                    \
        const type expected[] = {__VA_ARGS__};              \
        type found[COUNT_OF(expected)];                     \
        from_device(found, device, sizeof found);           \
        assert_memory_equal(found, expected, sizeof found); \
    } while (0)
