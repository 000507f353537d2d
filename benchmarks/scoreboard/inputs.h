/* Prepares the operands, on the device. */
#pragma once

#include "operands.h"

/* Each operand of a case has its own sequence of noise. */
enum Seed { SEED_A, SEED_B, SEED_C };

/* Every part is uniform between -scale and scale. */
Operand random_operand(Type type, Sizes rows, Sizes columns, Seed seed, double scale = 1);

/* Square matrices with a real diagonal near 2, and the rest so small that either triangle is well conditioned
 * and, mirrored, positive definite. The triangles differ, so reading the wrong one shows. */
Operand definite_operand(Type type, Sizes order, Seed seed);

void add_identity(const Operand &square);

/* These set the triangle that uplo does not name. */
void copy_unused_triangle(const Operand &to, const Operand &from, Option uplo);
void mirror_into_unused_triangle(const Operand &square, Option uplo, bool conjugate);

void evict_inputs_from_cache();
