/* What each routine computes, said again for the bench and the tests, which judge results by it in their own
 * ways. It takes no shape and no rule from the library, so that a mistake there cannot hide itself. */
#pragma once

#include <complex.h>

#include "call/call.h"
#include "reference/stored_matrix.h"

/* One problem. */
struct instance {
    struct call call; /* its type, options and sizes */
    double complex alpha, beta;
    bool in_place;
};

/* An operand as a matrix, before the call or after it. */
struct factor {
    int operand;
    bool is_after, transposed, conjugated;
    enum { WHOLE_OPERAND, STORED_TRIANGLE, UNIT_LOWER_PART, UPPER_PART, PERMUTATION } part;
};

/* The elements that a factor takes of its operand, unless it is a permutation. */
struct stored_matrix part_of(struct stored_matrix operand, struct factor factor);

/* For the caller to free, or null. Row i of P A is row rows[i] of A, where P makes the swaps of `pivots`. Any
 * pivot outside the matrix makes rows[0] negative. */
int64_t *permuted_rows(const struct stored_matrix *pivots);

/* The weight times the product of the factors, or with none the identity. With a weight of 0 the factors must
 * go unread. */
enum { MAX_FACTORS = 4 };
struct term {
    double complex weight;
    int count;
    struct factor factors[MAX_FACTORS];
};

/* The terms sum to zero. The first holds the result. If that is a triangle alone, the equation holds
 * in that triangle, and on a real diagonal for the real parts. */
enum { MAX_TERMS = 4, MAX_EQUATIONS = 3 };
struct equation {
    struct term terms[MAX_TERMS];
};

/* An element of an output, and the size and number of the terms that are rounded on the way to it. With a
 * size of 0 it is exact. */
struct expected {
    long double complex value;
    long double size;
    int64_t terms;
};

/* For a routine that no equation states. Its outputs are vectors, or single columns. */
struct by_element {
    struct expected (*expect)(const struct instance *instance, const struct stored_matrix *inputs,
                              int operand, int64_t index);
    unsigned reads, writes; /* a bit for each operand */
};

struct reference {
    struct stored_matrix operands[MAX_OPERANDS]; /* with no address yet */
    bool is_empty; /* then nothing is written, but a result with one value a problem is 0 */
    struct equation equations[MAX_EQUATIONS]; /* one with no first term ends them */
    struct by_element by_element;
    void (*prepare_inputs)(const struct stored_matrix *inputs); /* where random ones are not all valid */

    /* rocblas-bench's ways, which shoal-bench keeps. */
    double flops;
    bool counts_bytes;
    double elements_moved;
    bool has_one_error_column;
    bool raises_short_distances; /* a leading dimension or an output's stride that is too small */
};

/* Generated from the descriptions, so the build fails where a routine has no define_NAME. */
typedef struct reference reference_function(const struct instance *instance);
extern reference_function *const references[ROUTINE_COUNT];

static inline struct reference reference_of(const struct instance *instance)
{
    return references[instance->call.routine](instance);
}

#define FOR_EACH_EQUATION(each, reference)                     \
    for (const struct equation *each = (reference)->equations; \
         (each) < (reference)->equations + MAX_EQUATIONS && (each)->terms->count; (each)++)

static inline struct equation zero_result(int operand)
{
    return (struct equation){{{-1, 1, {{operand, .is_after = true}}}}};
}

/* Whether the definition needs the operand as it was before the call, or as it is after it. */
bool refers_to(const struct reference *reference, int operand, bool is_after);

/* The output element that is furthest from what is expected of it. `error` is relative to its size, and
 * infinite for a NaN. */
struct deviation {
    double error;
    int64_t terms, index;
    int operand;
};
struct deviation find_deviation(const struct instance *instance, const struct by_element *by_element,
                                const struct stored_matrix *before, const struct stored_matrix *after);
