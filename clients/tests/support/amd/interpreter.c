/* Starts a launch's waves as the hardware does, and runs them in a changing order. */
#include "amd/interpreter.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "amd/wave.h"
#include "backend/cpu/device.h"
#include "base/error.h"
#include "kernels/abi/registry.h"
#include "random.h"

enum { BLOCKS_AT_ONCE = 3, INSTRUCTIONS_PER_TURN = 3000, MAX_IDLE_TURNS = 3000000 };

/* What the runtime leaves in memory for a launch. Compilers differ in where they look for the grid. */
struct launch_memory {
    struct {
        uint16_t header, setup, block[3], reserved;
        u32 threads[3], rest[10];
    } packet;
    _Alignas(64) char arguments[MAX_ARGUMENT_BYTES + 256];
};

struct hidden_arguments {
    u32 grid[3];
    uint16_t block[3];
};

struct block {
    struct wave *waves;
    char *memory; /* shared, and then each wave's scratch */
    bool running;
};

struct launch { /* NOLINT(clang-analyzer-optin.performance.Padding): there is only one */
    const struct kernel *kernel;
    struct dispatch dispatch;
    struct launch_memory memory;
    struct wave first; /* as each starts, but for its place */
    int wave_count, block_index_register;
    struct block blocks[BLOCKS_AT_ONCE];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *folder;
static struct load_counts totals;
static struct cached_program {
    struct cached_program *next;
    const struct kernel *kernel;
    struct program program;
} * programs;

static shoal_status find_program(const struct kernel *kernel, const struct program **program)
{
    struct cached_program *cached = programs;
    while (cached && cached->kernel != kernel)
        cached = cached->next;
    if (!cached) {
        char path[PATH_MAX];
        struct program read;
        snprintf(path, sizeof path, "%s/%s.s", folder, kernel->name);
        TRY(read_program(path, &read));
        cached = malloc(sizeof *cached);
        if (!cached) abort();
        *cached = (struct cached_program){programs, kernel, read};
        programs = cached;
    }
    *program = &cached->program;
    return shoal_status_success;
}

static void describe_grid(struct launch *launch, int blocks, const void *arguments)
{
    struct launch_memory *memory = &launch->memory;
    const size_t bytes = launch->kernel->argument_bytes;
    const struct hidden_arguments hidden = {{(u32)blocks, 1, 1}, {(uint16_t)launch->kernel->threads, 1, 1}};
    memcpy(memory->arguments, arguments, bytes);
    memcpy(memory->arguments + (bytes + 7) / 8 * 8, &hidden, sizeof hidden);
    for (int i = 0; i < 3; i++) {
        memory->packet.block[i] = hidden.block[i];
        memory->packet.threads[i] = hidden.grid[i] * hidden.block[i];
    }
    launch->dispatch.ranges[0] = (struct address_range){(uintptr_t)memory, (uintptr_t)(memory + 1)};
}

/* The descriptor says which values a wave finds in its first scalar registers. Scratch starts at 0 here. */
static void prepare_first_wave(struct launch *launch)
{
    const struct program *program = launch->dispatch.program;
    const struct {
        const char *name;
        int registers;
        const void *value;
    } inputs[] = {{"user_sgpr_private_segment_buffer", 4, NULL},
                  {"user_sgpr_dispatch_ptr", 2, &launch->memory.packet},
                  {"user_sgpr_queue_ptr", 2, NULL},
                  {"user_sgpr_kernarg_segment_ptr", 2, launch->memory.arguments}};
    struct wave *wave = &launch->first;
    memset(wave->vectors, POISON, sizeof wave->vectors);
    int next = 0;
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        if (!descriptor_field(program, inputs[i].name)) continue;
        if (inputs[i].value) memcpy(&wave->scalars[next], &inputs[i].value, sizeof(void *));
        next += inputs[i].registers;
    }
    launch->block_index_register =
        program->generation >= 12 ? TRAP_TEMPORARIES + 9 : descriptor_field(program, "user_sgpr_count");
    wave->lanes = descriptor_field(program, "wavefront_size32") ? 32 : 64;
    wave->shared_bytes = (size_t)launch->kernel->shared_bytes;
    wave->scratch_bytes = (size_t)descriptor_field(program, "private_segment_fixed_size");
    wave->dispatch = &launch->dispatch;
    wave->state = RUNNING;
    write_mask(wave, EXEC, ~(u64)0);
    launch->wave_count = launch->kernel->threads / wave->lanes;
}

static void start_block(const struct launch *launch, struct block *block, int index)
{
    const struct wave *first = &launch->first;
    const size_t scratch_bytes = first->scratch_bytes * (size_t)first->lanes;
    const size_t bytes = first->shared_bytes + scratch_bytes * (size_t)launch->wave_count;
    if (!block->waves) block->waves = malloc((size_t)launch->wave_count * sizeof *first);
    if (!block->memory) block->memory = malloc(bytes + 1);
    if (!block->waves || !block->memory) abort();
    memset(block->memory, POISON, bytes);
    for (int i = 0; i < launch->wave_count; i++) {
        struct wave *wave = memcpy(&block->waves[i], first, sizeof *first);
        wave->shared = block->memory;
        wave->scratch = block->memory + first->shared_bytes + (size_t)i * scratch_bytes;
        wave->scalars[launch->block_index_register] = (u32)index;
        for (int lane = 0; lane < wave->lanes; lane++)
            wave->vectors[0][lane] = (u32)(i * wave->lanes + lane);
    }
    block->running = true;
}

static void take_turn(struct wave *wave)
{
    const struct instruction *instructions = wave->dispatch->program->instructions;
    if (wave->state == ASLEEP) wave->state = RUNNING;
    for (int done = 0; wave->state == RUNNING && done < INSTRUCTIONS_PER_TURN; done++) {
        const struct instruction *in = &instructions[wave->next_instruction++];
        in->execute(wave, in);
    }
}

/* A barrier does not wait for waves that have ended. */
static void pass_barrier_or_end(struct block *block, int wave_count)
{
    for (int i = 0; i < wave_count; i++)
        if (block->waves[i].state == RUNNING || block->waves[i].state == ASLEEP) return;
    block->running = false;
    for (int i = 0; i < wave_count; i++) {
        if (block->waves[i].state != AT_BARRIER) continue;
        block->waves[i].state = RUNNING;
        block->running = true;
    }
}

static void run_blocks(struct launch *launch, int blocks)
{
    static struct random random;
    for (int started = 0, ended = 0, idle_turns = 0; ended < blocks;) {
        struct block *block = &launch->blocks[random_below(&random, BLOCKS_AT_ONCE)];
        if (!block->running && started < blocks) start_block(launch, block, started++);
        if (!block->running) continue;
        struct wave *wave = &block->waves[random_below(&random, launch->wave_count)];
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a block has a wave or more */
        if (wave->state == ENDED || wave->state == AT_BARRIER) continue;
        take_turn(wave);
        idle_turns = wave->state == ASLEEP ? idle_turns + 1 : 0;
        if (idle_turns > MAX_IDLE_TURNS) fault(wave, "an endless wait");
        pass_barrier_or_end(block, launch->wave_count);
        ended += !block->running;
    }
}

static shoal_status run_launch(struct launch *launch, int blocks, const void *arguments)
{
    TRY(find_program(launch->kernel, &launch->dispatch.program));
    describe_grid(launch, blocks, arguments);
    prepare_first_wave(launch);
    if (setjmp(launch->dispatch.on_fault))
        return fail(shoal_status_internal_error, "%s stopped: %s", launch->kernel->name, shoal_last_error());
    run_blocks(launch, blocks);
    if (launch->kernel->operation == OP_UTILITY) return shoal_status_success;
    totals.loads += launch->dispatch.counts.loads;
    totals.waits += launch->dispatch.counts.waits;
    return shoal_status_success;
}

static shoal_status interpret(const struct kernel *kernel, int blocks, const void *arguments)
{
    static struct launch launch;
    pthread_mutex_lock(&lock);
    memset(&launch, 0, sizeof launch);
    launch.kernel = kernel;
    const shoal_status status = run_launch(&launch, blocks, arguments);
    for (int i = 0; i < BLOCKS_AT_ONCE; i++) {
        free(launch.blocks[i].waves);
        free(launch.blocks[i].memory);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void interpret_amd_code(const char *new_folder)
{
    for (struct cached_program *next; programs; programs = next) {
        next = programs->next;
        free_program(&programs->program);
        free(programs);
    }
    folder = new_folder;
    cpu_set_interpreter(folder ? interpret : NULL);
}

struct load_counts amd_load_counts(void)
{
    return totals;
}
