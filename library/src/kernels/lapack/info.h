/* A problem's info, which the parts of its factorization write one after another. */
#ifndef INFO_H
#define INFO_H

#include "kernels/schedule/piece.h"

/* One thread calls this for each part. `found` is the part's first failure, or its count of replaced pivots.
 */
DEVICE void record_info(const struct piece *piece, bool is_first_part, int64_t found)
{
    if (!is_first_part && found == 0) return;
    const int64_t earlier = is_first_part ? 0 : load_index(piece->info, 0, piece->function);
    const bool counts = (piece->function & FUNCTION_BITS) == STATIC_PIVOTING;
    store_index(piece->info, 0, piece->function, counts ? earlier + found : earlier ? earlier : found);
}

#endif
