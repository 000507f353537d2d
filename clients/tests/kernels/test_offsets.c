/* Small operands that are spread over more than 2^31 and 2^32 elements. On the cpu back end they lie in
 * sparse mappings. A GPU must have the memory, so there the suite keeps to the types and distances that fit.
 */
#include "harness/harness.h"
#include "trial/each_kernel.h"

static bool fits(enum type type, int64_t reach)
{
    size_t free_bytes;
    static size_t total_bytes;
    if (!total_bytes) backend_memory(&free_bytes, &total_bytes);
    return backend_is_cpu() || reach * type_size(type) < total_bytes / 4;
}

/* The farthest that fits, or 0. */
static int64_t reach_of(enum type type)
{
    const int64_t far = (int64_t)1 << 31;
    return fits(type, 2 * far) ? 2 * far : fits(type, far) ? far : 0;
}

static bool is_reachable(const struct kernel *kernel)
{
    return reach_of(kernel->type) != 0;
}

static bool spread_each_operand(shoal_handle handle, struct trial *trial, int64_t reach)
{
    trial->reach = reach;
    if (trial->call.routine == LASWP)
        trial->call.kl.value = 1; /* ipiv's first k1 - 1 entries are not spread */
    for (trial->far_operand = 0; trial->far_operand < operand_count(&trial->call); trial->far_operand++) {
        const struct shape shape = operand_shape(&trial->call, trial->far_operand);
        const bool has_ld = shape.structure != INVERTED_BLOCKS && shape.columns.value > 1;
        const bool has_stride = operand_argument(&trial->call, trial->far_operand, ARG_STRIDE);
        if ((has_ld || has_stride) && !run_trial(handle, trial)) return false;
    }
    return true;
}

static bool reaches_far(struct forced_kernel *forced)
{
    const struct kernel *kernel = forced->kernel;
    struct random *random = &forced->random;
    /* With few columns the distances within a tile are large, and with many those between tiles. */
    for (int many = 0; many < 2; many++) {
        struct problem_size size = {4, 4, forced->option == SPLIT ? 512 : 4};
        if (many) size = (struct problem_size){kernel->tile_m + 1, kernel->tile_n + 1, size.k + 33};
        if (kernel->max_m && size.m > kernel->max_m) size.m = kernel->max_m;
        if (forced->option != (many ? SPLIT : CHAINED)) {
            struct trial trial = kernel_trial(kernel, random_below(random, kernel_option_count(kernel)),
                                              PLAIN, with_sums_to_split(forced, size), 1);
            trial.call.is_64 = true;
            trial.beta = 0.5;
            trial.increments[0] = one_in(random, 2) || has_quirk(&trial.call, EMPTY_UNLESS_FORWARD) ? 1 : -1;
            if (!spread_each_operand(forced->handle, &trial, reach_of(kernel->type))) return false;
        }
    }
    return true;
}

TEST(offsets, every_kernel_takes_huge_leading_dimensions)
{
    visit_kernels((struct kernel_sweep){.visit = reaches_far, .wanted = is_reachable, .one_thread = true});
}

TEST(offsets, every_entry_point_takes_huge_strides_and_leading_dimensions)
{
    shoal_handle handle = new_handle();
    struct random random = {0};
    FOR_EACH_ENTRY_POINT (call) {
        const int64_t reach =
            reach_of(call.type) >> (reach_of(call.type) > INT32_MAX + 1LL && one_in(&random, 2));
        const struct problem_size size = {35, 35, 5};
        struct trial trial =
            batch_trial(call.routine, call.type, call.layout, size, call.layout == STRIDED ? 2 : 1);
        set_options(&trial.call, random_below(&random, option_count(&call)));
        trial.beta = 0.5;
        if (is_in_host_memory(&call, operand_count(&call) - 1, shoal_pointer_mode_host))
            trial.scalars = DEVICE_SCALARS;
        if (reach) assert_true(spread_each_operand(handle, &trial, reach));
    }
}

TEST(offsets, gemm_and_gemv_take_the_leading_dimensions_that_broke_others)
{
    shoal_handle handle = new_handle();
    struct trial gemm = plain_trial(GEMM, TYPE_D, 1, 1, 64), gemv = plain_trial(GEMV, TYPE_S, 3, 3, 0);
    gemm.reach = 63 * 12000000LL;
    gemv.reach = 2 * ((1LL << 30) + 1);
    if (!fits(TYPE_S, gemv.reach)) skip();
    assert_true(run_trial(handle, &gemm));
    assert_true(run_trial(handle, &gemv));
}
