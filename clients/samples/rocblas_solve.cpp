// A rocBLAS program. It multiplies a batch of complex matrices by triangles, undoes that with trsm, and times
// both on a stream.
#include <hip/hip_runtime.h>
#include <rocblas/rocblas.h>

#include <iostream>
#include <vector>

static void check(hipError_t error)
{
    if (error == hipSuccess) return;
    std::cerr << hipGetErrorString(error) << '\n';
    exit(EXIT_FAILURE);
}

static void check(rocblas_status status)
{
    if (status == rocblas_status_success) return;
    std::cerr << rocblas_status_to_string(status) << '\n';
    exit(EXIT_FAILURE);
}

int main()
{
    using number = rocblas_double_complex;
    const rocblas_int m = 40, n = 12, batch = 10;
    const rocblas_stride stride_a = m * m, stride_b = m * n;
    std::vector<number> a(stride_a * batch), b(stride_b * batch), x(b.size());
    for (size_t i = 0; i < a.size(); i++)
        a[i] = i % stride_a % (m + 1) == 0 ? number(2, 1) : number(sin(i), cos(i)) / double(m);
    for (size_t i = 0; i < b.size(); i++)
        b[i] = number(cos(3 * i), 1);

    number *d_a, *d_b, *d_x;
    check(hipMalloc(&d_a, a.size() * sizeof(number)));
    check(hipMalloc(&d_b, b.size() * sizeof(number)));
    check(hipMalloc(&d_x, x.size() * sizeof(number)));
    check(hipMemcpy(d_a, a.data(), a.size() * sizeof(number), hipMemcpyHostToDevice));
    check(rocblas_set_matrix(m, n * batch, sizeof(number), b.data(), m, d_b, m));

    rocblas_handle handle;
    hipStream_t stream;
    hipEvent_t start, stop;
    check(rocblas_create_handle(&handle));
    check(hipStreamCreate(&stream));
    check(hipEventCreate(&start));
    check(hipEventCreate(&stop));
    check(rocblas_set_stream(handle, stream));

    const number alpha(0, 2), beta(3, 0);
    check(hipEventRecord(start, stream));
    check(rocblas_ztrmm_strided_batched(handle, rocblas_side_left, rocblas_fill_upper,
                                        rocblas_operation_conjugate_transpose, rocblas_diagonal_non_unit, m,
                                        n, &alpha, d_a, m, stride_a, d_b, m, stride_b, d_x, m, stride_b,
                                        batch));
    check(rocblas_ztrsm_strided_batched(handle, rocblas_side_left, rocblas_fill_upper,
                                        rocblas_operation_conjugate_transpose, rocblas_diagonal_non_unit, m,
                                        n, &beta, d_a, m, stride_a, d_x, m, stride_b, batch));
    check(hipEventRecord(stop, stream));
    check(hipMemcpyAsync(x.data(), d_x, x.size() * sizeof(number), hipMemcpyDeviceToHost, stream));
    check(hipStreamSynchronize(stream));

    float milliseconds;
    check(hipEventElapsedTime(&milliseconds, start, stop));
    double error = 0;
    for (size_t i = 0; i < x.size(); i++)
        error += std::norm(x[i] - alpha * beta * b[i]);
    std::cout << "error " << sqrt(error) << " in " << milliseconds << " ms\n";

    check(rocblas_destroy_handle(handle));
    check(hipEventDestroy(start));
    check(hipEventDestroy(stop));
    check(hipStreamDestroy(stream));
    for (number *array : {d_a, d_b, d_x})
        check(hipFree(array));
    return sqrt(error) < 1e-11 ? EXIT_SUCCESS : EXIT_FAILURE;
}
