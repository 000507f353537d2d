#include "trial/each_kernel.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/harness.h"
#include "reference/example.h"
#include "trial/task_pool.h"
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
    struct kernel_sweep sweep;
    int *visits; /* of each kernel */
};

static uint64_t hash(const char *text)
{
    uint64_t value = 0;
    for (; *text; text++)
        value = value * 131 + (unsigned char)*text;
    return value;
}

static bool visit_kernel(const struct kernel_sweep *sweep, struct forced_kernel *forced)
{
    static const char *const option_names[] = {
        [NO_OPTION] = "", [CHAINED] = ", chained,", [SPLIT] = ", split,"};
    const struct kernel *kernel = forced->kernel;
    const char *device = device_of(forced->handle)->architecture, *option = option_names[forced->option];
    if (test_options.verbose) fprintf(stderr, "%s%s on %s\n", kernel->name, option, device);
    forced->random.state = hash(kernel->name) + hash(device) + forced->option + test_options.seed;
    const uint64_t launches = launch_count(forced->handle, kernel);
    const bool passed =
        force_kernel(forced->handle, kernel, forced->option) == shoal_status_success && sweep->visit(forced);
    if (passed && launch_count(forced->handle, kernel) > launches) return true;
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

static bool is_chosen(const struct kernel_sweep *sweep, const struct kernel *kernel)
{
    return kernel->operation != OP_UTILITY && (!sweep->wanted || sweep->wanted(kernel)) &&
           fnmatch(test_options.kernel, kernel->name, 0) == 0;
}

static bool visit_with_each_option(shoal_handle handle, long index, void *context)
{
    const struct progress *progress = context;
    const struct kernel_sweep *sweep = &progress->sweep;
    const struct device *device = device_of(handle);
    const struct kernel *kernel = kernels[index];
    const bool first = progress->visits[index] == 0;
    const bool differs = sweep->every_model && (device->warp == 64 || kernel->needs);
    if (!is_chosen(sweep, kernel) || !may_force(kernel)) return true;
    bool passed = true;
    for (enum row_option option = NO_OPTION; option <= SPLIT && (first || differs); option++) {
        if (!can_run(device, kernel, option)) continue;
        passed &= visit_kernel(sweep, &(struct forced_kernel){handle, kernel, option, first, {0}});
        progress->visits[index]++;
    }
    if (progress->visits[index] || strcmp(device->architecture, models[COUNT_OF(models) - 1]) != 0 ||
        model_count() == 1)
        return passed;
    fprintf(stderr, "no modelled device can run %s\n", kernel->name);
    return false;
}

void visit_kernels(struct kernel_sweep sweep)
{
    struct progress progress = {sweep, allocate(kernel_count, sizeof(int))};
    int failures = 0, visits = 0;
    for (int i = 0; i < model_count(); i++) {
        choose_model(models[i]);
        failures += run_tasks(visit_with_each_option, &progress, kernel_count,
                              sweep.one_thread ? 1 : test_options.threads);
    }
    choose_model(NULL);
    for (int i = 0; i < kernel_count; i++)
        visits += progress.visits[i];
    free(progress.visits);
    assert_true(visits > 0);
    assert_int_equal(failures, 0);
}

unsigned operations_of(shoal_handle handle, const struct call *entry_point)
{
    /* Tables and options change which jobs a call has, so several calls are planned. */
    static const struct problem_size sizes[] = {{200, 200, 200}, {20, 20, 20}, {1, 200, 200}, {200, 1, 200}};
    unsigned found = 0;
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        struct call call = batch_trial(entry_point->routine, entry_point->type, STRIDED, sizes[i], 300).call;
        for (int options = 0; options < option_count(&call); options++) {
            set_options(&call, options);
            found |= summarize_call(queue_of(handle), &call).operations;
        }
    }
    return found;
}

void force_scratch_user(shoal_handle handle, const struct call *call)
{
    const struct call planned = scratch_trial(call).call;
    const unsigned used = summarize_call(queue_of(handle), &planned).operations;
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        if (!(used >> kernel->operation & 1) || kernel->type != call->type || kernel->tile_m > 128) continue;
        const enum row_option option = operations[kernel->operation].is_triangular ? CHAINED : SPLIT;
        if (may_force(kernel) && can_run(device_of(handle), kernel, option)) {
            assert_success(force_kernel(handle, kernel, option));
            return;
        }
    }
}

int count_examples(const struct kernel *kernel, enum layout layout)
{
    const struct operation_description *operation = &operations[kernel->operation];
    int count = 0;
    for (int i = 0; i < operation->example_count; i++)
        count += call_exists(&(struct call){operation->examples[i], kernel->type, .layout = layout});
    return count;
}

static int turns_of(const struct kernel *kernel, enum layout layout)
{
    const int count = count_examples(kernel, layout);
    if (count == 0) fail_msg("no routine is an example for %s", kernel->name);
    return count;
}

/* The routines whose calls are one job of the kernel's operation take turns. */
static enum routine routine_of(const struct kernel *kernel, enum layout layout, int number)
{
    if (kernel->operation == OP_LASWP && layout == VBATCHED) return GETRS; /* laswp has no such layout */
    const enum routine *example = operations[kernel->operation].examples;
    for (int left = number % turns_of(kernel, layout);; example++)
        if (call_exists(&(struct call){*example, kernel->type, .layout = layout}) && left-- == 0)
            return *example;
}

int kernel_option_count(const struct kernel *kernel)
{
    const int examples = count_examples(kernel, PLAIN);
    int most = 0;
    for (int i = 0; i < examples; i++) {
        const int options =
            option_count(&(struct call){.routine = routine_of(kernel, PLAIN, i), .type = kernel->type});
        if (options > most) most = options;
    }
    return most * examples;
}

struct problem_size stored_size(const struct kernel *kernel, struct call call, struct problem_size size)
{
    set_job_sizes(&call, kernel->operation, size.m, size.n, size.k);
    return (struct problem_size){call.m.value, call.n.value, call.k.value};
}

struct trial kernel_trial(const struct kernel *kernel, int number, enum layout layout,
                          struct problem_size size, int64_t count)
{
    struct trial trial = batch_trial(routine_of(kernel, layout, number), kernel->type, layout, size, count);
    struct call *call = &trial.call;
    set_options(call, number / turns_of(kernel, PLAIN));
    if (kernel->operation == OP_GEMV_N) call->trans_a = shoal_operation_none;
    if (kernel->operation == OP_GEMV_T) set_options(call, 1 + number % 2);
    if (kernel->operation == OP_GEAM && call->routine == GEAM)
        call->trans_a = call->trans_b = shoal_operation_none;
    if (kernel->operation == OP_GEAM_T && call->trans_b == shoal_operation_none)
        call->trans_a = shoal_operation_transpose;
    if (call->block) {
        call->block = kernel->tile_m;
        if (size.m <= call->block) size.m += call->block; /* one block alone is a trmm */
    }
    if (max_n_of(kernel) && size.n > max_n_of(kernel)) size.n = max_n_of(kernel);
    set_job_sizes(call, kernel->operation, size.m, size.n, size.k);
    return trial;
}
