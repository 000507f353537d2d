#include "trial/forcing.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/harness.h"
#include "trial/crew.h"
#ifdef SHOAL_BACKEND_CPU
#include "backend/cpu/controls.h"
#endif

/* Between them, these have both warp widths and every matrix instruction. */
static const char *const models[] = {"sm_90", "gfx90a", "sm_80"};

static int model_count(void)
{
    return backend_is_cpu() && !getenv("SHOAL_CPU_DEVICE") ? COUNT_OF(models) : 1;
}

static void choose_model(const char *model)
{
#ifdef SHOAL_BACKEND_CPU
    cpu_set_model(model_count() > 1 ? model : NULL);
#else
    (void)model;
#endif
}

struct progress {
    struct tour tour;
    int *visits; /* of each kernel */
};

static uint64_t hash(const char *text)
{
    uint64_t value = 0;
    for (; *text; text++)
        value = value * 131 + (unsigned char)*text;
    return value;
}

static bool visit_kernel(const struct tour *tour, struct forcing *forcing)
{
    static const char *const option_names[] = {
        [NO_OPTION] = "", [CHAINED] = ", chained,", [SPLIT] = ", split,"};
    const struct kernel *kernel = forcing->kernel;
    const char *device = device_of(forcing->handle)->architecture, *option = option_names[forcing->option];
    if (test_options.verbose) fprintf(stderr, "%s%s on %s\n", kernel->name, option, device);
    forcing->random.state = hash(kernel->name) + hash(device) + forcing->option + test_options.seed;
    const uint64_t launches = launch_count(forcing->handle, kernel);
    const bool passed = force_kernel(forcing->handle, kernel, forcing->option) == shoal_status_success &&
                        tour->visit(forcing);
    if (passed && launch_count(forcing->handle, kernel) > launches) return true;
    fprintf(stderr, "%s%s %s on %s\n\n", kernel->name, option, passed ? "was never launched" : "failed",
            device);
    return false;
}

bool may_force(const struct kernel *kernel)
{
    if (!test_options.amd_code) return true;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.s", test_options.amd_code, kernel->name);
    return access(path, F_OK) == 0;
}

static bool is_chosen(const struct tour *tour, const struct kernel *kernel)
{
    return kernel->operation != OP_UTILITY && (!tour->wanted || tour->wanted(kernel)) &&
           fnmatch(test_options.kernel, kernel->name, 0) == 0;
}

static bool visit_with_each_option(shoal_handle handle, long index, void *context)
{
    const struct progress *progress = context;
    const struct tour *tour = &progress->tour;
    const struct device *device = device_of(handle);
    const struct kernel *kernel = kernels[index];
    const bool first = progress->visits[index] == 0;
    const bool differs = tour->every_model && (device->warp == 64 || kernel->needs);
    if (!is_chosen(tour, kernel) || !may_force(kernel)) return true;
    bool passed = true;
    for (enum row_option option = NO_OPTION; option <= SPLIT && (first || differs); option++) {
        if (!can_run(device, kernel, option)) continue;
        passed &= visit_kernel(tour, &(struct forcing){handle, kernel, option, first, {0}});
        progress->visits[index]++;
    }
    if (progress->visits[index] || strcmp(device->architecture, models[COUNT_OF(models) - 1]) != 0 ||
        model_count() == 1)
        return passed;
    fprintf(stderr, "no modelled device can run %s\n", kernel->name);
    return false;
}

void visit_kernels(struct tour tour)
{
    struct progress progress = {tour, allocate(kernel_count, sizeof(int))};
    int failures = 0;
    for (int i = 0; i < model_count(); i++) {
        choose_model(models[i]);
        failures += run_tasks(visit_with_each_option, &progress, kernel_count,
                              tour.one_thread ? 1 : test_options.threads);
    }
    choose_model(NULL);
    free(progress.visits);
    assert_int_equal(failures, 0);
}

void force_scratch_user(shoal_handle handle, const struct call *call)
{
    static const enum operation operations[ROUTINE_COUNT] = {
        [GEMV] = OP_GEMV_N, [GEMM] = OP_GEMM, [TRSM] = OP_TRSM, [TRSM_OUTOFPLACE] = OP_TRSM,
        [TRSV] = OP_TRSM,   [TRMM] = OP_TRMM, [TRMV] = OP_TRMM, [TRTRI] = OP_TRMM};
    const enum operation operation = operations[call->routine];
    const enum row_option option = operation == OP_TRSM || operation == OP_TRMM ? CHAINED : SPLIT;
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        if (kernel->operation == operation && kernel->type == call->type && kernel->tile_m <= 128 &&
            may_force(kernel) && can_run(device_of(handle), kernel, option)) {
            assert_success(force_kernel(handle, kernel, option));
            return;
        }
    }
    fail_msg("no kernel of %s uses scratch", function_name(call).text);
}

static enum routine routine_of(const struct kernel *kernel, int number)
{
    switch (kernel->operation) {
    case OP_GEMM: return GEMM;
    case OP_GEMV_N:
    case OP_GEMV_T: return GEMV;
    case OP_GER: return !is_complex(kernel->type) ? GER : number % 2 ? GERU : GERC;
    case OP_TRSM: return TRSM_OUTOFPLACE;
    case OP_TRMM: return TRMM;
    case OP_TRSM_INV: return TRSM_INV;
    default: return TRTRI;
    }
}

int kernel_option_count(const struct kernel *kernel)
{
    const struct call call = {.routine = routine_of(kernel, 0)};
    return kernel->operation == OP_GER ? 2 : option_count(&call);
}

struct problem_size stored_size(const struct call *call, struct problem_size size)
{
    switch (call->routine) {
    case GEMM: return size;
    case GEMV:
        return call->trans_a == shoal_operation_none ? (struct problem_size){size.m, size.k, 0}
                                                     : (struct problem_size){size.k, size.m, 0};
    case TRTRI: return (struct problem_size){0, size.m, 0};
    default:
        return call->side == shoal_side_right ? (struct problem_size){size.n, size.m, 0}
                                              : (struct problem_size){size.m, size.n, 0};
    }
}

struct trial kernel_trial(const struct kernel *kernel, int number, enum layout layout,
                          struct problem_size size, int64_t count)
{
    struct trial trial = batch_trial(routine_of(kernel, number), kernel->type, layout, size, count);
    struct call *call = &trial.call;
    set_options(call, number);
    if (kernel->operation == OP_GEMV_N) call->trans_a = shoal_operation_none;
    if (kernel->operation == OP_GEMV_T) set_options(call, 1 + number % 2);
    if (kernel->operation == OP_TRSM_INV) {
        call->block = kernel->tile_m;
        if (size.m <= call->block) size.m += call->block; /* one block alone is a trmm */
    }
    size = stored_size(call, size);
    call->m.value = size.m;
    call->n.value = size.n;
    call->k.value = size.k;
    return trial;
}
