#include "errors.h"

#include "device.h"
#include "elements.h"

constexpr int WARP = 32, MOST_THREADS = 1024;

/* Floats that are not negative have the order of their bits. */
static __device__ void raise_to(float *maximum, float value)
{
    atomicMax(reinterpret_cast<int *>(maximum), __float_as_int(value));
}

struct Maxima {
    float difference, magnitude;
};

static __global__ void compare(Operand result, Operand standard, Maxima *maxima)
{
    const Elements found{result.type, result.base}, expected{standard.type, standard.base};
    float difference = 0, magnitude = 0;
    for (size_t i = first_index(), count = parts_in(result); i < count; i += index_step()) {
        if (isnan(expected.part(i))) continue;
        difference =
            fmaxf(difference, isnan(found.part(i)) ? INFINITY : fabs(found.part(i) - expected.part(i)));
        magnitude = fmaxf(magnitude, fabs(expected.part(i)));
    }
    raise_to(&maxima->difference, difference);
    raise_to(&maxima->magnitude, magnitude);
}

double relative_difference(const Operand &result, const Operand &standard)
{
    Maxima maxima{};
    auto *on_device = static_cast<Maxima *>(upload(&maxima, sizeof maxima));
    compare<<<BLOCKS, THREADS, 0, stream()>>>(result, standard, on_device);
    check(cudaGetLastError());
    download(&maxima, on_device, sizeof maxima);
    return maxima.difference / maxima.magnitude;
}

struct Factorization {
    Operand a, factors, info;
    char **pivots; /* null for Cholesky */
    bool upper, strict;
};

/* One problem of a factorization. Cholesky is read as an LU, by mirroring its stored triangle. */
struct Problem {
    Elements a, factors;
    int m, n;
    bool cholesky, upper, strict;

    __device__ double2 entry(Elements matrix, size_t row, size_t column) const
    {
        const bool mirrored = cholesky && is_unused(upper, row, column);
        return mirrored ? cuConj(matrix[column + row * m]) : matrix[row + column * m];
    }

    __device__ double2 entry_of_l(int row, int column) const
    {
        return row == column && !cholesky ? double2{1, 0} : entry(factors, row, column);
    }

    __device__ bool breaks_a_rule(size_t row, size_t column) const
    {
        /* A complex pivot is the largest by |re| + |im|, which allows multipliers up to the root of 2. */
        const double largest_multiplier = a.type.parts == 2 ? 1.415 : 1.001;
        const double2 before = a[row + column * m], after = factors[row + column * m];
        if (!cholesky) return row > column && cuCabs(after) > largest_multiplier;
        if (row == column) return !(after.x > 0);
        return strict && is_unused(upper, row, column) && (after.x != before.x || after.y != before.y);
    }

    /* Returns false if a pivot is out of range. */
    __device__ bool swap_rows(const int *pivots, double2 *vector) const
    {
        for (int row = 0; row < min(m, n); row++) {
            const int other = pivots[row] - 1;
            if (other < row || other >= m) return false;
            const double2 kept = vector[row];
            vector[row] = vector[other];
            vector[other] = kept;
        }
        return true;
    }

    /* Among a million random matrices, one may well be singular. */
    __device__ int expected_info() const
    {
        for (int row = 0; row < min(m, n) && !cholesky; row++)
            if (cuCabs(entry(factors, row, row)) == 0) return row + 1;
        return 0;
    }
};

/* No entry of x is near zero, so every column counts. */
static __device__ double2 entry_of_x(int row)
{
    return {noise(row) / 4 + copysign(0.75, noise(row)), 0};
}

/* A block takes one problem, and its threads share out the rows. `products` takes A x and U x. */
static __global__ void __launch_bounds__(MOST_THREADS)
    find_residual(Factorization batch, Operand products, float *worst)
{
    const int index = blockIdx.x, m = batch.a.rows.on_device[index], n = batch.a.columns.on_device[index];
    const bool cholesky = !batch.pivots;
    const Problem problem{matrix_of(batch.a, index),
                          matrix_of(batch.factors, index),
                          m,
                          n,
                          cholesky,
                          batch.upper,
                          batch.strict};
    double2 *a_x = reinterpret_cast<double2 *>(products.pointers[index]), *u_x = a_x + m;
    __shared__ float norm_of_a;
    if (threadIdx.x == 0) norm_of_a = 1e-30f; /* not 0, since it is a divisor */
    __syncthreads();

    bool wrong = false;
    for (int row = threadIdx.x; row < m; row += blockDim.x) {
        double2 row_of_a_x{}, row_of_u_x{};
        double row_sum = 0;
        for (int column = 0; column < n; column++) {
            const double2 entry_of_a = problem.entry(problem.a, row, column), x = entry_of_x(column);
            row_of_a_x = cuCfma(entry_of_a, x, row_of_a_x);
            row_sum += cuCabs(entry_of_a);
            if (column >= row)
                row_of_u_x = cuCfma(problem.entry(problem.factors, row, column), x, row_of_u_x);
            wrong |= problem.breaks_a_rule(row, column);
        }
        a_x[row] = row_of_a_x;
        u_x[row] = row_of_u_x;
        raise_to(&norm_of_a, row_sum);
    }
    __syncthreads();

    if (threadIdx.x == 0) {
        if (!cholesky) wrong |= !problem.swap_rows(reinterpret_cast<int *>(batch.pivots[index]), a_x);
        wrong |= reinterpret_cast<int *>(batch.info.base)[index] != problem.expected_info();
    }
    __syncthreads();

    float residual = 0;
    for (int row = threadIdx.x; row < m; row += blockDim.x) {
        double2 l_u_x{};
        for (int column = 0; column <= row && column < n; column++)
            l_u_x = cuCfma(problem.entry_of_l(row, column), u_x[column], l_u_x);
        wrong |= isnan(l_u_x.x) || isnan(l_u_x.y);
        residual = fmaxf(residual, cuCabs(cuCsub(l_u_x, a_x[row])) / norm_of_a);
    }
    if (wrong) residual = INFINITY;
    if (residual > *worst) raise_to(worst, residual); /* the test spares a large batch most of its atomics */
}

static double largest_residual(const Factorization &batch)
{
    const Sizes rows = batch.a.rows;
    const Operand products(DOUBLE_COMPLEX, rows, equal_sizes(rows.batch, 2));
    const int threads = (min(rows.largest(), MOST_THREADS) + WARP - 1) / WARP * WARP;
    float worst = 0;
    auto *on_device = static_cast<float *>(upload(&worst, sizeof worst));
    find_residual<<<rows.batch, threads, 0, stream()>>>(batch, products, on_device);
    check(cudaGetLastError());
    download(&worst, on_device, sizeof worst);
    return worst;
}

double cholesky_residual(const Operand &a, const Operand &factor, const Operand &info, Option uplo,
                         bool strict)
{
    return largest_residual({a, factor, info, nullptr, uplo == UPPER, strict});
}

double lu_residual(const Operand &a, const Operand &factors, const Operand &pivots, const Operand &info)
{
    return largest_residual({a, factors, info, pivots.pointers, false, false});
}
