/* Judges what a call has left in its fixture. */
#pragma once

#include "trial/fixture.h"

/* One problem's output X, stated as  alpha left right + beta addend = target.  A product has X for its
 * target. A solve has X for a factor and a target of zero, so the difference between the sides is its
 * residual. */
struct equation {
    number alpha, beta;
    struct matrix left, right, addend, target;
};

struct equation state_equation(const struct fixture *fixture, int64_t problem);
void free_equation(struct equation *equation);

/* The element at which the sides differ most, relative to the moduli of the terms. For a solve, `error` is
 * the componentwise backward error. It is in units of the type's epsilon, and infinite for a NaN. */
struct worst {
    double error;
    int64_t row, column;
    number computed, target;
};
struct worst compare_sides(const struct equation *equation, enum type type);

/* Of a problem that has been downloaded. */
bool has_right_output(const struct fixture *fixture, int64_t problem);

/* Waits for the stream, downloads, and checks every output and every other byte. */
bool check_fixture(struct fixture *fixture, void *stream);

/* Whether two problems of one shape, already downloaded, have come out with the same bits. */
bool have_same_output(const struct fixture *one, int64_t problem, const struct fixture *other,
                      int64_t others);
