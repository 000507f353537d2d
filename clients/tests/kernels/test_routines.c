/* Every entry point with every set of options, on the kernels that the tables choose. */
#include "harness/harness.h"
#include "trial/trial.h"

static struct problem_size draw_size(struct random *random, const struct call *call)
{
    static const int64_t sizes[] = {1, 2, 3, 5, 8, 13, 17, 32, 33, 47, 70};
    const struct problem_size size = {RANDOM_OF(random, sizes), RANDOM_OF(random, sizes),
                                      RANDOM_OF(random, sizes)};
    return (struct problem_size){takes_argument(call, "m") ? size.m : 0, size.n,
                                 takes_argument(call, "k") || takes_argument(call, "kl") ? size.k : 0};
}

TEST(routines, every_entry_point_is_right_with_every_option)
{
    shoal_handle handle = new_handle();
    struct random random = {0};
    FOR_EACH_ENTRY_POINT (call) {
        /* The layouts share all that follows the folding of options, so they take the options in turn. */
        const int options = option_count(&call), step = options > 12 ? 3 : 1;
        for (int i = (int)call.layout % step; i < (options > 1 ? options : 2); i += step) {
            struct trial trial =
                batch_trial(call.routine, call.type, call.layout, draw_size(&random, &call), 3);
            set_options(&trial.call, i);
            while (call.layout == VBATCHED && trial.size_count < 3)
                trial.sizes[trial.size_count++] = draw_size(&random, &call);
            vary_trial(&trial, &random);
            trial.call.is_64 = call.layout != VBATCHED && i / step % 2;
            assert_true(run_trial(handle, &trial));
        }
    }
}

TEST(routines, inverses_are_right_around_every_block_size)
{
    static const enum routine routines[] = {TRTRI, TRTRI_DIAG, TRSM_INV};
    shoal_handle handle = new_handle();
    struct random random = {0};
    for (int i = 0; i < COUNT_OF(routines); i++)
        for (int64_t block = 32; block <= 128; block *= 2) {
            const int64_t orders[] = {block - 1, block, block + 1, 2 * block + 5};
            for (int j = 0; j < COUNT_OF(orders); j++) {
                const struct problem_size size = {orders[j], orders[j], 0};
                struct trial trial = batch_trial(routines[i], random_below(&random, STANDARD_TYPE_COUNT),
                                                 random_below(&random, VBATCHED), size, 2);
                struct call *call = &trial.call;
                set_options(call, random_below(&random, option_count(call)));
                if (call->block) call->block = block;
                if (call->side) (call->side == shoal_side_left ? &call->n : &call->m)->value = 7;
                vary_trial(&trial, &random);
                assert_true(run_trial(handle, &trial));
            }
        }
}
