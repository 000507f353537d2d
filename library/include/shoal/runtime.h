/* Devices, memory, streams and copies, for programs that want no vendor header. The memory and the streams
 * are the vendor's own, so these functions mix freely with CUDA's or HIP's. */
#ifndef SHOAL_RUNTIME_H
#define SHOAL_RUNTIME_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* "cuda", "hip" or "cpu". */
SHOAL_API const char *shoal_backend_name(void);

/* Each thread has a current device, on which handles, memory and streams are created. */
SHOAL_API shoal_status shoal_get_device_count(int *count);
SHOAL_API shoal_status shoal_get_device(int *device);
SHOAL_API shoal_status shoal_set_device(int device);

typedef struct shoal_device_info {
    char name[256];
    char architecture[32]; /* "sm_90", "gfx90a" */
    int processors, warp_size;
    size_t shared_bytes; /* the most that a block may have */
    size_t total_bytes, free_bytes;
} shoal_device_info;

SHOAL_API shoal_status shoal_get_device_info(int device, shoal_device_info *info);

/* Device memory. A size of 0 gives NULL, and freeing NULL does nothing. */
SHOAL_API shoal_status shoal_malloc(void **memory, size_t size);
SHOAL_API shoal_status shoal_free(void *memory);

/* Page-locked host memory, which an _async copy needs in order to overlap with the host. */
SHOAL_API shoal_status shoal_malloc_pinned(void **memory, size_t size);
SHOAL_API shoal_status shoal_free_pinned(void *memory);

/* Queues the filling of device memory with one byte. */
SHOAL_API shoal_status shoal_memset_async(void *memory, int byte, size_t size, void *stream);

/* The first is ordered with the default stream, as one from cudaStreamCreate() is, and the second is not. */
SHOAL_API shoal_status shoal_create_stream(void **stream);
SHOAL_API shoal_status shoal_create_nonblocking_stream(void **stream);
SHOAL_API shoal_status shoal_destroy_stream(void *stream);

/* These wait for all work on the handle's stream, on a stream, and on the current device. */
SHOAL_API shoal_status shoal_synchronize(shoal_handle handle);
SHOAL_API shoal_status shoal_synchronize_stream(void *stream);
SHOAL_API shoal_status shoal_synchronize_device(void);

/* Between begin and end, work on the stream is recorded and not run. The graph, a cudaGraphExec_t or a
 * hipGraphExec_t, then runs it any number of times. The default stream cannot be captured. */
SHOAL_API shoal_status shoal_begin_capture(void *stream);
SHOAL_API shoal_status shoal_end_capture(void *stream, void **graph);
SHOAL_API shoal_status shoal_launch_graph(void *graph, void *stream);
SHOAL_API shoal_status shoal_destroy_graph(void *graph);

/* An event marks a place in a stream. The host or another stream can wait for it, and two can be timed once
 * both have been reached. */
SHOAL_API shoal_status shoal_create_event(void **event);
SHOAL_API shoal_status shoal_destroy_event(void *event);
SHOAL_API shoal_status shoal_record_event(void *event, void *stream);
SHOAL_API shoal_status shoal_synchronize_event(void *event);
SHOAL_API shoal_status shoal_stream_wait_event(void *stream, void *event);
SHOAL_API shoal_status shoal_get_elapsed_us(void *begin, void *end, double *microseconds);

/* Builds an operand for a _batched routine. On the handle's stream, sets each of the `count` pointers in the
 * device array to `base` plus i * stride elements of elem_size bytes. */
SHOAL_API shoal_status shoal_fill_pointer_array(shoal_handle handle, void *array, const void *base,
                                                size_t elem_size, shoal_stride stride, int64_t count);

/* Moves on to a submatrix of each problem: to[i] = from[i] plus `offset` elements. `to` may be `from`. */
SHOAL_API shoal_status shoal_shift_pointer_array(shoal_handle handle, void *to, const void *from,
                                                 size_t elem_size, int64_t offset, int64_t count);

/* The same with a corner of its own for each problem: to[i] = from[i] plus rows[i] + columns[i] * ld[i]
 * elements. The three are device arrays. A null `rows` or `columns` stands for zeros. */
SHOAL_API shoal_status shoal_shift_pointer_array_vbatched(shoal_handle handle, void *to, const void *from,
                                                          size_t elem_size, const shoal_int rows[],
                                                          const shoal_int columns[], const shoal_int ld[],
                                                          int64_t count);

/* lacpy and laset take their arrays as the _vbatched routines do. Each is one launch that never waits, so no
 * status reports a bad entry: a problem with a negative size, a null pointer or a leading dimension below m
 * is left alone. `uplo` is a triangle with the diagonal, or shoal_fill_full.
 *
 * lacpy: B = A, in that part of the m x n matrices. */
SHOAL_API shoal_status shoal_slacpy_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[],
                                             const shoal_int n[], const float *const A[],
                                             const shoal_int lda[], float *const B[], const shoal_int ldb[],
                                             shoal_int batch_count);
SHOAL_API shoal_status shoal_dlacpy_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[],
                                             const shoal_int n[], const double *const A[],
                                             const shoal_int lda[], double *const B[], const shoal_int ldb[],
                                             shoal_int batch_count);
SHOAL_API shoal_status shoal_clacpy_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[],
                                             const shoal_int n[], const shoal_float_complex *const A[],
                                             const shoal_int lda[], shoal_float_complex *const B[],
                                             const shoal_int ldb[], shoal_int batch_count);
SHOAL_API shoal_status shoal_zlacpy_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[],
                                             const shoal_int n[], const shoal_double_complex *const A[],
                                             const shoal_int lda[], shoal_double_complex *const B[],
                                             const shoal_int ldb[], shoal_int batch_count);

/* laset: that part of A becomes alpha off the diagonal, and beta on it. The pointer mode and the batch
 * strides apply to both. */
SHOAL_API shoal_status shoal_slaset_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[],
                                             const shoal_int n[], const float *alpha, const float *beta,
                                             float *const A[], const shoal_int lda[], shoal_int batch_count);
SHOAL_API shoal_status shoal_dlaset_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[],
                                             const shoal_int n[], const double *alpha, const double *beta,
                                             double *const A[], const shoal_int lda[], shoal_int batch_count);
SHOAL_API shoal_status shoal_claset_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[],
                                             const shoal_int n[], const shoal_float_complex *alpha,
                                             const shoal_float_complex *beta, shoal_float_complex *const A[],
                                             const shoal_int lda[], shoal_int batch_count);
SHOAL_API shoal_status shoal_zlaset_vbatched(shoal_handle handle, shoal_fill uplo, const shoal_int m[],
                                             const shoal_int n[], const shoal_double_complex *alpha,
                                             const shoal_double_complex *beta,
                                             shoal_double_complex *const A[], const shoal_int lda[],
                                             shoal_int batch_count);

/* Copies each matrix of one _batched operand to another, on the handle's stream. Elements are a multiple of
 * 4 bytes. */
SHOAL_API shoal_status shoal_copy_matrix_batched(shoal_handle handle, int64_t rows, int64_t cols,
                                                 size_t elem_size, const void *from, int64_t ld_from,
                                                 void *to, int64_t ld_to, int64_t count);

/* set copies n elements of elem_size bytes to the device, and get copies them back. Increments are positive.
 * The _async forms queue the copy on a stream; the others use the default stream and wait. The addresses
 * decide the direction, so either also copies within the device. */
SHOAL_API shoal_status shoal_set_vector(shoal_int n, shoal_int elem_size, const void *host,
                                        shoal_int inc_host, void *device, shoal_int inc_device);
SHOAL_API shoal_status shoal_get_vector(shoal_int n, shoal_int elem_size, const void *device,
                                        shoal_int inc_device, void *host, shoal_int inc_host);
SHOAL_API shoal_status shoal_set_vector_async(shoal_int n, shoal_int elem_size, const void *host,
                                              shoal_int inc_host, void *device, shoal_int inc_device,
                                              void *stream);
SHOAL_API shoal_status shoal_get_vector_async(shoal_int n, shoal_int elem_size, const void *device,
                                              shoal_int inc_device, void *host, shoal_int inc_host,
                                              void *stream);
SHOAL_API shoal_status shoal_set_vector_64(int64_t n, int64_t elem_size, const void *host, int64_t inc_host,
                                           void *device, int64_t inc_device);
SHOAL_API shoal_status shoal_get_vector_64(int64_t n, int64_t elem_size, const void *device,
                                           int64_t inc_device, void *host, int64_t inc_host);
SHOAL_API shoal_status shoal_set_vector_async_64(int64_t n, int64_t elem_size, const void *host,
                                                 int64_t inc_host, void *device, int64_t inc_device,
                                                 void *stream);
SHOAL_API shoal_status shoal_get_vector_async_64(int64_t n, int64_t elem_size, const void *device,
                                                 int64_t inc_device, void *host, int64_t inc_host,
                                                 void *stream);

/* The same for a column-major matrix. */
SHOAL_API shoal_status shoal_set_matrix(shoal_int rows, shoal_int cols, shoal_int elem_size, const void *host,
                                        shoal_int ld_host, void *device, shoal_int ld_device);
SHOAL_API shoal_status shoal_get_matrix(shoal_int rows, shoal_int cols, shoal_int elem_size,
                                        const void *device, shoal_int ld_device, void *host,
                                        shoal_int ld_host);
SHOAL_API shoal_status shoal_set_matrix_async(shoal_int rows, shoal_int cols, shoal_int elem_size,
                                              const void *host, shoal_int ld_host, void *device,
                                              shoal_int ld_device, void *stream);
SHOAL_API shoal_status shoal_get_matrix_async(shoal_int rows, shoal_int cols, shoal_int elem_size,
                                              const void *device, shoal_int ld_device, void *host,
                                              shoal_int ld_host, void *stream);
SHOAL_API shoal_status shoal_set_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void *host,
                                           int64_t ld_host, void *device, int64_t ld_device);
SHOAL_API shoal_status shoal_get_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void *device,
                                           int64_t ld_device, void *host, int64_t ld_host);
SHOAL_API shoal_status shoal_set_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size,
                                                 const void *host, int64_t ld_host, void *device,
                                                 int64_t ld_device, void *stream);
SHOAL_API shoal_status shoal_get_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size,
                                                 const void *device, int64_t ld_device, void *host,
                                                 int64_t ld_host, void *stream);

#ifdef __cplusplus
}
#endif

#endif
