/* The words of kernels/device/hopper.h. A box lands as early as it may, and a wgmma runs as late as it may,
 * so a stage that is given back too soon shows as a wrong result. */
#include "kernels/device/hopper.h"

#include "backend/backend.h"
#include "backend/cpu/processor.h"

struct mbarrier {
    unsigned parity : 1, count : 15, arrived : 16; /* the parity is that of the open phase */
    int32_t bytes;                                 /* that it still expects */
};
_Static_assert(sizeof(struct mbarrier) == sizeof(uint64_t), "a barrier is a word of shared memory");
_Static_assert(sizeof(struct tensor) <= sizeof(struct tensor_map), "a map is the tensor's description");

void mbarrier_init(uint64_t *barrier, int count)
{
    memcpy(barrier, &(struct mbarrier){.count = (unsigned)count}, sizeof *barrier);
}

static void update(uint64_t *word, int arrivals, int bytes, const char *site)
{
    struct mbarrier barrier;
    memcpy(&barrier, word, sizeof barrier);
    barrier.arrived += arrivals;
    barrier.bytes += bytes;
    if (barrier.arrived > barrier.count || barrier.bytes < 0) cpu_trap("more than a barrier expects", site);
    if (barrier.arrived == barrier.count && barrier.bytes == 0) {
        barrier.arrived = 0;
        barrier.parity ^= 1;
        wake_sleepers(this_thread->block, word);
    }
    memcpy(word, &barrier, sizeof barrier);
}

void fence_async_proxy(void)
{
    this_thread->has_unfenced_loads = false;
}

void cpu_mbarrier_arrive(uint64_t *barrier, int bytes, const char *site)
{
    if (this_thread->has_unfenced_loads)
        cpu_trap("a stage given back to the copy engine without a fence", site);
    update(barrier, 1, bytes, site);
}

void cpu_mbarrier_wait(const uint64_t *barrier, int parity, const char *site)
{
    for (struct mbarrier state; memcpy(&state, barrier, sizeof state), state.parity == parity;)
        sleep_on(this_thread, barrier, site);
}

unsigned shared_address(const void *pointer)
{
    return (unsigned)((uintptr_t)pointer % SWIZZLE_BYTES);
}

bool backend_map_tensor(struct tensor_map *map, const struct tensor *tensor)
{
    memcpy(map, tensor, sizeof *tensor);
    return true;
}

void cpu_copy_box(char *shared, const struct tensor_map *map, int byte, int line, int problem,
                  uint64_t *barrier, const char *site)
{
    struct tensor tensor;
    memcpy(&tensor, map, sizeof tensor);
    if (((uintptr_t)tensor.base | tensor.pitches[0] | tensor.pitches[1] | (unsigned)byte) % 16 ||
        shared_address(shared))
        cpu_trap("a misaligned box", site);
    const char *matrix = (const char *)tensor.base + problem * tensor.pitches[1];
    for (int offset = 0; offset < tensor.box_lines * LINE_BYTES; offset++) {
        const uint64_t x = (uint64_t)byte + offset % LINE_BYTES, y = (uint64_t)line + offset / LINE_BYTES;
        const bool inside = x < tensor.sizes[0] && y < tensor.sizes[1] && (uint64_t)problem < tensor.sizes[2];
        shared[swizzled(offset)] = (char)(inside ? matrix[y * tensor.pitches[0] + x] : 0);
    }
    update(barrier, 0, -tensor.box_lines * LINE_BYTES, site);
}

static void read_terms(float terms[16], const struct wgmma *wgmma, int operand, int index)
{
    const char *start = wgmma->operands[operand];
    const int within = (int)shared_address(start);
    for (int k = 0; k < 16; k++) {
        const int offset = wgmma->is_k_major[operand] ? index * LINE_BYTES + 2 * k
                                                      : (index / 64 * 64 + k) * LINE_BYTES + index % 64 * 2;
        uint16_t bits;
        memcpy(&bits, start - within + swizzled(within + offset), sizeof bits);
        terms[k] = wgmma->is_bfloat16 ? float_of_bfloat16(bits) : float_of_half(bits);
    }
}

/* Lane 4 g + t of the w-th warp holds D(16 w + g, 2 t) and its right neighbour, the same 8 rows down, and all
 * that again every 8 columns. */
static void run_wgmma(const struct wgmma *wgmma, int thread)
{
    float rows[2][16], column[16];
    for (int half = 0; half < 2; half++)
        read_terms(rows[half], wgmma, 0, thread % 128 / 32 * 16 + thread % 32 / 4 + 8 * half);
    for (int j = 0; j < wgmma->n / 4; j++) {
        read_terms(column, wgmma, 1, j / 2 * 8 + thread % 4 * 2 + j % 2);
        for (int e = 0; e < 32; e++) {
            float *sum = &wgmma->d[j / 2 * 4 + e % 2 * 2 + j % 2];
            *sum = fmaf(rows[e % 2][e / 2], column[e / 2], *sum);
        }
    }
}

void wgmma_16bit(bool is_bfloat16, int n, float *d, const char *a, bool a_is_k_major, const char *b,
                 bool b_is_k_major)
{
    struct thread *thread = this_thread;
    if (thread->open_wgmmas == MAX_OPEN_WGMMAS) cpu_trap("more open wgmmas than the model holds", "a wgmma");
    thread->wgmmas[thread->open_wgmmas++] =
        (struct wgmma){d, {a, b}, {a_is_k_major, b_is_k_major}, is_bfloat16, n, thread->committed_groups};
}

void wgmma_commit(void)
{
    this_thread->committed_groups++;
}

void wgmma_wait(int pending)
{
    struct thread *thread = this_thread;
    int count = 0;
    for (; count < thread->open_wgmmas && thread->wgmmas[count].group < thread->committed_groups - pending;
         count++)
        run_wgmma(&thread->wgmmas[count], thread->index);
    thread->open_wgmmas -= count;
    memmove(thread->wgmmas, thread->wgmmas + count, (size_t)thread->open_wgmmas * sizeof *thread->wgmmas);
}
