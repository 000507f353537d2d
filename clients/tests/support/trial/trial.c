#include "trial/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/harness.h"
#include "harness/streams.h"
#include "layers/format.h"
#include "reference/example.h"
#include "trial/reference.h"

bool takes_argument(const struct call *call, const char *name)
{
    FOR_EACH_ARGUMENT (argument, call)
        if (strcmp(argument->name, name) == 0) return true;
    return false;
}

static const char *letters_of(const struct call *call, enum argument_kind kind)
{
    static const char *const letters[] = {
        [ARG_SIDE] = "LR", [ARG_FILL] = "LU", [ARG_OPERATION] = "NTC", [ARG_DIAGONAL] = "NU"};
    if (kind != ARG_OPERATION || !is_complex(call->type)) return letters[kind];
    return has_quirk(call, NO_PLAIN_TRANSPOSE)       ? "NC"
           : has_quirk(call, NO_CONJUGATE_TRANSPOSE) ? "NT"
                                                     : "NTC";
}

int option_count(const struct call *call)
{
    int count = 1;
    FOR_EACH_ARGUMENT (argument, call)
        if (is_option(argument)) count *= (int)strlen(letters_of(call, argument->kind));
    return count;
}

void set_options(struct call *call, int combination)
{
    FOR_EACH_ARGUMENT (argument, call) {
        if (!is_option(argument)) continue;
        const char *letters = letters_of(call, argument->kind);
        const int count = (int)strlen(letters);
        set_integer(call, argument, option_value(argument->kind, letters[combination % count]));
        combination /= count;
    }
}

struct trial batch_trial(enum routine routine, enum type type, enum layout layout, struct problem_size size,
                         int64_t count)
{
    struct trial trial = {.call = {.routine = routine,
                                   .type = type,
                                   .layout = layout,
                                   .batch_count = layout == PLAIN ? 1 : count},
                          .alpha = 1,
                          .increments = {1, 1}};
    struct call *call = &trial.call;
    set_options(call, 0);
    set_sizes(call, size.m, size.n, size.k);
    if (layout != PLAIN && has_quirk(call, BATCH_NEEDS_DEVICE_MODE)) trial.scalars = DEVICE_SCALARS;
    if (takes_argument(call, "block")) call->block = 32;
    return trial;
}

struct trial plain_trial(enum routine routine, enum type type, int64_t m, int64_t n, int64_t k)
{
    return batch_trial(routine, type, PLAIN, (struct problem_size){m, n, k}, 1);
}

struct trial scratch_trial(const struct call *entry_point)
{
    enum { LONG = 1100, ORDER = 140, FEW = 6 };
    struct problem_size size = {ORDER, FEW, FEW};
    if (!takes_argument(entry_point, "m")) size.n = ORDER;
    if (entry_point->routine == GEMV) size = (struct problem_size){FEW, LONG, 0};
    if (describe(entry_point)->no_product_if_zero != NO_FIELD) size = (struct problem_size){FEW, FEW, LONG};
    if (describe(entry_point)->rules == LEVEL_1) size.n = 9 * LONG;
    struct trial trial = batch_trial(entry_point->routine, entry_point->type, entry_point->layout, size, 2);
    trial.scalars = DEVICE_SCALARS;
    trial.beta = 0.5;
    return trial;
}

bool next_entry_point(struct call *call)
{
    /* batch_count tells the zeroed call from the first entry point. */
    int next = ((int)call->routine * LAYOUT_COUNT + (int)call->layout) * TYPE_COUNT + (int)call->type;
    for (next += (int)call->batch_count; next < ROUTINE_COUNT * LAYOUT_COUNT * TYPE_COUNT; next++) {
        *call = (struct call){.routine = next / TYPE_COUNT / LAYOUT_COUNT,
                              .layout = next / TYPE_COUNT % LAYOUT_COUNT,
                              .type = next % TYPE_COUNT,
                              .batch_count = 1};
        if (call_exists(call)) return true;
    }
    return false;
}

void vary_trial(struct trial *trial, struct random *random)
{
    static const double complex alphas[] = {1, -1, 0.75 - 1.25 * I, -1.5 + 0.5 * I, 2, 0.25 + I};
    static const double complex betas[] = {0, 0, 1, -0.5 + 0.75 * I, 1.25 - I};
    static const int increments[] = {1, 1, 1, -1, 2, -3};
    struct call *call = &trial->call;
    call->is_64 = call->layout != VBATCHED && one_in(random, 4);
    trial->alpha = RANDOM_OF(random, alphas);
    trial->beta = RANDOM_OF(random, betas);
    trial->scalars = random_below(random, 3);
    if (call->layout != PLAIN && has_quirk(call, BATCH_NEEDS_DEVICE_MODE)) trial->scalars = DEVICE_SCALARS;
    if (trial->scalars == SCALARS_PER_PROBLEM && has_quirk(call, SHARED_SCALARS))
        trial->scalars = DEVICE_SCALARS;
    trial->in_place = describe(call)->reused >= 0 && one_in(random, 2);
    trial->padding = one_in(random, 2) ? 0 : 1 + random_below(random, 3);
    trial->aligned = one_in(random, 2);
    trial->misalignment = one_in(random, 3) ? 1 + random_below(random, 3) : 0;
    trial->increments[0] = RANDOM_OF(random, increments);
    trial->increments[1] = RANDOM_OF(random, increments);
    trial->reversed = one_in(random, 4);
    const bool writes_first = is_output(call, 0) || (trial->in_place && describe(call)->reused == 0);
    trial->shared_input = one_in(random, 8) && call->layout != VBATCHED && !writes_first;
    const enum isolation isolation = one_in(random, 3) ? GUARD_BEFORE : GUARD_AFTER;
    const bool isolated = one_in(random, 2) && backend_is_cpu();
    trial->isolation = isolated || test_options.brief ? isolation : TOGETHER;
    trial->seed = random_bits(random);
}

void print_trial(const struct trial *trial, const struct call *call, FILE *out)
{
    const bool own_scalars = trial->scalars == SCALARS_PER_PROBLEM, real = !is_complex(call->type);
    const struct call_notes notes = {
        .alpha = {creal(trial->alpha), real ? 0 : cimag(trial->alpha), NULL, own_scalars ? ALPHA_STRIDE : 0},
        .beta = {creal(trial->beta), real ? 0 : cimag(trial->beta), NULL, own_scalars ? BETA_STRIDE : 0},
        .pointer_mode = trial->scalars == HOST_SCALARS ? shoal_pointer_mode_host : shoal_pointer_mode_device,
        .out_of_place = !trial->in_place};
    struct line line;
    format_bench(&line, call, &notes);
    fprintf(out, "%s  # misalignment %d", line.text, trial->misalignment);
    for (const struct problem_size *size = trial->sizes; size < trial->sizes + trial->size_count; size++)
        fprintf(out, "%s %" PRId64 "x%" PRId64 "x%" PRId64, size == trial->sizes ? ", sizes" : "", size->m,
                size->n, size->k);
    fputc('\n', out);
}

static bool gives_same_bits(shoal_handle handle, const struct fixture *fixture)
{
    char *first = copy_of(fixture->buffers.after, fixture->buffers.bytes);
    const bool same = run_fixture(handle, fixture) == shoal_status_success &&
                      memcmp(first, fixture->buffers.after, fixture->buffers.bytes) == 0;
    free(first);
    if (!same) {
        fputs("a second call gave other bits\n", stderr);
        print_trial(&fixture->trial, &fixture->call, stderr);
    }
    return same;
}

bool run_trial(shoal_handle handle, const struct trial *trial)
{
    struct fixture *fixture = create_fixture(trial);
    if (fixture && test_options.verbose) print_trial(trial, &fixture->call, stderr);
    bool passed = fixture && queue_fixture(handle, fixture) == shoal_status_success;
    if (!passed) {
        fprintf(stderr, "%s\n", shoal_last_error());
        print_trial(trial, fixture ? &fixture->call : &trial->call, stderr);
    }
    passed = passed && check_fixture(fixture, stream_of(handle));
    passed = passed && (!trial->repeated || gives_same_bits(handle, fixture));
    if (fixture) destroy_fixture(fixture);
    return passed;
}
