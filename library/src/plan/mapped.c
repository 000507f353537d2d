#include "plan/mapped.h"

#include "plan/compact.h"
#include "plan/plan.h"
#include "plan/view.h"

/* The copy engine's limits. Its coordinates have 32 bits, and reach up to a tile past the end. */
enum { TENSOR_ALIGNMENT = 16, MOST_COORDINATE = 1 << 30 };
static const int64_t MOST_PITCH = INT64_C(1) << 36;

static bool is_pitch(int64_t elements, int64_t element_bytes)
{
    return elements > 0 && elements < MOST_PITCH && elements * element_bytes % TENSOR_ALIGNMENT == 0;
}

static bool map_operand(struct tensor_map *map, const struct kernel *kernel, const struct job *job, bool is_a)
{
    const struct view *view = is_a ? &job->a : &job->b;
    const bool k_major = is_k_major(view, is_a), is_batch = job->count > 1 && view->stride != 0;
    const int64_t bytes = (int64_t)type_size(kernel->type),
                  indices = is_a ? largest_slice(job->m, job->cut_m) : largest_slice(job->n, job->cut_n);
    const int64_t k = job->slices > 1 ? job->k.value : largest_slice(job->k, job->cut_k);
    if (!view->base || view->indirect || !is_pitch(view->ld.value, bytes) ||
        (is_batch && !is_pitch(view->stride, bytes)) || indices > MOST_COORDINATE / bytes ||
        k > MOST_COORDINATE / bytes)
        return false;
    const struct tensor tensor = {
        .base = (char *)view->base + view->offset * bytes,
        .sizes = {(k_major ? k : indices) * bytes, k_major ? indices : k, is_batch ? job->count : 1},
        .pitches = {view->ld.value * bytes, (is_batch ? view->stride : view->ld.value) * bytes},
        .box_lines = k_major ? is_a ? kernel->tile_m : kernel->tile_n : LINE_BYTES / (int)bytes};
    return (uintptr_t)tensor.base % TENSOR_ALIGNMENT == 0 && backend_map_tensor(map, &tensor);
}

/* Or not sliced at all. */
static bool is_sliced_along_k(const struct job *job)
{
    const int64_t terms = job->cut_k.step;
    return job->slices == 1 || (!job->cut_m.size && !job->cut_n.size && is_known_zero(&job->beta) &&
                                job->a.slice_stride == sliced(job->a, 0, terms).slice_stride &&
                                job->b.slice_stride == sliced(job->b, terms, 0).slice_stride && terms > 0);
}

void make_mapped(const struct kernel *kernel, const struct job *job, struct mapped_job *mapped)
{
    *mapped = (struct mapped_job){.job = *job};
    mapped->is_compact = kernel->operation != OP_TRMM && !job->schedule.size_class &&
                         job->schedule.tile_count <= MOST_COORDINATE && is_sliced_along_k(job) &&
                         state_compactly(kernel, job, &mapped->compact);
    mapped->has_maps = mapped->is_compact && kernel->operation == OP_GEMM &&
                       map_operand(&mapped->a, kernel, job, true) &&
                       map_operand(&mapped->b, kernel, job, false);
}
