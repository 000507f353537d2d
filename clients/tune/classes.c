#include "classes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "comparison.h"
#include "grid.h"
#include "run/values.h"

/* Users send many other batches to a class than the one that is timed, so its kernel changes only for this
 * gain. */
static const double CLEAR_GAIN = 1.1;

enum { MAX_PROBLEMS = 200000, DRAWS_PER_PROBLEM = 16, LEAST_OPEN_LIMIT = 64 };

/* A batch fills the device with this many problems for each processor. To get there with large problems, it
 * may take ROOM times the usual bytes. */
enum { PROBLEMS_PER_PROCESSOR = 4, ROOM = 6 };

/* The largest size that the classes' limits name. Split classes do not count: they are for rare sums, far
 * longer than the rest. */
static int64_t largest_limit(const struct choice *choices, int count)
{
    int64_t largest = 0;
    for (int i = 0; i < count; i++) {
        if (choices[i].row->option == SPLIT) continue;
        for (enum measure measure = BY_M; measure <= BY_K; measure++) {
            const struct range range = choices[i].limits[measure];
            const int64_t bound = range.most < INT64_MAX ? range.most : range.least;
            if (bound > largest) largest = bound;
        }
    }
    return largest;
}

/* The sizes to draw for a class. Where it has no upper limit, m goes to twice the largest limit of any class,
 * as do all sizes of the last class; n and k go to the largest limit of this one. */
static struct range range_to_draw(const struct menu *menu, const struct choice *choice, enum measure measure)
{
    const bool beyond_all = measure == BY_M || is_unlimited(choice->limits);
    const int64_t open =
        beyond_all ? 2 * largest_limit(menu->choices, menu->count) : largest_limit(choice, 1);
    struct range range = choice->limits[measure];
    if (range.least < 1) range.least = 1;
    if (range.most == INT64_MAX)
        range.most = range.least + (open > LEAST_OPEN_LIMIT ? open : LEAST_OPEN_LIMIT);
    return range;
}

static bool fills_device(const struct tuner *tuner, const struct size_table *sizes)
{
    return sizes->count >= (int64_t)PROBLEMS_PER_PROCESSOR * tuner->context.device.processors;
}

static int64_t draw(struct range range, uint64_t key)
{
    return range.least + (int64_t)(random_bits(key) % (uint64_t)(range.most - range.least + 1));
}

static void add_problem(struct size_table *sizes, const struct call *call)
{
    const int64_t values[] = {[SIZE_M] = call->m.value, [SIZE_N] = call->n.value, [SIZE_K] = call->k.value};
    for (int column = SIZE_M; column <= SIZE_K; column++) {
        sizes->has[column] = true;
        sizes->problems[sizes->count].values[column] = (int32_t)values[column];
        if (values[column] > sizes->largest[column]) sizes->largest[column] = (int32_t)values[column];
    }
    sizes->count++;
}

static void draw_batch(const struct tuner *tuner, const struct candidates *candidates,
                       const struct menu *menu, const struct choice *choice, struct size_table *sizes)
{
    struct range ranges[3];
    for (enum measure measure = BY_M; measure <= BY_K; measure++) {
        ranges[measure] = range_to_draw(menu, choice, measure);
        if (ranges[measure].most < ranges[measure].least || ranges[measure].most > INT32_MAX / 2) return;
    }
    double bytes = 0;
    for (uint64_t i = 0; i < (uint64_t)MAX_PROBLEMS * DRAWS_PER_PROBLEM; i++) {
        const struct grid_point point =
            constrain_point(candidates->operation,
                            (struct grid_point){draw(ranges[BY_M], 3 * i), draw(ranges[BY_N], 3 * i + 1),
                                                draw(ranges[BY_K], 3 * i + 2), 1});
        const double each = problem_bytes(candidates->operation, candidates->type, point);
        int64_t measures[MEASURE_COUNT];
        measure_batch(point.m, point.n, point.k, 1, measures);
        if (choose(menu, measures) != choice || each > tuner->shape_bytes) continue;

        const struct bench_case problem = case_at(candidates->operation, candidates->type, point);
        add_problem(sizes, &problem.call);
        bytes += each;
        if (bytes >= (fills_device(tuner, sizes) ? 1 : ROOM) * tuner->shape_bytes ||
            sizes->count == MAX_PROBLEMS)
            return;
    }
}

static struct bench_case variable_case(const struct candidates *candidates, const struct size_table *sizes)
{
    struct bench_case bench_case =
        case_at(candidates->operation, candidates->type, (struct grid_point){1, 1, 1, sizes->count});
    struct call *call = &bench_case.call;
    bench_case.sizes = sizes;
    call->layout = VBATCHED;
    call->m.value = sizes->largest[SIZE_M];
    call->n.value = sizes->largest[SIZE_N];
    call->k.value = sizes->largest[SIZE_K];
    for (int i = 0; i < operand_count(call); i++)
        call->operands[i] = (struct operand){.ld.value = operand_shape(call, i).structure == VECTOR};
    return bench_case;
}

/* The candidates that may replace the row's kernel. They keep its option: whether to chain or split depends
 * on how few problems a caller sends, which a full batch cannot show. */
static uint64_t alternatives_to(const struct candidates *candidates, const struct row *row)
{
    uint64_t alternatives = able_candidates(candidates, row->limits[BY_M].most, row->limits[BY_N].most, true);
    for (int i = 0; i < candidates->count; i++)
        if (candidates->each[i].option != row->option ||
            (row->option == SPLIT && !candidates->each[i].kernel->chains))
            alternatives &= ~(UINT64_C(1) << i);
    return alternatives;
}

static shoal_status tune_class(struct tuner *tuner, const struct candidates *candidates, int index,
                               struct size_table *sizes, struct row *row)
{
    const struct menu *menu =
        &tuning_of(tuner->context.handle)->menus[candidates->operation][candidates->type][true];
    const struct choice *choice = &menu->choices[index];
    *row = unlimited_row(kernels[choice->kernel], choice->row->option, true);
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        row->limits[measure] = choice->limits[measure];

    draw_batch(tuner, candidates, menu, choice, sizes);
    if (!fills_device(tuner, sizes)) {
        fputs("shoal-tune: kept without timing, since a batch within --megabytes would not fill the device: ",
              stderr);
        print_row(row, stderr);
        fputc('\n', stderr);
        return shoal_status_success;
    }
    const struct bench_case bench_case = variable_case(candidates, sizes);
    struct candidates in_class = *candidates;
    in_class.size_class = row;
    struct times times;
    TRY(time_candidates(tuner, &bench_case, &in_class, alternatives_to(candidates, row), &times));

    double current_us = times.tables;
    for (int i = 0; i < candidates->count; i++)
        if (strcmp(candidates->each[i].kernel->variant, row->variant) == 0 &&
            candidates->each[i].option == row->option)
            current_us = fmin(current_us, times.us[i]);
    const int best = fastest(candidates, &times);
    if (times.us[best] * CLEAR_GAIN < current_us) row->variant = candidates->each[best].kernel->variant;
    return shoal_status_success;
}

shoal_status tune_classes(struct tuner *tuner, const struct candidates *candidates, struct row *rows,
                          int *count)
{
    const int classes =
        tuning_of(tuner->context.handle)->menus[candidates->operation][candidates->type][true].count;
    struct problem_sizes *problems = calloc(MAX_PROBLEMS, sizeof *problems);
    shoal_status status = problems ? shoal_status_success : out_of_memory();
    for (*count = 0; *count < classes && *count < MAX_VARIABLE_ROWS && status == shoal_status_success;
         ++*count)
        status =
            tune_class(tuner, candidates, *count, &(struct size_table){.problems = problems}, &rows[*count]);
    free(problems);
    return status;
}
