/* What the lanes of a warp do together. Each posts its part, meets the others, and works out its own result.
 */
#include "backend/cpu/processor.h"

static union exchange *open_exchange(const struct thread *thread)
{
    return &thread->warp->exchanges[thread->warp->turn];
}

static const double *share(struct thread *thread, double value, const char *site)
{
    double *values = open_exchange(thread)->values;
    values[thread->lane] = value;
    meet_warp(thread, site);
    return values;
}

void cpu_warp_sync(const char *site)
{
    meet_warp(this_thread, site);
}

bool cpu_warp_any(bool test, const char *site)
{
    struct thread *thread = this_thread;
    const double *tests = share(thread, test, site);
    for (int lane = 0; lane < thread->warp->barrier.members; lane++)
        if (tests[lane] != 0) return true;
    return false;
}

double cpu_shuffle(double value, int lane, int width, const char *site)
{
    struct thread *thread = this_thread;
    if (width < 1 || width > 32 || (width & (width - 1))) cpu_trap("a shuffle of an illegal width", site);
    return share(thread, value, site)[(thread->lane & -width) | (lane & (width - 1))];
}

double cpu_shuffle_xor(double value, int mask, const char *site)
{
    struct thread *thread = this_thread;
    if (mask < 0 || mask >= 32) cpu_trap("a shuffle with an illegal mask", site);
    return share(thread, value, site)[thread->lane ^ mask];
}

static union exchange *open_product(const struct thread *thread, enum matrix_unit unit, enum feature feature,
                                    const char *site)
{
    const struct model *model = thread->block->grid->model;
    const bool inherited = unit == MMA_8X8X4 && model->matrix_unit == MMA_16X8X8;
    if ((model->matrix_unit != unit && !inherited) || !(model->features & feature))
        cpu_trap("a matrix instruction that this device lacks", site);
    if (thread->warp->barrier.members < model->warp) cpu_trap("a matrix instruction in part of a warp", site);
    return open_exchange(thread);
}

static inline double accumulate(double sum, const union exchange *operands, int row, int column, int depth)
{
    for (int k = 0; k < depth; k++)
        sum = fma(operands->a[row][k], operands->b[column][k], sum);
    return sum;
}

/* On NVIDIA, lane 4 g + t holds A(g, t), B(t, g), C(g, 2 t) and C(g, 2 t + 1). The larger shape repeats that
 * eight rows down and four steps along k. */

void cpu_mma_8x8x4(double c[2], double a, double b, const char *site)
{
    struct thread *thread = this_thread;
    union exchange *operands = open_product(thread, MMA_8X8X4, MATRIX_F64, site);
    const int g = thread->lane / 4, t = thread->lane % 4;
    operands->a[g][t] = a;
    operands->b[g][t] = b;
    meet_warp(thread, site);
    for (int i = 0; i < 2; i++)
        c[i] = accumulate(c[i], operands, g, 2 * t + i, 4);
}

void cpu_mma_16x8x8(double c[4], const double a[4], const double b[2], const char *site)
{
    struct thread *thread = this_thread;
    union exchange *operands = open_product(thread, MMA_16X8X8, MATRIX_F64, site);
    thread->has_unfenced_loads = true;
    const int g = thread->lane / 4, t = thread->lane % 4;
    for (int i = 0; i < 4; i++)
        operands->a[g + 8 * (i % 2)][t + 4 * (i / 2)] = a[i];
    for (int i = 0; i < 2; i++)
        operands->b[g][t + 4 * i] = b[i];
    meet_warp(thread, site);
    for (int i = 0; i < 4; i++)
        c[i] = accumulate(c[i], operands, g + 8 * (i / 2), 2 * t + i % 2, 8);
}

/* On AMD, lane 16 q + j holds A(j, q) and B(q, j). Its element i of C is in column j: in row 4 q + i for
 * floats, and in row 4 i + q for doubles. */

static const union exchange *share_mfma(struct thread *thread, double a, double b, enum feature feature,
                                        const char *site)
{
    union exchange *operands = open_product(thread, MFMA_16X16X4, feature, site);
    operands->a[thread->lane % 16][thread->lane / 16] = a;
    operands->b[thread->lane % 16][thread->lane / 16] = b;
    meet_warp(thread, site);
    return operands;
}

void cpu_mfma_f32(float c[4], float a, float b, const char *site)
{
    struct thread *thread = this_thread;
    const union exchange *operands = share_mfma(thread, a, b, MATRIX_F32, site);
    const int q = thread->lane / 16, j = thread->lane % 16;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            c[i] = fmaf((float)operands->a[4 * q + i][k], (float)operands->b[j][k], c[i]);
}

void cpu_mfma_f64(double c[4], double a, double b, const char *site)
{
    struct thread *thread = this_thread;
    const union exchange *operands = share_mfma(thread, a, b, MATRIX_F64, site);
    const int q = thread->lane / 16, j = thread->lane % 16;
    for (int i = 0; i < 4; i++)
        c[i] = accumulate(c[i], operands, 4 * i + q, j, 4);
}

/* The narrow types come as words of two or four terms, in the layouts above. Every NVIDIA card that has the
 * type takes those of the larger shape. */

struct place {
    int row, column;
};

static const union exchange *share_words(enum matrix_unit unit, enum feature feature, const uint32_t *a,
                                         const uint32_t b[2], struct place places[4], const char *site)
{
    struct thread *thread = this_thread;
    const enum matrix_unit own = thread->block->grid->model->matrix_unit;
    const bool is_mfma = unit == MFMA_16X16X4;
    union exchange *operands =
        open_product(thread, is_mfma == (own == MFMA_16X16X4) ? own : unit, feature, site);
    const int g = thread->lane / 4, t = thread->lane % 4, q = thread->lane / 16, j = thread->lane % 16;
    for (int i = 0; i < (is_mfma ? 2 : 4); i++)
        operands->a[is_mfma ? j : g + 8 * (i % 2)][is_mfma ? 2 * q + i : t + 4 * (i / 2)] = a[i];
    for (int i = 0; i < 2; i++)
        operands->b[is_mfma ? j : g][is_mfma ? 2 * q + i : t + 4 * i] = b[i];
    for (int i = 0; i < 4; i++)
        places[i] = is_mfma ? (struct place){4 * q + i, j} : (struct place){g + 8 * (i / 2), 2 * t + i % 2};
    meet_warp(thread, site);
    return operands;
}

static float term_of(bool is_bfloat16, const double words[8], int k)
{
    const uint32_t bits = (uint32_t)words[k / 2] >> k % 2 * 16;
    return is_bfloat16 ? float_of_bfloat16(bits) : float_of_half(bits);
}

void cpu_product_16bit(enum matrix_unit unit, bool is_bfloat16, float c[4], const uint32_t *a,
                       const uint32_t b[2], const char *site)
{
    struct place places[4];
    const union exchange *operands =
        share_words(unit, is_bfloat16 ? MATRIX_BF16 : MATRIX_F16, a, b, places, site);
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 16; k++)
            c[i] = fmaf(term_of(is_bfloat16, operands->a[places[i].row], k),
                        term_of(is_bfloat16, operands->b[places[i].column], k), c[i]);
}

void cpu_product_8bit(enum matrix_unit unit, int32_t c[4], const uint32_t *a, const uint32_t b[2],
                      const char *site)
{
    struct place places[4];
    const union exchange *operands = share_words(unit, MATRIX_F16, a, b, places, site);
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 8; k++)
            c[i] = dot_8bit((uint32_t)operands->a[places[i].row][k],
                            (uint32_t)operands->b[places[i].column][k], c[i]);
}
