/* How a chained launch slices a long sum. The slices start together and add their parts in turn, so each is
 * longer than the last by about the terms that a block sums during one turn. */

enum { FIRST_SLICE = 8192, SLICE_GROWTH = 1024 };

DEVICE int64_t start_of_slice(int64_t slice)
{
    return slice * FIRST_SLICE + slice * (slice - 1) * (SLICE_GROWTH / 2);
}

DEVICE int64_t count_slices(int64_t terms)
{
    int64_t slices = 1;
    ROLLED
    while (start_of_slice(slices) < terms)
        slices++;
    return slices;
}
