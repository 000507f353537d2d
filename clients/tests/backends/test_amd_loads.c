/* AMD's cards have no asynchronous copy, so a kernel must start several loads before it waits for one. These
 * tests count that in the compiled code, and need --amd-code. */
#include <inttypes.h>

#include "amd/interpreter.h"
#include "harness/harness.h"
#include "trial/trial.h"

static void assert_loads_per_wait(const char *what, struct trial trial, uint64_t least)
{
    if (!test_options.amd_code) skip();
    const struct load_counts before = amd_load_counts();
    assert_true(run_trial(new_handle(), &trial));
    const struct load_counts after = amd_load_counts();
    const uint64_t loads = after.loads - before.loads, waits = after.waits - before.waits;
    printf("%s: %" PRIu64 " loads, %" PRIu64 " waits\n", what, loads, waits);
    assert_true(waits > 0);
    assert_true(loads >= least * waits);
}

TEST(amd_loads, gemm_waits_once_for_eight_loads)
{
    assert_loads_per_wait("dgemm 128 x 128 x 512", plain_trial(GEMM, TYPE_D, 128, 128, 512), 8);
}

TEST(amd_loads, trsm_waits_once_for_six_loads)
{
    const struct problem_size small = {32, 32, 0}, tall = {128, 64, 0};
    assert_loads_per_wait("20 dtrsm of 32 x 32", batch_trial(TRSM, TYPE_D, BATCHED, small, 20), 6);
    assert_loads_per_wait("4 dtrsm of 128 x 64", batch_trial(TRSM, TYPE_D, BATCHED, tall, 4), 6);
}
