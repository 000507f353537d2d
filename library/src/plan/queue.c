#include "plan/queue.h"

#include "base/error.h"

struct scalar scalar_argument(const struct queue *queue, const void *scalar, enum type type,
                              shoal_stride stride)
{
    if (!scalar) return (struct scalar){0};
    if (queue->pointer_mode == shoal_pointer_mode_host) return read_scalar(type, scalar);
    return (struct scalar){
        .device = scalar, .stride = stride, .is_real = !is_complex(type), .is_narrow = is_narrow(type)};
}

struct scalar alpha_argument(const struct queue *queue, const struct call *call)
{
    return scalar_argument(queue, call->alpha, alpha_type(call),
                           has_scalar_strides(call) ? queue->alpha_stride : 0);
}

struct scalar beta_argument(const struct queue *queue, const struct call *call)
{
    return scalar_argument(queue, call->beta, beta_type(call),
                           has_scalar_strides(call) ? queue->beta_stride : 0);
}

shoal_status launch_utility(const struct queue *queue, const char *name, enum type type, int64_t blocks,
                            const void *arguments)
{
    struct loaded_kernel *loaded = &queue->planner->kernels[find_kernel(OP_UTILITY, type, name)];
    const int most = full_grid(queue->planner, loaded);
    TRY(backend_launch(loaded->kernel, blocks < most ? (int)blocks : most, arguments, AFTER, queue->stream));
    loaded->launches++;
    return shoal_status_success;
}

bool may_wait(const struct queue *queue)
{
    bool capturing;
    return backend_is_capturing(queue->stream, &capturing) == shoal_status_success && !capturing;
}
