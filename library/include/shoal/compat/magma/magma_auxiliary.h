/* Devices, queues, memory and copies. A function that returns nothing reports a failure on stderr. */
#ifndef SHOAL_COMPAT_MAGMA_AUXILIARY_H
#define SHOAL_COMPAT_MAGMA_AUXILIARY_H

#include "magma_types.h"

#ifdef __cplusplus
extern "C" {
#endif

magma_int_t magma_init(void) SHOAL_SYMBOL(magma_init);
magma_int_t magma_finalize(void) SHOAL_SYMBOL(magma_finalize);
void magma_getdevice(magma_device_t *device) SHOAL_SYMBOL(magma_getdevice);
void magma_setdevice(magma_device_t device) SHOAL_SYMBOL(magma_setdevice);
const char *magma_strerror(magma_int_t code) SHOAL_SYMBOL(magma_strerror);
void magma_xerbla(const char *function, magma_int_t parameter) SHOAL_SYMBOL(magma_xerbla);

/* The first makes a stream of its own. The others borrow one, and have no use for the vendor's handles. */
void magma_queue_create(magma_device_t device, magma_queue_t *queue) SHOAL_SYMBOL(magma_queue_create);
void magma_queue_create_from_cuda(magma_device_t device, cudaStream_t stream, void *blas_handle,
                                  void *sparse_handle, magma_queue_t *queue)
    SHOAL_SYMBOL(magma_queue_create_from_cuda);
void magma_queue_create_from_hip(magma_device_t device, hipStream_t stream, void *blas_handle,
                                 void *sparse_handle, magma_queue_t *queue)
    SHOAL_SYMBOL(magma_queue_create_from_hip);
void magma_queue_destroy(magma_queue_t queue) SHOAL_SYMBOL(magma_queue_destroy);
void magma_queue_sync(magma_queue_t queue) SHOAL_SYMBOL(magma_queue_sync);
magma_int_t magma_queue_get_device(magma_queue_t queue) SHOAL_SYMBOL(magma_queue_get_device);
cudaStream_t magma_queue_get_cuda_stream(magma_queue_t queue) SHOAL_SYMBOL(magma_queue_get_cuda_stream);
hipStream_t magma_queue_get_hip_stream(magma_queue_t queue) SHOAL_SYMBOL(magma_queue_get_hip_stream);

/* In seconds. */
double magma_wtime(void) SHOAL_SYMBOL(magma_wtime);
double magma_sync_wtime(magma_queue_t queue) SHOAL_SYMBOL(magma_sync_wtime);

magma_int_t magma_malloc(void **memory, size_t bytes) SHOAL_SYMBOL(magma_malloc);
magma_int_t magma_free(void *memory) SHOAL_SYMBOL(magma_free);
magma_int_t magma_malloc_cpu(void **memory, size_t bytes) SHOAL_SYMBOL(magma_malloc_cpu);
magma_int_t magma_free_cpu(void *memory) SHOAL_SYMBOL(magma_free_cpu);
magma_int_t magma_malloc_pinned(void **memory, size_t bytes) SHOAL_SYMBOL(magma_malloc_pinned);
magma_int_t magma_free_pinned(void *memory) SHOAL_SYMBOL(magma_free_pinned);

/* The addresses tell the direction, so set, get and copy are one function. */
void magma_copyvector(magma_int_t n, magma_int_t elemSize, const void *from, magma_int_t from_inc, void *to,
                      magma_int_t to_inc, magma_queue_t queue) SHOAL_SYMBOL(magma_copyvector);
void magma_copymatrix(magma_int_t m, magma_int_t n, magma_int_t elemSize, const void *from,
                      magma_int_t from_ld, void *to, magma_int_t to_ld, magma_queue_t queue)
    SHOAL_SYMBOL(magma_copymatrix);
void magma_copyvector_async(magma_int_t n, magma_int_t elemSize, const void *from, magma_int_t from_inc,
                            void *to, magma_int_t to_inc, magma_queue_t queue)
    SHOAL_SYMBOL(magma_copyvector_async);
void magma_copymatrix_async(magma_int_t m, magma_int_t n, magma_int_t elemSize, const void *from,
                            magma_int_t from_ld, void *to, magma_int_t to_ld, magma_queue_t queue)
    SHOAL_SYMBOL(magma_copymatrix_async);
#define magma_setvector magma_copyvector
#define magma_setvector_async magma_copyvector_async
#define magma_setmatrix magma_copymatrix
#define magma_setmatrix_async magma_copymatrix_async
#define magma_getvector magma_copyvector
#define magma_getvector_async magma_copyvector_async
#define magma_getmatrix magma_copymatrix
#define magma_getmatrix_async magma_copymatrix_async

/* What the typed magma_?set_pointer and magma_?displace_pointers call. */
SHOAL_API void shoal_magma_set_pointer(void *array, const void *first, size_t elem_size, magma_int_t stride,
                                       magma_int_t count, magma_queue_t queue);
SHOAL_API void shoal_magma_displace_pointers(void *to, const void *from, size_t elem_size, int64_t offset,
                                             magma_int_t count, magma_queue_t queue);

static inline magma_int_t magma_ceildiv(magma_int_t x, magma_int_t y)
{
    return (magma_int_t)(((int64_t)x + y - 1) / y);
}

static inline magma_int_t magma_roundup(magma_int_t x, magma_int_t y)
{
    return magma_ceildiv(x, y) * y;
}

#ifdef __cplusplus
}
#endif

#endif
