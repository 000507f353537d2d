#include "candidates.h"

#include <fnmatch.h>

void gather_candidates(const struct tuner *tuner, enum operation operation, enum type type,
                       struct candidates *candidates)
{
    *candidates =
        (struct candidates){.operation = operation,
                            .type = type,
                            .in_force = &tuning_of(tuner->context.handle)->menus[operation][type][false]};
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        if (kernel->operation != operation || kernel->type != type) continue;
        if (fnmatch(tuner->variants, kernel->variant, FNM_EXTMATCH) != 0) continue;
        for (enum row_option option = 0; option < OPTION_COUNT && candidates->count < MAX_CANDIDATES;
             option++)
            if (can_run(&tuner->context.device, kernel, option))
                candidates->each[candidates->count++] = (struct candidate){kernel, option};
    }
}

struct candidate choice_in_force(const struct candidates *candidates, const int64_t measures[MEASURE_COUNT])
{
    const struct choice *choice = candidates->in_force ? choose(candidates->in_force, measures) : NULL;
    return choice ? (struct candidate){kernels[choice->kernel], choice->row->option} : (struct candidate){0};
}

uint64_t able_candidates(const struct candidates *candidates, int64_t rows, int64_t columns, bool variable)
{
    uint64_t able = 0;
    for (int i = 0; i < candidates->count; i++) {
        const struct candidate *candidate = &candidates->each[i];
        const int max_m = candidate->kernel->max_m, max_n = max_n_of(candidate->kernel);
        if ((max_m == 0 || rows <= max_m) && (max_n == 0 || columns <= max_n) &&
            takes_option(candidates->operation, variable, candidate->option))
            able |= UINT64_C(1) << i;
    }
    return able;
}

int fastest(const struct candidates *candidates, const struct times *times)
{
    int best = 0;
    for (int i = 1; i < candidates->count; i++)
        if (times->us[i] < times->us[best]) best = i;
    return best;
}
