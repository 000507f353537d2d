/* Holds a launch to the device's limits, and shares its blocks out among the host's threads. */
#include <pthread.h>
#include <stdatomic.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "backend/backend.h"
#include "backend/cpu/processor.h"
#include "backend/cpu/resource.h"
#include "backend/cpu/stream.h"
#include "base/error.h"

struct launch {
    struct grid grid;
    _Alignas(16) char arguments[MAX_ARGUMENT_BYTES];
};

struct progress {
    unsigned seed;
    atomic_int blocks_begun;
    atomic_bool failed;
    struct fault fault; /* the first */
};

/* Blocks start anywhere in the grid, and run upwards or downwards. */
static int block_in_turn(int turn, int blocks, unsigned seed)
{
    const int index = (int)((seed / 4 + (unsigned)turn) % (unsigned)blocks);
    return seed & 2 ? blocks - 1 - index : index;
}

static void report(struct progress *progress, struct fault fault)
{
    if (fault.what && !atomic_exchange(&progress->failed, true)) progress->fault = fault;
}

static void work_on(const struct grid *grid, struct progress *progress)
{
    struct processor *processor = acquire_processor();
    if (!processor) {
        report(progress, (struct fault){"no host memory for a processor", "its start", 0, 0});
        return;
    }
    while (!progress->failed) {
        const int first = atomic_fetch_add(&progress->blocks_begun, RESIDENT_BLOCKS);
        int indices[RESIDENT_BLOCKS], count = 0;
        for (; count < RESIDENT_BLOCKS && first + count < grid->blocks; count++)
            indices[count] = block_in_turn(first + count, grid->blocks, progress->seed);
        if (count == 0) break;
        report(progress,
               run_blocks(processor, grid, indices, count, progress->seed + 33U * (unsigned)first / 2));
    }
    release_processor(processor);
}

#ifdef _OPENMP
/* A forked child would wait for ever for the threads of its parent's team. */
static void dismiss_team(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(dismiss_team, NULL, NULL);
}
#endif

static cpu_interpreter *interpreter;

void cpu_set_interpreter(cpu_interpreter *function)
{
    interpreter = function;
}

static shoal_status run_launch(const void *task)
{
    /* The orders differ from launch to launch, but a program sees the same ones in every run. */
    static atomic_uint launches;
    const struct launch *launch = task;
    struct grid grid = launch->grid;
    if (interpreter) return interpreter(grid.kernel, grid.blocks, launch->arguments);
    grid.arguments = launch->arguments;
    struct progress progress = {.seed = ++launches * 2654435761U >> 8};

    if (grid.blocks <= RESIDENT_BLOCKS) {
        work_on(&grid, &progress);
    } else {
#ifdef _OPENMP
        reserve_processors(omp_get_max_threads());
#pragma omp parallel
#endif
        work_on(&grid, &progress);
    }
    if (!progress.failed) return shoal_status_success;
    return fail(shoal_status_internal_error, "%s stopped in block %d, thread %d: %s, at %s",
                grid.kernel->name, progress.fault.block, progress.fault.thread, progress.fault.what,
                progress.fault.site);
}

static shoal_status check_limit(const struct kernel *kernel, const char *what, long value, long least,
                                long most)
{
    if (value >= least && value <= most) return shoal_status_success;
    return fail(shoal_status_internal_error, "%s asks for %ld %s: the device allows %ld to %ld", kernel->name,
                value, what, least, most);
}

static shoal_status check_kernel(const struct kernel *kernel, const struct model **model)
{
    TRY(cpu_current_model(model));
    TRY(check_limit(kernel, "threads", kernel->threads, 1, MAX_THREADS));
    TRY(check_limit(kernel, "bytes of shared memory", kernel->shared_bytes, 0, (*model)->shared_bytes));
    return check_limit(kernel, "bytes of arguments", (long)kernel->argument_bytes, 0, MAX_ARGUMENT_BYTES);
}

void backend_preload(const struct kernel *const *list, int count)
{
    (void)list, (void)count;
}

shoal_status backend_load(const struct kernel *kernel, int *resident_blocks)
{
    const struct model *model;
    TRY(check_kernel(kernel, &model));
    TRY(note_loaded(kernel));
    *resident_blocks = RESIDENT_BLOCKS * kernel->shared_bytes <= model->shared_bytes ? RESIDENT_BLOCKS : 1;
    return shoal_status_success;
}

static atomic_int context_of_last_launch;

int cpu_context_of_last_launch(void)
{
    return context_of_last_launch;
}

shoal_status backend_launch(const struct kernel *kernel, int blocks, const void *arguments, enum order order,
                            void *stream)
{
    (void)order;
    context_of_last_launch = cpu_context();
    struct launch launch;
    launch.grid = (struct grid){.kernel = kernel, .blocks = blocks};
    TRY(check_kernel(kernel, &launch.grid.model));
    TRY(check_limit(kernel, "blocks", blocks, 1,
                    kernel->needs & COOPERATIVE_LAUNCH ? RESIDENT_BLOCKS : MAX_BLOCKS));
    if (!is_loaded(kernel))
        return fail(shoal_status_internal_error, "%s is not loaded on device %d", kernel->name,
                    cpu_current_device());
    memcpy(launch.arguments, arguments, kernel->argument_bytes);
    return cpu_submit(stream, CPU_LAUNCH, run_launch, &launch,
                      offsetof(struct launch, arguments) + kernel->argument_bytes);
}
