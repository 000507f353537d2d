#include "read/settings.h"

#include "base/error.h"

const struct settings DEFAULT_SETTINGS = {.timing = {.warm_ups = 2, .iterations = 10}, .initialization = HPL};

static shoal_status read_initialization(const struct request *request, enum initialization *initialization)
{
    static const enum initialization meanings[] = {HPL,    RAND_INT, TRIG_FLOAT, ZERO, RAND_INT_ZERO_ONE,
                                                   DENORM, DENORM,   RAND_INT};
    int choice = *initialization;
    TRY(read_choice(request, FLAG_INITIALIZATION,
                    "hpl, rand_int, trig_float, zero, rand_int_zero_one, denorm, denorm2, random_int",
                    &choice));
    *initialization = meanings[choice];
    return shoal_status_success;
}

/* rocblas-bench's flush flags rotate through copies of the operands, for the sake of cold caches. */
static shoal_status read_timing_mode(const struct request *request, enum timing_mode *mode)
{
    int64_t copies = 1, bytes = 0;
    bool cold_cache = false;
    TRY(read_integer(request, FLAG_FLUSH_BATCH_COUNT, 0, &copies));
    TRY(read_integer(request, FLAG_FLUSH_MEMORY_SIZE, 0, &bytes));
    TRY(read_switch(request, FLAG_COLD_CACHE, &cold_cache));
    int choice = cold_cache || copies > 1 || bytes > 0 ? ALONE : (int)*mode;
    TRY(read_choice(request, FLAG_TIMING, "series, alone, chain, graph, host", &choice));
    *mode = choice;
    return shoal_status_success;
}

shoal_status read_settings(const struct request *request, struct settings *settings)
{
    bool test = false;
    TRY(read_switch(request, FLAG_VERIFY, &settings->verify));
    TRY(read_switch(request, FLAG_TEST, &test));
    settings->verify |= test;
    TRY(read_integer(request, FLAG_ITERS, 1, &settings->timing.iterations));
    TRY(read_integer(request, FLAG_COLD_ITERS, 0, &settings->timing.warm_ups));
    TRY(read_integer(request, FLAG_WORKSPACE, 0, &settings->workspace));
    TRY(read_initialization(request, &settings->initialization));
    return read_timing_mode(request, &settings->timing.mode);
}
