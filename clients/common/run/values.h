/* The numbers that operands hold. Each follows from a key, so any thread can make any part. */
#pragma once

#include "reference/stored_matrix.h"
#include "run/element.h"

enum initialization { HPL, RAND_INT, TRIG_FLOAT, ZERO, RAND_INT_ZERO_ONE, DENORM };

/* The output function of SplitMix64. */
static inline uint64_t random_bits(uint64_t key)
{
    key = (key + 1) * 0x9E3779B97F4A7C15U;
    key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9U;
    key = (key ^ (key >> 27)) * 0x94D049BB133111EBU;
    return key ^ (key >> 31);
}

/* Uniform in [-0.5, 0.5). */
static inline double random_fraction(uint64_t key)
{
    return (double)(int64_t)random_bits(key) * 0x1p-64;
}

/* An element's key is its address minus `key_origin`. Problems that overlap therefore write the same values.
 */
void fill_general(const struct stored_matrix *matrix, enum initialization initialization,
                  uintptr_t key_origin);

/* Fills the storage, and then sets the diagonal of the triangular `matrix` that lies in it. With its own
 * diagonal or a unit one, the triangle has singular values within a factor of two of 1. */
void fill_triangle(const struct stored_matrix *storage, const struct stored_matrix *matrix,
                   uintptr_t key_origin);
