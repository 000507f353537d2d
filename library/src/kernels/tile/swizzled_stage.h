/* A k-tile in shared memory, as the copy engine and wgmma lay it out.
 *
 * A k-tile has as many terms as fit in a line. Each operand's strip of it is a series of square blocks, one
 * for each LINE indices. A block keeps the orientation that it has in device memory: if the operand is
 * k-major, a line has the terms of one index, and otherwise one term of LINE indices. The lines are swizzled.
 */
#ifndef SWIZZLED_STAGE_H
#define SWIZZLED_STAGE_H

#include "kernels/schedule/piece.h"
#include "kernels/schedule/ring.h"

enum { LINE = LINE_BYTES / STORED_BYTES, CHUNK_BYTES = 16 };

STATIC_ASSERT(TILE_M % LINE == 0 && TILE_N % LINE == 0, "a strip has whole blocks");

struct swizzled_stage {
    char a[TILE_M * LINE_BYTES], b[TILE_N * LINE_BYTES];
};

struct stages {
    struct swizzled_stage of[STAGES];
    struct slot_barriers ring[STAGES];
};

/* Within a strip. It is linear over XOR, so the parts of an index or a term can be taken separately. */
DEVICE int offset_in_strip(bool k_major, int index, int k)
{
    const int block = index / LINE * LINE, line = k_major ? index % LINE : k,
              place = k_major ? k : index % LINE;
    return swizzled((block + line) * LINE_BYTES + place * STORED_BYTES);
}

DEVICE int64_t k_tiles_of(const struct piece *piece)
{
    return tiles_in(piece->k, LINE);
}

/* Where a symmetric or triangular `a` has its diagonal tile among the piece's terms: see tile/symmetric.h. */
DEVICE int64_t start_of_diagonal(const struct piece *piece)
{
    return diagonal_term(piece, piece->row);
}

#endif
