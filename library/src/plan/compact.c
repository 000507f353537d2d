#include "plan/compact.h"

#include "plan/plan.h"
#include "plan/view.h"

/* A twin takes the tiles column by column. Past this many, or once a product's `a` outgrows the cache, the
 * general kernels' order pays for itself. */
enum { TILES_IN_ANY_ORDER = 1024, ROWS_OF_A_RASTER_GROUP = 16, CACHED_ELEMENTS = 1 << 20 };

static bool fits(int64_t value)
{
    return value >= INT32_MIN && value <= INT32_MAX;
}

static bool is_same_view(const struct view *a, const struct view *b)
{
    return a->base == b->base && a->offset == b->offset && a->stride == b->stride &&
           a->ld.value == b->ld.value && a->ld.each == b->ld.each && a->transposed == b->transposed;
}

static bool has_compact_schedule(const struct kernel *kernel, const struct job *job, int blocks)
{
    const struct schedule *schedule = &job->schedule;
    if (schedule->size_class || schedule->work_counter || job->slices > 1 ||
        schedule->tile_count > (int64_t)blocks * kernel->groups)
        return false;
    if (schedule->tile_count <= TILES_IN_ANY_ORDER || schedule->row_tiles == 1) return true;
    if (operations[kernel->operation].is_triangular) return false;
    return operations[kernel->operation].like != OP_GEMM || schedule->column_tiles == 1 ||
           schedule->row_tiles <= ROWS_OF_A_RASTER_GROUP || job->k.value <= CACHED_ELEMENTS / job->m.value;
}

/* A matrix of this shape, with its first `reversed` dimensions read backwards. */
static bool resolve(struct compact_job *compact, enum compact_matrix which, const struct view *view,
                    const int64_t shape[2], int reversed, size_t element_bytes, int64_t count)
{
    int64_t steps[2] = {view->transposed ? view->ld.value : 1, view->transposed ? 1 : view->ld.value};
    int64_t offset = view->offset;
    for (int i = 0; i < 2; i++) {
        if (shape[i] <= 1 && !fits(steps[i])) steps[i] = steps[i] < 0 ? -1 : 1;
        if (steps[i] < 0) offset -= (shape[i] - 1) * steps[i];
        if (i >= reversed) continue;
        offset += (shape[i] - 1) * steps[i];
        steps[i] = -steps[i];
    }
    const bool is_direct = view->base && !view->indirect;
    const int64_t stride = !is_direct ? offset : count > 1 ? view->stride : 0;
    compact->bases[which] = is_direct ? (char *)view->base + offset * (int64_t)element_bytes : view->base;
    compact->row_steps[which] = (int32_t)steps[0];
    compact->column_steps[which] = (int32_t)steps[1];
    compact->strides[which] = (int32_t)stride;
    compact->flags |= ((view->base && view->indirect ? INDIRECT : 0) | (view->conjugated ? CONJUGATED : 0))
                      << which;
    return !view->ld.each && fits(steps[0]) && fits(steps[1]) && fits(stride);
}

static void set_scalar(union compact_scalar_part *first, union compact_scalar_part *second,
                       const struct scalar *scalar)
{
    if (scalar->device) {
        first->device = scalar->device;
        second->stride = scalar->stride;
    } else {
        first->value = scalar->re;
        second->value = scalar->im;
    }
}

static bool is_plain_map(const struct job *job, const struct compact_job *compact)
{
    const bool reads_b = job->function != COMBINE || !is_known_zero(&job->beta);
    const bool is_one = job->alpha.re == 1 && job->alpha.im == 0;
    return (job->b.base || !reads_b) && compact->row_steps[COMPACT_A] > 0 &&
           compact->row_steps[COMPACT_OUT] != 0 && job->function != ROTATE_MODIFIED &&
           !(job->function == SCALE && is_one) && !(job->function == COMBINE && is_known_zero(&job->alpha));
}

static bool is_plain(const struct kernel *kernel, const struct job *job, const struct compact_job *compact)
{
    enum { MOST_PLAIN_SIZE = 1 << 30 };
    const bool is_vector = kernel->operation == OP_MAP, is_map = operations[kernel->operation].like == OP_MAP;
    const int by_device = ((INDIRECT << COMPACT_MATRICES) - INDIRECT) | ALPHA_ON_DEVICE | BETA_ON_DEVICE;
    if (job->count > 1 || compact->flags & by_device || !job->a.base || !job->out.base || compact->k == 0)
        return false;
    const struct schedule *schedule = &job->schedule;
    if (compact->m > MOST_PLAIN_SIZE || compact->n > MOST_PLAIN_SIZE ||
        (!is_vector && !fits(schedule->tile_count * schedule->row_tiles)))
        return false;
    return is_map ? is_plain_map(job, compact) : job->b.base && !is_known_zero(&job->alpha);
}

bool state_compactly(const struct kernel *kernel, const struct job *job, struct compact_job *compact)
{
    const bool is_map = operations[kernel->operation].like == OP_MAP;
    const bool is_triangular = operations[kernel->operation].is_triangular;
    const int64_t m = largest_slice(job->m, job->cut_m), n = largest_slice(job->n, job->cut_n);
    const int64_t k = is_triangular ? m : largest_slice(job->k, job->cut_k);
    if (!fits(m) || !fits(n) || !fits(k) || (job->info && !is_lapack(kernel->operation)) ||
        job->gate.device || is_known_zero(&job->gate) || job->alpha.conjugated || job->alpha.is_narrow ||
        job->beta.is_narrow ||
        (is_map ? job->c.base != NULL
                : !is_triangular && !is_known_zero(&job->beta) && !is_same_view(&job->c, &job->out)))
        return false;

    *compact = (struct compact_job){
        .m = (int32_t)m,
        .n = (int32_t)n,
        .k = (int32_t)k,
        .tile_count = (uint32_t)job->schedule.tile_count,
        .row_tiles_reciprocal = (uint32_t)ceiling_of(INT64_C(1) << 31, job->schedule.row_tiles),
        .flags = (job->unit ? UNIT_DIAGONAL : 0) | (job->alpha.device ? ALPHA_ON_DEVICE : 0) |
                 (job->beta.device ? BETA_ON_DEVICE : 0) | (job->alpha.is_real ? ALPHA_IS_REAL : 0) |
                 (job->beta.is_real ? BETA_IS_REAL : 0) | (is_general(&job->form) ? 0 : HAS_FORM),
        .function = (uint8_t)job->function,
        .form = job->form,
        .info = job->info,
        .first_row = job->first_row,
        .splits_rows = job->schedule.row_tiles > 1,
    };
    set_scalar(&compact->alpha, &compact->alpha_im, &job->alpha);
    set_scalar(&compact->beta, &compact->beta_im, &job->beta);
    const size_t bytes = type_size(kernel->type);
    const size_t out_bytes =
        kernel->operation == OP_REDUCE
            ? (size_t)reduction_bytes(job->function, (int)bytes, (int)type_size(real_type(kernel->type)))
        : job->function & WIDE_OUTPUT ? type_size(sum_type(kernel->type))
                                      : bytes;
    const size_t b_bytes = has_pivots(kernel->operation) ? (size_t)index_bytes(job->function) : bytes;
    const int upper = is_triangular && job->upper,
              out_reversed = kernel->operation == OP_TRTRI ? 2 * upper : upper;
    const bool is_resolved =
        resolve(compact, COMPACT_A, &job->a, (int64_t[]){m, k}, 2 * upper, bytes, job->count) &&
        resolve(compact, COMPACT_B, &job->b, (int64_t[]){is_map ? m : k, n}, upper, b_bytes, job->count) &&
        resolve(compact, COMPACT_OUT, &job->out, (int64_t[]){m, n}, out_reversed, out_bytes, job->count);
    if (is_plain(kernel, job, compact)) compact->flags |= IS_PLAIN;
    return is_resolved;
}

bool make_compact(const struct kernel *kernel, const struct job *job, int blocks, struct compact_job *compact)
{
    return kernel->twin && has_compact_schedule(kernel, job, blocks) && state_compactly(kernel, job, compact);
}
