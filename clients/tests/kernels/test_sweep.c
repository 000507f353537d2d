/* Every kernel, forced in turn, at sizes around the edges of its tiles and with every set of options. */

#include <stdlib.h>

#include "harness/harness.h"
#include "harness/process.h"
#include "trial/each_kernel.h"

enum { EDGES = 7, FIRST_SMALL_EDGE = 3 };

/* The first edges are those past one tile, which cost most and find most. */
static int64_t edge(int64_t tile, int number, int64_t limit)
{
    const int64_t edges[EDGES] = {tile + 1, 2 * tile + 3, 2 * tile, tile, tile - 1, tile / 2 + 1, 1};
    const int64_t size = edges[number % EDGES] ? edges[number % EDGES] : 1;
    return limit && size > limit ? limit - (size - 1) % limit : size;
}

/* A reduction's slices are longer. */
static int64_t split_scale(const struct kernel *kernel)
{
    return operations[kernel->operation].like == OP_REDUCE ? 17 : 1;
}

static int64_t draw_terms(struct forced_kernel *forced)
{
    static const int64_t short_sums[] = {1, 3, 8, 15, 16, 17, 32, 33, 70, 131};
    static const int64_t long_sums[] = {1, 3, 31, 32, 33, 64, 127, 128, 260, 515};
    static const int64_t split_sums[] = {512, 577, 1030};
    if (forced->option == SPLIT) return RANDOM_OF(&forced->random, split_sums) * split_scale(forced->kernel);
    return RANDOM_OF(&forced->random, *(forced->kernel->operation == OP_GEMM ? &short_sums : &long_sums));
}

/* Consecutive numbers go through the edges of m. Those of n are drawn, and stay small beside a large m. */
static struct problem_size draw_size(struct forced_kernel *forced, int number)
{
    const struct kernel *kernel = forced->kernel;
    struct problem_size size = {.m = edge(kernel->tile_m, number, kernel->max_m), .k = draw_terms(forced)};
    size.n = edge(kernel->tile_n, random_below(&forced->random, EDGES), 0);
    if (size.m >= 2 * kernel->tile_m && size.n >= 2 * kernel->tile_n && kernel->tile_n > 16)
        size.n -= kernel->tile_n;
    if (forced->option == CHAINED && number % EDGES >= FIRST_SMALL_EDGE) size.m += kernel->tile_m;
    if (forced->option == SPLIT) { /* only a launch that would leave the device idle is split */
        size.m = edge(kernel->tile_m, number, kernel->tile_m < 40 ? 0 : 40);
        size.n = 2 + size.n % 20;
    }
    return with_sums_to_split(forced, size);
}

static bool try_fixed_sizes(struct forced_kernel *forced, int number, int edge_number)
{
    static const enum layout layouts[] = {PLAIN, BATCHED, STRIDED};
    const struct kernel *kernel = forced->kernel;
    const struct problem_size size = draw_size(forced, edge_number);
    const bool small = size.m * size.n <= 1024 && forced->option != SPLIT;
    const int64_t count =
        small ? kernel->groups + 1 + random_below(&forced->random, 3) : 1 + (size.m <= kernel->tile_m);
    struct trial trial = kernel_trial(kernel, number, RANDOM_OF(&forced->random, layouts), size, count);
    vary_trial(&trial, &forced->random);
    return run_trial(forced->handle, &trial);
}

static bool try_variable_sizes(struct forced_kernel *forced, int number)
{
    const struct kernel *kernel = forced->kernel;
    const int listed = kernel->groups > 1 ? MAX_LISTED_SIZES : 5;
    struct trial trial =
        kernel_trial(kernel, number, VBATCHED, draw_size(forced, 1), listed + kernel->groups - 1);
    for (trial.size_count = 0; trial.size_count < listed; trial.size_count++) {
        struct problem_size size = draw_size(forced, number + 3 * trial.size_count);
        if (trial.size_count == 2) *(one_in(&forced->random, 2) ? &size.m : &size.n) = 0;
        if (trial.size_count == 3) size.k = 0;
        trial.sizes[trial.size_count] = stored_size(kernel, trial.call, size);
    }
    vary_trial(&trial, &forced->random);
    return run_trial(forced->handle, &trial);
}

/* More problems than the cpu back end's grid holds, so that a block or a group goes on to another. */
static bool try_many_problems(struct forced_kernel *forced, int number)
{
    const struct kernel *kernel = forced->kernel;
    struct trial trial =
        kernel_trial(kernel, number, VBATCHED, (struct problem_size){0}, 20 * kernel->groups);
    for (trial.size_count = 0; trial.size_count < 7; trial.size_count++) {
        const struct problem_size size = {
            1 + random_below(&forced->random, kernel->tile_m < 20 ? kernel->tile_m : 20),
            1 + random_below(&forced->random, 4), 1 + random_below(&forced->random, 20)};
        trial.sizes[trial.size_count] = stored_size(kernel, trial.call, size);
    }
    vary_trial(&trial, &forced->random);
    return run_trial(forced->handle, &trial);
}

/* With one column of tiles, the blocks that run together are those that depend on each other. */
static bool try_one_chain(struct forced_kernel *forced, int number)
{
    const struct kernel *kernel = forced->kernel;
    const struct problem_size size = {3 * kernel->tile_m + 1, kernel->tile_n < 9 ? kernel->tile_n : 9, 0};
    struct trial trial = kernel_trial(kernel, number, PLAIN, size, 1);
    trial.in_place = trial.repeated = true;
    return run_trial(forced->handle, &trial);
}

/* The twin takes nearly every job of fixed sizes. The offsets suite gives the kernel itself some. */
static bool try_the_twin(struct forced_kernel *forced, int number)
{
    const struct kernel *kernel = forced->kernel;
    if (!kernel->twin || device_of(forced->handle)->features & AMD_CARD || forced->option != NO_OPTION)
        return true;
    struct trial trial = kernel_trial(kernel, number, STRIDED, draw_size(forced, 0), 2);
    if (!run_trial(forced->handle, &trial)) return false;
    const uint64_t compact = loaded_kernel_of(forced->handle, kernel)->compact_launches;
    if (compact == 0) fprintf(stderr, "%s was never launched\n", kernel->twin->name);
    return compact > 0;
}

static struct trial rank_k_trial(const struct kernel *kernel, int number, int64_t n, int64_t k, int64_t count)
{
    struct trial trial = batch_trial(is_complex(kernel->type) ? HERK : SYRK, kernel->type, STRIDED,
                                     (struct problem_size){0, n, k}, count);
    set_options(&trial.call, number);
    return trial;
}

/* The rank-k updates are gemm with a form, which masks the epilogue and leaves some tiles empty. The
 * warp-specialized kernels fold those away, in one way for each triangle and parity of its order. */
static bool try_a_triangle(struct forced_kernel *forced, int number)
{
    const struct kernel *kernel = forced->kernel;
    if (kernel->operation != OP_GEMM || is_narrow(kernel->type)) return true;
    const bool folds = kernel->needs & SM_90A && forced->option != SPLIT;
    for (int i = 0; i < (folds ? 4 : 1); i++) {
        const int64_t order = (folds ? 2 + i / 2 : 1) * kernel->tile_m + 3;
        struct trial trial = forced->option == SPLIT ? rank_k_trial(kernel, number, 4, 512, 1)
                                                     : rank_k_trial(kernel, number, order, 9, folds ? 2 : 3);
        if (folds) trial.call.uplo = i % 2 ? shoal_fill_upper : shoal_fill_lower;
        vary_trial(&trial, &forced->random);
        if (!run_trial(forced->handle, &trial)) return false;
    }
    return true;
}

/* The slices of one whole tile run together, so each really waits for all of the last one's stores. */
static bool try_one_long_sum(struct forced_kernel *forced, int number)
{
    const struct kernel *kernel = forced->kernel;
    if (!(kernel->needs & SM_90A) || kernel->operation != OP_GEMM || forced->option != SPLIT ||
        !kernel->chains)
        return true;
    struct trial trial =
        kernel_trial(kernel, number, VBATCHED, (struct problem_size){kernel->tile_m, 9, 520}, 1);
    trial.repeated = true;
    return run_trial(forced->handle, &trial);
}

/* Operands that tensor maps can describe, and in turn each case of wgmma's epilogue. */
static bool try_aligned_operands(struct forced_kernel *forced, int number, int turn)
{
    const struct kernel *kernel = forced->kernel;
    struct problem_size size = {kernel->tile_m + (turn % 2 ? 8 : 3), kernel->tile_n / 2 + 3, 75};
    if (forced->option == SPLIT) size = with_sums_to_split(forced, (struct problem_size){11, 9, 577});
    struct trial trial = kernel_trial(kernel, number, STRIDED, size, 2);
    vary_trial(&trial, &forced->random);
    trial.aligned = true;
    trial.misalignment = trial.reversed = 0;
    trial.shared_input = turn == 2;
    trial.beta = turn % 4 == 3 ? 0.5 : 0;
    return run_trial(forced->handle, &trial);
}

/* A little over one wave of tiles, with sums long enough to repay stream-K, which needs flags. */
static bool try_an_uneven_wave(struct forced_kernel *forced, int number, bool as_triangle)
{
    const struct kernel *kernel = forced->kernel,
                        *clearing = kernels[find_kernel(OP_UTILITY, TYPE_S, "clear_words")];
    if (forced->option != SPLIT || operations[kernel->operation].like != OP_GEMM || !kernel->chains)
        return true;
    const int processors = device_of(forced->handle)->processors;
    const int64_t k = (1 << 21) / (kernel->tile_m * kernel->tile_n * (is_complex(kernel->type) ? 4 : 1)) + 5;
    const struct problem_size size = {kernel->operation == OP_SYMM ? k : kernel->tile_m / 2 + 1, 3, k};
    const int64_t tiles = tiles_in(size.m, kernel->tile_m);
    int64_t count = processors * loaded_kernel_of(forced->handle, kernel)->resident / tiles + 1;
    while (count * tiles % processors == 0 || count * tiles % processors > processors / 2)
        count++;
    struct trial trial = as_triangle ? rank_k_trial(kernel, number, size.m, k, count)
                                     : kernel_trial(kernel, number, STRIDED, size, count);
    vary_trial(&trial, &forced->random);
    trial.repeated = true;
    const uint64_t clearings = launch_count(forced->handle, clearing);
    if (!run_trial(forced->handle, &trial)) return false;
    if (launch_count(forced->handle, clearing) > clearings) return true;
    fprintf(stderr, "%s never ran as stream-K\n", kernel->name);
    return false;
}

/* One tile size of the warp-specialized kernels stands for all. */
static bool shows_folded_stream_k(const struct kernel *kernel)
{
    return kernel->needs & SM_90A && kernel->operation == OP_GEMM && !is_narrow(kernel->type) &&
           kernel->tile_m == 32;
}

static bool is_right_and_split(struct forced_kernel *forced, const struct trial *trial)
{
    const struct kernel *sum = kernels[find_kernel(OP_UTILITY, forced->kernel->type, "split_k_reduce")];
    const uint64_t sums = launch_count(forced->handle, sum);
    if (!run_trial(forced->handle, trial)) return false;
    if (forced->option != SPLIT || launch_count(forced->handle, sum) > sums) return true;
    fprintf(stderr, "%s was never split\n", forced->kernel->name);
    return false;
}

/* In place, the second launch overwrites what the first has read. */
static bool try_a_split_triangle(struct forced_kernel *forced, int number)
{
    const struct kernel *kernel = forced->kernel;
    if (forced->option != SPLIT || kernel->operation != OP_TRMM) return true;
    struct trial trial = kernel_trial(kernel, number, PLAIN, (struct problem_size){257, 3, 0}, 1);
    trial.in_place = trial.repeated = true;
    return is_right_and_split(forced, &trial);
}

/* An inverse's products come in slices of their own, down to a single one, whose sums may be split. */
static bool try_an_inverse(struct forced_kernel *forced, int number)
{
    const struct kernel *kernel = forced->kernel;
    if (kernel->operation != OP_TRMM || (forced->option != SPLIT && !(kernel->needs & SM_90A))) return true;
    struct trial trial = batch_trial(TRTRI, kernel->type, PLAIN, (struct problem_size){259, 259, 0}, 1);
    set_options(&trial.call, number % option_count(&trial.call));
    return is_right_and_split(forced, &trial);
}

static bool sweep_kernel(struct forced_kernel *forced)
{
    const int options = kernel_option_count(forced->kernel);
    const bool full = forced->is_first_model;
    int fixed_trials = options > 2 * EDGES ? options : 2 * EDGES, variable_trials = 4;
    if (!full || forced->option != NO_OPTION) fixed_trials = full ? 12 : 5;
    if (!full) variable_trials = 1;
    if (!takes_variable_sizes(forced)) variable_trials = 0;

    /* A step of 5 visits every set of options, and a few steps already vary each option. */
    int number = random_below(&forced->random, options);
    for (int i = 0; i < fixed_trials; i++, number += 5)
        if (!try_fixed_sizes(forced, number, full ? i : i + i / 2)) return false;
    if (!try_the_twin(forced, number) || (full && !try_an_uneven_wave(forced, number, false))) return false;
    if (full && shows_folded_stream_k(forced->kernel) && !try_an_uneven_wave(forced, number, true))
        return false;
    if (full && !(try_a_triangle(forced, number) && try_a_split_triangle(forced, number))) return false;
    if (full && !try_an_inverse(forced, number)) return false;
    for (int i = 0; i < 4; i++)
        if (!try_one_long_sum(forced, number + i)) return false;
    for (int i = 0; forced->kernel->needs & SM_90A && i < 8; i++, number += 5)
        if (!try_aligned_operands(forced, number, i)) return false;
    for (int i = 0; i < variable_trials; i++, number += 5)
        if (!try_variable_sizes(forced, number)) return false;
    for (int i = 0; forced->option == CHAINED && i < variable_trials; i++, number += 5)
        if (!try_one_chain(forced, number)) return false;
    return variable_trials == 0 || try_many_problems(forced, number);
}

/* Two small calls that still meet a whole tile, a ragged one and a sum longer than any pipeline. */
static bool touch_kernel(struct forced_kernel *forced)
{
    const struct kernel *kernel = forced->kernel;
    const int64_t m =
        kernel->max_m ? kernel->max_m : (forced->option == CHAINED ? 2 : 1) * kernel->tile_m + 1;
    const struct problem_size split = {3, 2, 512 * split_scale(kernel)}, whole = {m, kernel->tile_n, 70},
                              ragged = {m > 3 ? m - 3 : 1, 3, 19};
    for (int variable = 0; variable <= takes_variable_sizes(forced); variable++) {
        const int number = random_below(&forced->random, kernel_option_count(kernel));
        const struct problem_size size = forced->option == SPLIT ? with_sums_to_split(forced, split)
                                         : variable              ? ragged
                                                                 : whole;
        struct trial trial =
            kernel_trial(kernel, number, variable ? VBATCHED : BATCHED, size, kernel->groups > 1 ? 3 : 1);
        vary_trial(&trial, &forced->random);
        if (trial.scalars == SCALARS_PER_PROBLEM) trial.scalars = DEVICE_SCALARS; /* lest alpha be zero */
        if (has_quirk(&trial.call, EMPTY_UNLESS_FORWARD)) trial.increments[0] = abs(trial.increments[0]);
        if (!run_trial(forced->handle, &trial)) return false;
    }
    return true;
}

TEST(sweep, every_kernel_is_right_around_its_tile_edges)
{
    visit_kernels((struct kernel_sweep){.visit = test_options.brief ? touch_kernel : sweep_kernel,
                                        .every_model = true});
}

static void launch_utilities(shoal_handle handle, enum type type)
{
    struct trial split =
        scratch_trial(&(struct call){.routine = is_narrow(type) ? GEMM_EX_WIDE_OUTPUT : GEMV, .type = type});
    struct trial sorted = batch_trial(GEMV, type, VBATCHED, (struct problem_size){5, 3, 0}, 300);
    vary_trial(&split, &(struct random){type});
    vary_trial(&sorted, &(struct random){type});
    force_scratch_user(handle, &split.call);
    assert_true(run_trial(handle, &split));
    if (type == TYPE_S) assert_true(run_trial(handle, &sorted)); /* sorting knows no types */
}

static void launch_variable_size_helpers(shoal_handle handle)
{
    const shoal_int *one = on_device(&(shoal_int){1}, sizeof *one);
    const shoal_double_complex zero = {0};
    void *matrix = on_device(&zero, sizeof zero), *array = on_device(&matrix, sizeof matrix);
    const void *value = &zero;
    assert_success(shoal_set_pointer_mode(handle, shoal_pointer_mode_host));
    assert_success(shoal_slaset_vbatched(handle, shoal_fill_full, one, one, value, value, array, one, 1));
    assert_success(shoal_dlaset_vbatched(handle, shoal_fill_full, one, one, value, value, array, one, 1));
    assert_success(shoal_claset_vbatched(handle, shoal_fill_full, one, one, value, value, array, one, 1));
    assert_success(shoal_zlaset_vbatched(handle, shoal_fill_full, one, one, value, value, array, one, 1));

    shoal_batch_plan plan;
    struct trial twice = batch_trial(GEMV, TYPE_S, VBATCHED, (struct problem_size){5, 3, 0}, 3);
    twice.repeated = true;
    assert_success(shoal_create_batch_plan(handle, &plan));
    assert_success(shoal_set_batch_plan(handle, plan));
    assert_true(run_trial(handle, &twice));
    assert_success(shoal_destroy_batch_plan(plan));
}

/* The size_classes, batch_plans, numerics and runtime suites look at these more closely. */
TEST(sweep, every_utility_is_reached)
{
    set_variable("SHOAL_CHECK_NUMERICS", "12"); /* random halves may be subnormal */
    shoal_handle handle = new_handle();
    for (enum type type = 0; type < TYPE_COUNT; type++)
        launch_utilities(handle, type);
    void *array = on_device(&(void *){NULL}, sizeof(void *)), *filled = NULL;
    assert_success(shoal_fill_pointer_array(handle, array, array, 1, 0, 1));
    from_device(&filled, array, sizeof filled);
    assert_ptr_equal(filled, array);
    launch_variable_size_helpers(handle);
    struct trial chained = scratch_trial(&(struct call){.routine = TRSM, .type = TYPE_S});
    force_scratch_user(handle, &chained.call);
    assert_true(run_trial(handle, &chained));
    struct trial rotations = batch_trial(ROTG, TYPE_C, STRIDED, (struct problem_size){0}, 70);
    rotations.scalars = DEVICE_SCALARS;
    assert_true(run_trial(handle, &rotations));
    void *copy = on_device(&(void *){NULL}, sizeof(void *));
    assert_success(shoal_copy_matrix_batched(handle, 1, 1, sizeof(void *), array, 1,
                                             on_device(&copy, sizeof copy), 1, 1));
    from_device(&filled, copy, sizeof filled);
    assert_ptr_equal(filled, array);

    for (int i = 0; i < kernel_count; i++)
        if (kernels[i]->operation == OP_UTILITY && launch_count(handle, kernels[i]) == 0)
            fail_msg("%s was never launched", kernels[i]->name);
}
