/* Gives a launch's pieces to the template's compute(piece, chain, shared). A template includes this last, and
 * defines GROUPS and STORAGE_BYTES, the shared memory that compute() uses.
 * - With GROUPS > 1, each group of THREADS / GROUPS lanes has a piece of its own. The warp stays together, so
 *   a group with nothing to do computes an empty piece.
 * - With GROUPS = 1, the block has one piece, never an empty one. In a chained launch, compute() signals the
 *   piece's flag. */

STATIC_ASSERT(GROUPS == 1 || THREADS / GROUPS <= 32, "a group lies within a warp");

#if IS_COMPACT
#include "kernels/schedule/compact.h"
#else
#include "kernels/schedule/persistent.h"
#endif
