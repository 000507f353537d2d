/* Ends a split-K product: out = the sum of the slices' partial results + beta c, in an order that the plan
 * alone decides, so that the bits repeat.
 *
 * Each element of `out` is a piece. Neighbouring threads take neighbouring pieces, and the `lanes` threads of
 * one piece take every lanes-th slice. They find their pieces while the slices are still being computed. */

enum { TILE_M = 1, TILE_N = 1, RASTER_GROUP = 1 << 30 };

#include "kernels/abi/split_k.h"
#include "kernels/schedule/find_piece.h"

typedef struct split_k_reduction arguments;

enum { SHARED_BYTES = THREADS * sizeof(number), LOADS_IN_FLIGHT = 4 };

DEVICE number add_own_slices(const struct split_k_reduction *sum, int64_t tile_id, int lane)
{
    const number *partials = (const number *)sum->partials + tile_id;
    number total = make_number(0, 0);
    for (int64_t first = lane; first < sum->slices; first += LOADS_IN_FLIGHT * (int64_t)sum->lanes) {
        UNROLL
        for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
            const int64_t slice = first + i * (int64_t)sum->lanes;
            total = add(total,
                        load_number_if(slice < sum->slices, partials + slice * sum->job.schedule.tile_count));
        }
    }
    return total;
}

DEVICE void run(const struct split_k_reduction *sum, char *shared)
{
    number *totals = (number *)shared;
    const int width = THREADS / sum->lanes, lane = thread_index() / width;
    const int64_t tile_id = (int64_t)block_index() * width + thread_index() % width;
    const struct piece piece =
        tile_id < sum->job.schedule.tile_count ? find_piece(&sum->job, tile_id) : no_piece(tile_id);
    const bool adds_c = lane == 0 && piece.m > 0 && !is_zero(piece.beta);
    const struct diagonals diagonals = diagonals_from(&piece.form, piece.row, piece.column);
    const number c = as_stored(
        diagonals, 0, 0, load_output_if(adds_c, piece.function, element(&piece.c, piece.row, piece.column)));

    outlast_last_launch();
    totals[thread_index()] = piece.k > 0 ? add_own_slices(sum, tile_id, lane) : make_number(0, 0);
    for (int half = THREADS / 2; half >= width; half /= 2) {
        block_sync();
        if (thread_index() < half)
            totals[thread_index()] = add(totals[thread_index()], totals[thread_index() + half]);
    }
    if (lane > 0 || piece.m == 0) return;
    number total = totals[thread_index()];
    if (adds_c) total = multiply_add(piece.beta, c, total);
    store_output(piece.function, element(&piece.out, piece.row, piece.column),
                 as_stored(diagonals, 0, 0, total));
}
