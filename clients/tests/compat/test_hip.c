/* The HIP functions that come with the rocBLAS header, and through them the runtime's events and fills. */
#include <shoal/compat/rocblas/hip/hip_runtime.h>
#include <shoal/compat/rocblas/rocblas/rocblas.h>

#include "backend/cpu/controls.h"
#include "compat_support.h"

#define assert_hip(call) assert_int_equal(call, hipSuccess)

TEST(hip, a_failure_is_kept_until_it_is_fetched)
{
    void *memory;
    hipGetLastError();
    assert_int_equal(hipMalloc(&memory, SIZE_MAX / 2), hipErrorOutOfMemory);
    assert_hip(hipDeviceSynchronize());
    assert_int_equal(hipPeekAtLastError(), hipErrorOutOfMemory);
    assert_string_equal(hipGetErrorName(hipGetLastError()), "hipErrorOutOfMemory");
    assert_string_equal(hipGetErrorString(hipGetLastError()), "no error");
}

TEST(hip, bad_arguments_get_their_own_errors)
{
    int count, value;
    assert_hip(hipGetDeviceCount(&count));
    assert_int_equal(hipSetDevice(count), hipErrorInvalidDevice);
    assert_int_equal(hipGetDeviceProperties(&(hipDeviceProp_t){0}, count), hipErrorInvalidDevice);
    assert_int_equal(hipMalloc(NULL, 8), hipErrorInvalidValue);
    assert_int_equal(hipMemset(NULL, 0, 8), hipErrorInvalidValue);
    assert_int_equal(hipMemcpy(NULL, &count, sizeof count, hipMemcpyDefault), hipErrorInvalidValue);
    assert_int_equal(hipMemcpy(&value, &count, sizeof count, 9), hipErrorInvalidMemcpyDirection);
    assert_int_equal(hipStreamDestroy(NULL), hipErrorInvalidHandle);
    assert_int_equal(hipEventRecord(NULL, NULL), hipErrorInvalidValue);
}

TEST(hip, the_device_is_described)
{
    hipDeviceProp_t properties;
    size_t free_bytes, total_bytes;
    assert_hip(hipGetDeviceProperties(&properties, 0));
    assert_hip(hipMemGetInfo(&free_bytes, &total_bytes));
    assert_true(*properties.name && *properties.gcnArchName && properties.multiProcessorCount > 0);
    assert_true(properties.warpSize == 32 || properties.warpSize == 64);
    assert_int_equal(properties.totalGlobalMem, total_bytes);
    assert_in_range(free_bytes, 1, total_bytes);
}

TEST(hip, copies_go_every_way)
{
    int *from = ON_DEVICE(int, 1, 2, 3, 4, 5, 6), *to = ON_DEVICE(int, 7, 7, 7, 7, 7, 7), host[2];
    assert_hip(hipMemset(to, 0, 5 * sizeof(int)));
    assert_hip(
        hipMemcpy2D(to, 2 * sizeof(int), from, 3 * sizeof(int), sizeof(int), 2, hipMemcpyDeviceToDevice));
    assert_hip(hipMemcpyHtoD(to + 1, &(int){9}, sizeof(int)));
    assert_device_holds(int, to, 1, 9, 4, 0, 0, 7);
    assert_hip(hipMemcpyDtoH(host, to + 1, sizeof host));
    assert_true(host[0] == 9 && host[1] == 4);
}

TEST(hip, memory_lives_and_is_copied_on_a_stream)
{
    hipStream_t stream;
    int *device, host[] = {1, 2, 0, 0};
    assert_hip(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    assert_hip(hipMallocAsync((void **)&device, sizeof host, stream));
    assert_hip(hipMemcpyHtoDAsync(device, host, 2 * sizeof *host, stream));
    assert_hip(hipMemcpyDtoDAsync(device + 2, device, 2 * sizeof *host, stream));
    assert_hip(hipMemcpyWithStream(host, device, sizeof host, hipMemcpyDeviceToHost, stream));
    assert_memory_equal(host, ((int[]){1, 2, 1, 2}), sizeof host);
    assert_hip(hipFreeAsync(device, stream));
    assert_hip(hipStreamDestroy(stream));
}

#ifdef SHOAL_BACKEND_CPU
static void let_go(void *unused)
{
    (void)unused;
    cpu_hold(false);
}
#endif

TEST(hip, an_event_orders_two_streams)
{
    rocblas_handle handle = (rocblas_handle)new_handle();
    float *a = ON_DEVICE(float, 2), *x = ON_DEVICE(float, 6), *result, milliseconds = -1;
    hipStream_t first, second, kept;
    hipEvent_t start, stop;
    assert_hip(hipHostMalloc((void **)&result, sizeof *result, hipHostMallocDefault));
    assert_hip(hipStreamCreateWithFlags(&first, hipStreamNonBlocking));
    assert_hip(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
    assert_hip(hipEventCreate(&start));
    assert_hip(hipEventCreate(&stop));
    assert_int_equal(rocblas_set_stream(handle, first), rocblas_status_success);
    assert_int_equal(rocblas_get_stream(handle, &kept), rocblas_status_success);
    assert_ptr_equal(kept, first);
#ifdef SHOAL_BACKEND_CPU
    cpu_hold(true);
    defer(let_go, NULL);
#endif

    assert_hip(hipEventRecord(start, first));
    rocblas_strsv(handle, rocblas_fill_lower, rocblas_operation_none, rocblas_diagonal_non_unit, 1, a, 1, x,
                  1);
    assert_hip(hipEventRecord(stop, first));
    assert_hip(hipStreamWaitEvent(second, stop, 0));
    assert_hip(hipMemcpyAsync(result, x, sizeof *x, hipMemcpyDeviceToHost, second));
    assert_hip(hipStreamSynchronize(second));
    assert_true(*result == 3);
    assert_hip(hipEventQuery(stop));
    assert_hip(hipEventElapsedTime(&milliseconds, start, stop));
    assert_true(milliseconds >= 0);

    rocblas_set_stream(handle, NULL);
    assert_hip(hipEventDestroy(start));
    assert_hip(hipEventDestroy(stop));
    assert_hip(hipStreamDestroy(first));
    assert_hip(hipStreamDestroy(second));
    assert_hip(hipHostFree(result));
}
