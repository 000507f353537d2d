#include "magma/check.h"

#include "base/error.h"
#include "magma/queue.h"
#include "reference.h"

int magma_refusal(const struct call *call, const struct magma_call *magma)
{
    const bool wants_one = call->layout == PLAIN || call->routine == TRSM || call->routine == TRMM ||
                           (call->layout == BATCHED && describe(call)->rules == LAPACK);
    int parameter = blas_first_bad_parameter(call, wants_one);
    if (call->routine == GESV && parameter == 7) parameter = 6; /* MAGMA does not count its pivots */
    if (parameter) magma_xerbla(magma->function, parameter);
    return parameter;
}

/* Points the call at the host's copies of its arrays. Each keeps room for MAGMA's spare last entry. */
static shoal_status fetch_sizes(magma_queue_t queue, struct call *call)
{
    const size_t length = (size_t)call->batch_count + 1;
    size_t entries = 0;
    FOR_EACH_ARGUMENT (argument, call)
        if (is_extent(argument)) entries += length;
    if (entries > queue->capacity) {
        TRY(shoal_synchronize(queue->handle));
        shoal_free_pinned(queue->sizes);
        queue->capacity = 0;
        TRY(shoal_malloc_pinned((void **)&queue->sizes, 2 * entries * sizeof(int32_t)));
        queue->capacity = 2 * entries;
    }
    int32_t *copy = queue->sizes;
    FOR_EACH_ARGUMENT (argument, call) {
        if (!is_extent(argument)) continue;
        TRY(shoal_get_vector_async_64(call->batch_count, sizeof *copy, get_pointer(call, argument), 1, copy,
                                      1, queue->stream));
        set_pointer(call, argument, copy);
        copy += length;
    }
    return shoal_synchronize(queue->handle);
}

/* Leaves in each array's spare entry what MAGMA does. Sizes go last, as one may also be a leading dimension.
 */
static shoal_status write_spare_entries(const struct call *on_device, const struct call *on_host,
                                        const struct magma_call *magma, bool refused)
{
    const int64_t count = on_host->batch_count;
    for (int i = describe(on_host)->argument_count - 1; i >= 0; i--) {
        const struct argument *argument = describe(on_host)->arguments[i];
        if (!is_extent(argument)) continue;
        int32_t *host = (int32_t *)get_pointer(on_host, argument);
        int32_t *device = (int32_t *)get_pointer(on_device, argument);
        const bool gets_maximum = argument->kind == ARG_SIZE && !magma->has_maxima;
        host[count] = refused ? -1 : gets_maximum ? largest_entry(host, count) : 0;
        TRY(shoal_set_vector_async(1, sizeof *host, host + count, 1, device + count, 1,
                                   magma->queue->stream));
    }
    return shoal_status_success;
}

/* The check is on the host because it is stricter than ours: it looks at empty problems too. */
static shoal_status check_and_run_variable(const struct call *call, const struct magma_call *magma,
                                           magma_work *run, int *parameter)
{
    const struct call on_device = blas_signature(call);
    struct call on_host = on_device;
    TRY(fetch_sizes(magma->queue, &on_host));
    *parameter = magma_refusal(&on_host, magma);
    if (!*parameter) TRY(run(call, magma));
    if (magma->lacks_spare_entries) return shoal_status_success;
    return write_spare_entries(&on_device, &on_host, magma, *parameter);
}

static shoal_status check_and_run(const struct call *call, const struct magma_call *magma, magma_work *run,
                                  int *parameter)
{
    if (call->layout == VBATCHED && call->batch_count > 0)
        return magma->nocheck || !magma->queue ? run(call, magma)
                                               : check_and_run_variable(call, magma, run, parameter);
    if (magma->nocheck) return shoal_status_success;
    *parameter = magma_refusal(call, magma);
    const bool has_info = describe(call)->rules == LAPACK && result_operand(call) >= 0;
    return *parameter || (is_empty(call) && !has_info) ? shoal_status_success : run(call, magma);
}

int magma_check_and_run(const struct call *call, const struct magma_call *magma, magma_work *run)
{
    int parameter = 0;
    shoal_status status = check_and_run(call, magma, run, &parameter);
    if (status == shoal_status_success && magma->waits)
        status = shoal_synchronize(magma_handle(magma->queue));
    magma_report(magma->function, status);
    if (status == shoal_status_success) return -parameter;
    return status == shoal_status_memory_error ? MAGMA_ERR_DEVICE_ALLOC : MAGMA_ERR;
}
