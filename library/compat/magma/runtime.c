/* MAGMA's devices, queues, memory and copies. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/error.h"
#include "base/output.h"
#include "magma/queue.h"

/* MAGMA never returns a null pointer for an allocation that succeeded. */
enum { LEAST_BYTES = sizeof(magmaDoubleComplex), HOST_ALIGNMENT = 64 };

static atomic_int initializations;

void magma_report(const char *function, shoal_status status)
{
    if (status != shoal_status_success) print_message("%s failed: %s\n", function, shoal_last_error());
}

void magma_xerbla(const char *function, magma_int_t parameter)
{
    if (parameter > 0 && -parameter > MAGMA_ERR)
        print_message("On entry to %s, parameter %d had an illegal value (info = %d)\n", function, parameter,
                      -parameter);
    else
        print_message("Error in %s, %s (info = %d)\n", function, magma_strerror(-parameter), -parameter);
}

const char *magma_strerror(magma_int_t code)
{
    switch (code) {
    case MAGMA_SUCCESS: return "success";
    case MAGMA_ERR_NOT_INITIALIZED: return "not initialized";
    case MAGMA_ERR_NOT_SUPPORTED: return "not supported";
    case MAGMA_ERR_HOST_ALLOC: return "cannot allocate memory on CPU host";
    case MAGMA_ERR_DEVICE_ALLOC: return "cannot allocate memory on GPU device";
    case MAGMA_ERR_INVALID_PTR: return "invalid pointer";
    default:
        return code > 0 ? "function-specific error" : code > MAGMA_ERR ? "invalid argument" : "unknown error";
    }
}

magma_int_t magma_init(void)
{
    const shoal_status status = shoal_get_device(&(int){0});
    magma_report(__func__, status);
    if (status != shoal_status_success) return MAGMA_ERR;
    initializations++;
    return MAGMA_SUCCESS;
}

magma_int_t magma_finalize(void)
{
    if (initializations-- > 0) return MAGMA_SUCCESS;
    initializations++;
    return MAGMA_ERR_NOT_INITIALIZED;
}

void magma_getdevice(magma_device_t *device)
{
    magma_report(__func__, shoal_get_device(device));
}

void magma_setdevice(magma_device_t device)
{
    magma_report(__func__, shoal_set_device(device));
}

/* As in MAGMA, the queue's device becomes the current one. */
static shoal_status open_queue(magma_queue_t queue)
{
    TRY(shoal_set_device(queue->device));
    TRY(shoal_create_handle(&queue->handle));
    if (queue->owns_stream) TRY(shoal_create_stream(&queue->stream));
    TRY(shoal_set_stream(queue->handle, queue->stream));
    return shoal_set_size_check(queue->handle, shoal_size_check_deferred);
}

static void close_queue(magma_queue_t queue)
{
    if (queue->handle) shoal_destroy_handle(queue->handle);
    if (queue->owns_stream) shoal_destroy_stream(queue->stream);
    shoal_free_pinned(queue->sizes);
    release_buffers(queue->buffers);
    free(queue);
}

static magma_queue_t new_queue(const char *function, struct magma_queue settings)
{
    magma_queue_t queue = malloc(sizeof *queue);
    if (!queue) {
        magma_xerbla(function, -MAGMA_ERR_HOST_ALLOC);
        return NULL;
    }
    *queue = settings;
    const shoal_status status = open_queue(queue);
    if (status == shoal_status_success) return queue;
    magma_report(function, status);
    close_queue(queue);
    return NULL;
}

void magma_queue_create(magma_device_t device, magma_queue_t *queue)
{
    *queue = new_queue(__func__, (struct magma_queue){.device = device, .owns_stream = true});
}

void magma_queue_create_from_cuda(magma_device_t device, cudaStream_t stream, void *blas_handle,
                                  void *sparse_handle, magma_queue_t *queue)
{
    (void)blas_handle, (void)sparse_handle;
    *queue = new_queue(__func__, (struct magma_queue){.device = device, .stream = stream});
}

void magma_queue_create_from_hip(magma_device_t device, hipStream_t stream, void *blas_handle,
                                 void *sparse_handle, magma_queue_t *queue)
{
    (void)blas_handle, (void)sparse_handle;
    *queue = new_queue(__func__, (struct magma_queue){.device = device, .stream = stream});
}

void magma_queue_destroy(magma_queue_t queue)
{
    if (!queue) return;
    if (queue->owns_stream || queue->sizes) magma_queue_sync(queue);
    close_queue(queue);
}

/* This is where a bad size in a _nocheck call comes to light. */
void magma_queue_sync(magma_queue_t queue)
{
    magma_report(__func__, queue ? shoal_get_size_error(queue->handle) : shoal_synchronize_stream(NULL));
}

magma_int_t magma_queue_get_device(magma_queue_t queue)
{
    return queue ? queue->device : 0;
}

static void *stream_of(magma_queue_t queue)
{
    return queue ? queue->stream : NULL;
}

cudaStream_t magma_queue_get_cuda_stream(magma_queue_t queue)
{
    return stream_of(queue);
}

hipStream_t magma_queue_get_hip_stream(magma_queue_t queue)
{
    return stream_of(queue);
}

double magma_wtime(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double magma_sync_wtime(magma_queue_t queue)
{
    magma_queue_sync(queue);
    return magma_wtime();
}

static magma_int_t code(shoal_status status, magma_int_t failure)
{
    return status == shoal_status_success ? MAGMA_SUCCESS : failure;
}

magma_int_t magma_malloc(void **memory, size_t bytes)
{
    return code(shoal_malloc(memory, bytes ? bytes : LEAST_BYTES), MAGMA_ERR_DEVICE_ALLOC);
}

magma_int_t magma_free(void *memory)
{
    return code(shoal_free(memory), MAGMA_ERR_INVALID_PTR);
}

magma_int_t magma_malloc_pinned(void **memory, size_t bytes)
{
    return code(shoal_malloc_pinned(memory, bytes ? bytes : LEAST_BYTES), MAGMA_ERR_HOST_ALLOC);
}

magma_int_t magma_free_pinned(void *memory)
{
    return code(shoal_free_pinned(memory), MAGMA_ERR_INVALID_PTR);
}

magma_int_t magma_malloc_cpu(void **memory, size_t bytes)
{
    *memory = NULL;
    return posix_memalign(memory, HOST_ALIGNMENT, bytes ? bytes : LEAST_BYTES) ? MAGMA_ERR_HOST_ALLOC
                                                                               : MAGMA_SUCCESS;
}

magma_int_t magma_free_cpu(void *memory)
{
    free(memory);
    return MAGMA_SUCCESS;
}

void magma_copymatrix_async(magma_int_t m, magma_int_t n, magma_int_t elemSize, const void *from,
                            magma_int_t from_ld, void *to, magma_int_t to_ld, magma_queue_t queue)
{
    magma_report("A MAGMA copy",
                 shoal_set_matrix_async(m, n, elemSize, from, from_ld, to, to_ld, stream_of(queue)));
}

void magma_copymatrix(magma_int_t m, magma_int_t n, magma_int_t elemSize, const void *from,
                      magma_int_t from_ld, void *to, magma_int_t to_ld, magma_queue_t queue)
{
    magma_copymatrix_async(m, n, elemSize, from, from_ld, to, to_ld, queue);
    magma_queue_sync(queue);
}

void magma_copyvector_async(magma_int_t n, magma_int_t elemSize, const void *from, magma_int_t from_inc,
                            void *to, magma_int_t to_inc, magma_queue_t queue)
{
    magma_copymatrix_async(1, n, elemSize, from, from_inc, to, to_inc, queue);
}

void magma_copyvector(magma_int_t n, magma_int_t elemSize, const void *from, magma_int_t from_inc, void *to,
                      magma_int_t to_inc, magma_queue_t queue)
{
    magma_copymatrix(1, n, elemSize, from, from_inc, to, to_inc, queue);
}

void shoal_magma_set_pointer(void *array, const void *first, size_t elem_size, magma_int_t stride,
                             magma_int_t count, magma_queue_t queue)
{
    magma_report("magma_?set_pointer",
                 shoal_fill_pointer_array(magma_handle(queue), array, first, elem_size, stride, count));
}

void shoal_magma_displace_pointers(void *to, const void *from, size_t elem_size, int64_t offset,
                                   magma_int_t count, magma_queue_t queue)
{
    magma_report("magma_?displace_pointers",
                 shoal_shift_pointer_array(magma_handle(queue), to, from, elem_size, offset, count));
}
