/* Judges what a call has left in its fixture. */
#pragma once

#include "trial/fixture.h"

/* The sum of some terms, each a weight times a product of matrices. Start it at zero. */
struct residual {
    int64_t rows, columns, longest_sum;
    struct sum *sums;
};
void add_term(struct residual *residual, number weight, const struct matrix *factors, int count,
              enum type type);

/* The element that is largest, relative to the moduli of its terms. For a solve, `error` is the componentwise
 * backward error. It is in units of the type's epsilon, and infinite for a NaN. Frees the sums. */
struct worst {
    double error;
    int64_t row, column;
    number value;
};
struct worst find_worst(struct residual residual, enum type type);

/* That of a downloaded problem, in its routine's first equation. */
struct residual residual_of(const struct fixture *fixture, int64_t problem);

/* Of a problem that has been downloaded. */
bool has_right_output(const struct fixture *fixture, int64_t problem);

/* Waits for the stream, downloads, and checks every output and every other byte. */
bool check_fixture(struct fixture *fixture, void *stream);

/* Whether two problems of one shape, already downloaded, have come out with the same bits. */
bool have_same_output(const struct fixture *one, int64_t problem, const struct fixture *other,
                      int64_t others);
