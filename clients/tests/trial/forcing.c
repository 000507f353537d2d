#include "trial/forcing.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "harness/harness.h"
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

struct tour {
    bool (*visit)(struct forcing *);
    bool (*wanted)(const struct kernel *);
    bool every_model;
    int *visits; /* of each kernel */
    int failures;
};

static uint64_t hash(const char *text)
{
    uint64_t value = 0;
    for (; *text; text++)
        value = value * 131 + (unsigned char)*text;
    return value;
}

static void visit_kernel(struct tour *tour, struct forcing *forcing)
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
    if (passed && launch_count(forcing->handle, kernel) > launches) return;
    fprintf(stderr, "%s%s %s on %s\n\n", kernel->name, option, passed ? "was never launched" : "failed",
            device);
    tour->failures++;
}

static bool is_chosen(const struct tour *tour, int index)
{
    const struct kernel *kernel = kernels[index];
    return kernel->operation != OP_UTILITY && (!tour->wanted || tour->wanted(kernel)) &&
           fnmatch(test_options.kernel, kernel->name, 0) == 0 &&
           in_shard((long)(random_bits(&(struct random){index}) >> 1));
}

static void visit_on_model(struct tour *tour, shoal_handle handle)
{
    const struct device *device = device_of(handle);
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        const bool differs = tour->every_model && (device->warp == 64 || kernel->needs);
        if (!is_chosen(tour, i) || !can_run(device, kernel, NO_OPTION) || (tour->visits[i] && !differs))
            continue;
        for (enum row_option option = NO_OPTION; option <= SPLIT; option++)
            if (can_run(device, kernel, option))
                visit_kernel(tour, &(struct forcing){handle, kernel, option, tour->visits[i] == 0, {0}});
        tour->visits[i]++;
    }
}

void visit_kernels(bool (*visit)(struct forcing *), bool (*wanted)(const struct kernel *), bool every_model)
{
    struct tour tour = {visit, wanted, every_model, allocate(kernel_count, sizeof(int)), 0};
    defer(free, tour.visits);
    for (int i = 0; i < model_count(); i++) {
        shoal_handle handle;
        choose_model(models[i]);
        assert_success(shoal_create_handle(&handle));
        visit_on_model(&tour, handle);
        assert_success(shoal_destroy_handle(handle));
    }
    choose_model(NULL);
    for (int i = 0; i < kernel_count; i++)
        if (model_count() > 1 && is_chosen(&tour, i) && !tour.visits[i])
            fail_msg("no modelled device can run %s", kernels[i]->name);
    assert_int_equal(tour.failures, 0);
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
    size = stored_size(call, size);
    call->m.value = size.m;
    call->n.value = size.n;
    call->k.value = size.k;
    return trial;
}
