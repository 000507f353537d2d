/* Random calls. Case N is the same call in every run: `shoal-tests random --seed N --cases 1` repeats it. */
#include <inttypes.h>

#include "harness/harness.h"
#include "trial/each_kernel.h"
#include "trial/task_pool.h"

/* Mostly small, often beside a power of two, and now and then zero. */
static int64_t draw_extent(struct random *random, int largest_power)
{
    if (one_in(random, 40)) return 0;
    const int64_t power = (int64_t)1 << random_below(random, largest_power + 1);
    return one_in(random, 2) ? 1 + random_below(random, power)
                             : power - (power > 1) + random_below(random, 3);
}

static struct problem_size draw_size(struct random *random, const struct call *call, int64_t most_work)
{
    const bool has_m = takes_argument(call, "m"),
               has_k = takes_argument(call, "k") || takes_argument(call, "kl");
    for (;;) {
        struct problem_size size = {0};
        size.n = draw_extent(random, describe(call)->rules == LEVEL_1 ? 16 : 11);
        if (has_m) size.m = draw_extent(random, 11);
        if (has_k) size.k = draw_extent(random, 12);
        int64_t depth = has_k ? size.k : 0;
        if (call->side) depth = call->side == shoal_side_left ? size.m : size.n;
        if (!has_m && !has_k && describe(call)->rules == LEVEL_3) depth = size.n;
        const int64_t m = has_m                              ? size.m
                          : describe(call)->rules == LEVEL_1 ? 1
                                                             : size.n,
                      elements = m * size.n + depth * (m + size.n);
        enum { ELEMENT_COST = 32 }; /* in multiplications, of filling one in and checking it */
        if (m * size.n * depth + elements * ELEMENT_COST <= most_work) return size;
    }
}

static struct call draw_entry_point(struct random *random)
{
    struct call call = {0};
    do {
        call.routine = random_below(random, ROUTINE_COUNT);
        call.type = random_below(random, TYPE_COUNT);
        call.layout = random_below(random, LAYOUT_COUNT);
    } while (!call_exists(&call));
    set_options(&call, random_below(random, option_count(&call)));
    return call;
}

static struct trial draw_trial(struct random *random)
{
    enum { MOST_WORK = 4 << 20 };
    const struct call call = draw_entry_point(random);
    const int many = takes_argument(&call, "block") ? 5 : 9; /* a block is large, however small its problem */
    const int64_t count = call.layout == PLAIN ? 1 : 1 + draw_extent(random, one_in(random, 4) ? many : 2);
    struct trial trial =
        batch_trial(call.routine, call.type, call.layout, draw_size(random, &call, MOST_WORK / count), count);
    FOR_EACH_ARGUMENT (argument, &call)
        if (is_option(argument)) set_integer(&trial.call, argument, get_integer(&call, argument));
    if (trial.call.block) trial.call.block <<= random_below(random, 3);
    if (call.layout == VBATCHED) trial.size_count = 1 + random_below(random, MAX_LISTED_SIZES);
    for (int i = 0; i < trial.size_count; i++)
        trial.sizes[i] = draw_size(random, &call, MOST_WORK / count);
    vary_trial(&trial, random);
    if (one_in(random, 16)) trial.alpha = 0;
    trial.repeated = true;
    return trial;
}

/* The tables keep some kernels for sizes beyond those drawn here, and a user's table may choose any. */
static const struct kernel *force_some_kernel(shoal_handle handle, const struct call *call,
                                              struct random *random)
{
    const unsigned used = operations_of(handle, call);
    while (used) {
        const struct kernel *kernel = kernels[random_below(random, kernel_count)];
        const enum row_option option = random_below(random, SPLIT + 1);
        if (kernel->type != call->type || !(used >> kernel->operation & 1) ||
            !can_run(device_of(handle), kernel, option) || !may_force(kernel))
            continue;
        if (force_kernel(handle, kernel, option) == shoal_status_success) return kernel;
    }
    return NULL;
}

static bool run_case(shoal_handle handle, long index, void *unused)
{
    (void)unused;
    const uint64_t seed = test_options.seed + index;
    struct random random = {random_bits(&(struct random){seed})};
    const struct trial trial = draw_trial(&random);
    force_kernel(handle, NULL, NO_OPTION);
    const struct kernel *forced = one_in(&random, 2) ? force_some_kernel(handle, &trial.call, &random) : NULL;
    if (test_options.verbose) fprintf(stderr, "case %" PRIu64 ": ", seed);
    if (run_trial(handle, &trial)) return true;
    fprintf(stderr, "case %" PRIu64 " failed, with %s forced\n\n", seed, forced ? forced->name : "no kernel");
    return false;
}

TEST(random, calls_are_right_and_repeatable_and_touch_only_their_operands)
{
    assert_int_equal(run_tasks(run_case, NULL, test_options.cases, test_options.threads), 0);
}
