/* The product of two 16-wide strips, by a team of 64 threads: one AMD wave, or two NVIDIA warps. Each thread
 * holds four sums of the 16 x 16 result on every device, so no tile shape depends on the warp's width.
 * This is the only file that knows the matrix instructions.
 *
 * A slab is DEPTH terms of a sum, laid out as slab[term * pitch + index]. USE_MATRIX_UNIT chooses between the
 * matrix instruction and FMA, and WIDE sums single precision in double. */

#if IS_DOUBLE || WIDE
typedef double partial;
#else
typedef float partial;
#endif

enum { ATOM = 16, DEPTH = 16, TEAM = 64 };
enum { NEEDS = !USE_MATRIX_UNIT ? 0 : sizeof(partial) == 8 ? MATRIX_F64 : MATRIX_F32 };

/* A step takes two terms from each thread: FMA threads all have the same two, a matrix unit's have eight. */
enum { STEPS = USE_MATRIX_UNIT ? 2 : 8 };

/* Keeps the loads below off each other's banks, and FMA's pairs of elements aligned. */
enum { PADDING = sizeof(number) == 4 || (!USE_MATRIX_UNIT && sizeof(number) == 8) ? 2 : 1 };

struct atom {
    partial sums[PARTS][4];
};

/* What a thread holds of one strip in one step: values[part][2 * term + index]. */
struct fragment {
    partial values[PARTS][4];
};

/* Where a thread's share of an atom lies. A thread's rows and columns come `_gap` apart. */
struct seat {
    int row, row_gap, rows;          /* of the sums, and of the left strip */
    int column, column_gap;          /* of the sums */
    int right_column, right_columns; /* of the right strip */
    int term;
};

DEVICE struct seat find_seat(int member)
{
    const struct seat fma = {member % 8 * 2, 1, 2, member / 8 * 2, 1, member / 8 * 2, 2, 0};
    /* Each warp takes eight columns. The order of a sum's terms is free, so lanes take four in a row. */
    const int warp = member / 32, quad = member % 32 / 4, inner = member % 4;
    const struct seat mma = {quad, 8, 2, 8 * warp + 2 * inner, 1, 8 * warp + quad, 1, 4 * inner};
    /* MFMA computes the transpose, so that neighbouring lanes have neighbouring rows. */
    const int quarter = member / 16, gap = sizeof(partial) == 8 ? 4 : 1;
    const struct seat mfma = {member % 16, 0, 1, quarter * 4 / gap, gap, member % 16, 1, 4 * quarter};
    return !USE_MATRIX_UNIT ? fma : MATRIX_UNIT == MFMA_16X16X4 ? mfma : mma;
}

/* How far a sum lies from the seat's first. */
DEVICE int rows_to_sum(const struct seat *seat, int sum)
{
    return sum / 2 * seat->row_gap;
}

DEVICE int columns_to_sum(const struct seat *seat, int sum)
{
    return (seat->rows == 2 ? sum % 2 : sum) * seat->column_gap;
}

DEVICE number value_of_sum(const struct atom *atom, int sum)
{
    return make_number((real)atom->sums[RE][sum], (real)atom->sums[IM][sum]);
}

DEVICE void set_sum(struct atom *atom, int sum, number value)
{
    UNROLL
    for (int p = 0; p < PARTS; p++)
        atom->sums[p][sum] = value.part[p];
}

struct ALIGNED(sizeof(number) < 16 ? 2 * sizeof(number) : 16) neighbours {
    number pair[2];
};

DEVICE struct fragment load_fragment(const number *first, int pitch, int count, int gap, bool conjugated)
{
    struct fragment fragment = {{{0}}};
    UNROLL
    for (int term = 0; term < 2; term++) {
        struct neighbours loaded;
        if (USE_MATRIX_UNIT) {
            loaded.pair[0] = first[term * pitch];
            loaded.pair[1] = first[term * pitch + (count - 1) * gap];
        } else {
            loaded = *(const struct neighbours *)&first[term * pitch];
        }
        UNROLL
        for (int index = 0; index < 2; index++) {
            const number value = conjugate_if(conjugated, loaded.pair[index]);
            /* A matrix instruction wants a fragment's like parts in neighbouring registers. */
            UNROLL
            for (int p = 0; p < PARTS; p++)
                fragment.values[p][2 * term + index] = USE_MATRIX_UNIT && sizeof(number) == 16
                                                           ? (partial)regroup_f64(value.part[p])
                                                           : value.part[p];
        }
    }
    return fragment;
}

DEVICE struct fragment load_left(const struct seat *seat, const number *strip, int pitch, int step)
{
    return load_fragment(&strip[(seat->term + 2 * step) * pitch + seat->row], pitch, seat->rows,
                         seat->row_gap, false);
}

DEVICE struct fragment load_right(const struct seat *seat, const number *strip, int pitch, int step,
                                  bool conjugated)
{
    return load_fragment(&strip[(seat->term + 2 * step) * pitch + seat->right_column], pitch,
                         seat->right_columns, 1, conjugated);
}

/* sums += left * right * sign, where the sign is a constant 1 or -1. */
DEVICE void multiply_parts(partial sums[4], const partial left[4], const partial right[4], partial sign)
{
#if !USE_MATRIX_UNIT
    UNROLL
    for (int term = 0; term < 4; term += 2) {
        UNROLL
        for (int sum = 0; sum < 4; sum++)
            sums[sum] = fused(left[term + sum / 2], sign * right[term + sum % 2], sums[sum]);
    }
#else
    const partial terms[2] = {sign < 0 ? -right[0] : right[0], sign < 0 ? -right[2] : right[2]};
#if IS_DOUBLE || WIDE
    if (MATRIX_UNIT == MMA_16X8X8) mma_16x8x8(sums, left, terms);
    UNROLL
    for (int term = 0; term < 2; term++) {
        if (MATRIX_UNIT == MMA_8X8X4) mma_8x8x4(&sums[0], left[2 * term], terms[term]);
        if (MATRIX_UNIT == MMA_8X8X4) mma_8x8x4(&sums[2], left[2 * term + 1], terms[term]);
        if (MATRIX_UNIT == MFMA_16X16X4) mfma_f64(sums, terms[term], left[2 * term]);
    }
#else
    UNROLL
    for (int term = 0; term < 2; term++)
        if (MATRIX_UNIT == MFMA_16X16X4) mfma_f32(sums, terms[term], left[2 * term]);
#endif
#endif
}

DEVICE void multiply_fragments(struct atom *atom, const struct fragment *left, const struct fragment *right)
{
    multiply_parts(atom->sums[RE], left->values[RE], right->values[RE], 1);
    if (!IS_COMPLEX) return;
    multiply_parts(atom->sums[IM], left->values[RE], right->values[IM], 1);
    multiply_parts(atom->sums[RE], left->values[IM], right->values[IM], -1);
    multiply_parts(atom->sums[IM], left->values[IM], right->values[RE], 1);
}

/* Without this, clang saves up a whole slab's FMAs and spills their operands. */
DEVICE void settle(struct atom *atom)
{
    UNROLL
    for (int e = 0; e < (USE_MATRIX_UNIT ? 0 : 4 * PARTS); e++)
        COMPUTE_NOW(atom->sums[e / 4][e % 4]);
}
