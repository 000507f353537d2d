/* The atom: a 16 x 16 product by a wave of 64 threads, which is one AMD wave or two NVIDIA warps. Each thread
 * holds four accumulators on every device, so no tile shape depends on the warp's width. This is the only
 * file that knows the matrix instructions.
 *
 * A k-tile in shared memory has element (index, k) at k * pitch + index. USE_MATRIX_UNIT chooses between the
 * matrix instruction and FMA, and WIDE accumulates single precision in double. In a narrow
 * type, each number of a k-tile or a fragment has the bits of PACKING terms. */
#ifndef MMA_ATOM_H
#define MMA_ATOM_H

#include "kernels/abi/registry.h"
#include "kernels/device/element.h"

#if IS_DOUBLE || WIDE
typedef double accumulator;
#else
typedef real accumulator;
#endif

enum { ATOM = 16, TILE_K = 16, WAVE = 64 };
enum { K_TILE_TERMS = TILE_K * PACKING };
enum {
    NEEDS = !USE_MATRIX_UNIT           ? 0
            : TYPE == TYPE_B           ? MATRIX_BF16
            : IS_NARROW                ? MATRIX_F16
            : sizeof(accumulator) == 8 ? MATRIX_F64
                                       : MATRIX_F32
};

/* In a step, each thread loads two values of k. With FMA all threads load the same two, and with a matrix
 * unit they cover eight between them. */
enum { STEPS = USE_MATRIX_UNIT ? 2 : 8 };

/* Keeps the loads below off each other's banks, and FMA's pairs of elements aligned. */
enum { PADDING = sizeof(number) == 4 || (!USE_MATRIX_UNIT && sizeof(number) == 8) ? 2 : 1 };

struct atom {
    accumulator accumulators[PARTS][4];
};

/* What a thread holds of one strip in one step: values[part][2 * k + index]. */
struct fragment {
    accumulator values[PARTS][4];
};

/* Where a thread's share of an atom lies. A thread's rows and columns come `_gap` apart. */
struct lane_layout {
    int row, row_gap, rows;          /* of the accumulators, and of `a` */
    int column, column_gap;          /* of the accumulators */
    int right_column, right_columns; /* of `b` */
    int k;
};

DEVICE struct lane_layout lane_layout_of(int thread_of_atom)
{
    const struct lane_layout fma = {thread_of_atom % 8 * 2, 1, 2, thread_of_atom / 8 * 2, 1,
                                    thread_of_atom / 8 * 2, 2, 0};
    /* Each warp takes eight columns. The order of a sum's terms is free, so lanes take four in a row. */
    const int warp = thread_of_atom / 32, quad = thread_of_atom % 32 / 4, inner = thread_of_atom % 4;
    const struct lane_layout mma = {quad, 8, 2, 8 * warp + 2 * inner, 1, 8 * warp + quad, 1, 4 * inner};
    /* MFMA computes the transpose, so that neighbouring lanes have neighbouring rows. */
    const int quarter = thread_of_atom / 16, gap = sizeof(accumulator) == 8 ? 4 : 1;
    const struct lane_layout mfma = {thread_of_atom % 16, 0, 1,          quarter * 4 / gap, gap,
                                     thread_of_atom % 16, 1, 4 * quarter};
    return !USE_MATRIX_UNIT ? fma : MATRIX_UNIT == MFMA_16X16X4 ? mfma : mma;
}

/* How far an accumulator lies from the layout's first. */
DEVICE int row_offset(const struct lane_layout *layout, int slot)
{
    return slot / 2 * layout->row_gap;
}

DEVICE int column_offset(const struct lane_layout *layout, int slot)
{
    return (layout->rows == 2 ? slot % 2 : slot) * layout->column_gap;
}

DEVICE number accumulator_of(const struct atom *atom, int slot)
{
    return make_number((real)atom->accumulators[RE][slot], (real)atom->accumulators[IM][slot]);
}

DEVICE void set_accumulator(struct atom *atom, int slot, number value)
{
    UNROLL
    for (int p = 0; p < PARTS; p++)
        atom->accumulators[p][slot] = value.part[p];
}

/* A matrix instruction wants a fragment's like parts in neighbouring registers. */
DEVICE void set_fragment(struct fragment *fragment, int slot, number value)
{
    UNROLL
    for (int p = 0; p < PARTS; p++)
        fragment->values[p][slot] =
            USE_MATRIX_UNIT && sizeof(number) == 16 ? (accumulator)regroup_f64(value.part[p]) : value.part[p];
}

struct ALIGNED(sizeof(number) < 16 ? 2 * sizeof(number) : 16) neighbours {
    number pair[2];
};

DEVICE struct fragment load_fragment(const number *first, int pitch, int count, int gap, bool conjugated)
{
    struct fragment fragment = {{{0}}};
    UNROLL
    for (int k = 0; k < 2; k++) {
        struct neighbours loaded;
        if (USE_MATRIX_UNIT) {
            loaded.pair[0] = first[k * pitch];
            loaded.pair[1] = first[k * pitch + (count - 1) * gap];
        } else {
            loaded = *(const struct neighbours *)&first[k * pitch];
        }
        UNROLL
        for (int index = 0; index < 2; index++)
            set_fragment(&fragment, 2 * k + index, conjugate_if(conjugated, loaded.pair[index]));
    }
    return fragment;
}

DEVICE struct fragment load_left(const struct lane_layout *layout, const number *strip, int pitch, int step)
{
    return load_fragment(&strip[(layout->k + 2 * step) * pitch + layout->row], pitch, layout->rows,
                         layout->row_gap, false);
}

DEVICE struct fragment load_right(const struct lane_layout *layout, const number *strip, int pitch, int step,
                                  bool conjugated)
{
    return load_fragment(&strip[(layout->k + 2 * step) * pitch + layout->right_column], pitch,
                         layout->right_columns, 1, conjugated);
}

#if NARROW_BYTES
DEVICE void multiply_fragments(struct atom *atom, const struct fragment *left, const struct fragment *right)
{
    accumulator *sums = atom->accumulators[RE];
    uint32_t a[4], b[4];
    __builtin_memcpy(a, left->values, sizeof a);
    __builtin_memcpy(b, right->values, sizeof b);
#if USE_MATRIX_UNIT
    const uint32_t of_row[2] = {a[0], a[2]}, of_column[2] = {b[0], b[2]};
    (void)of_row;
#if NARROW_BYTES == 1
    if (MATRIX_UNIT == MFMA_16X16X4) mfma_8bit(sums, of_column, of_row);
    if (MATRIX_UNIT != MFMA_16X16X4) mma_8bit(sums, a, of_column);
#else
    if (MATRIX_UNIT == MFMA_16X16X4) mfma_16bit(TYPE == TYPE_B, sums, of_column, of_row);
    if (MATRIX_UNIT != MFMA_16X16X4) mma_16bit(TYPE == TYPE_B, sums, a, of_column);
#endif
#elif NARROW_BYTES == 1
    UNROLL
    for (int e = 0; e < 8; e++)
        sums[e % 4] = dot_8bit(a[e / 2], b[e / 4 * 2 + e % 2], sums[e % 4]);
#else
    UNROLL
    for (int term = 0; term < 2 * PACKING; term++) {
        const int k = term / PACKING * 2, shift = term % PACKING * 16;
        UNROLL
        for (int slot = 0; slot < 4; slot++)
            sums[slot] = fused(widen(a[k + slot / 2] >> shift).part[RE],
                               widen(b[k + slot % 2] >> shift).part[RE], sums[slot]);
    }
#endif
}
#else
/* accumulators += left * right * sign, where the sign is a constant 1 or -1. */
DEVICE void multiply_parts(accumulator accumulators[4], const accumulator left[4], const accumulator right[4],
                           accumulator sign)
{
#if !USE_MATRIX_UNIT
    UNROLL
    for (int k = 0; k < 4; k += 2) {
        UNROLL
        for (int slot = 0; slot < 4; slot++)
            accumulators[slot] = fused(left[k + slot / 2], sign * right[k + slot % 2], accumulators[slot]);
    }
#else
    const accumulator signed_right[2] = {sign < 0 ? -right[0] : right[0], sign < 0 ? -right[2] : right[2]};
#if IS_DOUBLE || WIDE
    if (MATRIX_UNIT == MMA_16X8X8) mma_16x8x8(accumulators, left, signed_right);
    UNROLL
    for (int k = 0; k < 2; k++) {
        if (MATRIX_UNIT == MMA_8X8X4) mma_8x8x4(&accumulators[0], left[2 * k], signed_right[k]);
        if (MATRIX_UNIT == MMA_8X8X4) mma_8x8x4(&accumulators[2], left[2 * k + 1], signed_right[k]);
        if (MATRIX_UNIT == MFMA_16X16X4) mfma_f64(accumulators, signed_right[k], left[2 * k]);
    }
#else
    UNROLL
    for (int k = 0; k < 2; k++)
        if (MATRIX_UNIT == MFMA_16X16X4) mfma_f32(accumulators, signed_right[k], left[2 * k]);
#endif
#endif
}

DEVICE void multiply_fragments(struct atom *atom, const struct fragment *left, const struct fragment *right)
{
    multiply_parts(atom->accumulators[RE], left->values[RE], right->values[RE], 1);
    if (!IS_COMPLEX) return;
    multiply_parts(atom->accumulators[IM], left->values[RE], right->values[IM], 1);
    multiply_parts(atom->accumulators[RE], left->values[IM], right->values[IM], -1);
    multiply_parts(atom->accumulators[IM], left->values[IM], right->values[RE], 1);
}
#endif

/* Without this, clang saves up a whole k-tile's FMAs and spills their operands. */
DEVICE void compute_now(struct atom *atom)
{
    UNROLL
    for (int e = 0; e < (USE_MATRIX_UNIT ? 0 : 4 * PARTS); e++)
        COMPUTE_NOW(atom->accumulators[e / 4][e % 4]);
}

#endif
