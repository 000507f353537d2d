/* One level of a sparse solver's tree across several GPUs: each rank takes a device of its node, and solves
 * its share of a variable-size batch. To see how even the shares are:
 *
 *   mpirun -n 2 -x SHOAL_LAYER=2 -x SHOAL_LOG_PATH=rank%r.log sample-mpi_fronts
 *   shoal-bench --replay rank*.log
 */
#include <math.h>
#include <mpi.h>

#include "check.h"

enum { FRONTS = 200, LARGEST = 96 };

/* L X = B, where L has order m and B has n columns. */
struct front {
    int id, m, n;
};

static double cost(const struct front *front)
{
    return (double)front->m * front->m * front->n;
}

static int dearest_first(const void *one, const void *other)
{
    const struct front *a = one, *b = other;
    return cost(a) != cost(b) ? (cost(a) < cost(b) ? 1 : -1) : a->id - b->id;
}

/* Gives each front in turn to the rank with the least work so far. Every rank reaches the same answer. */
static int deal(int rank, int ranks, struct front *mine)
{
    struct front all[FRONTS];
    for (int i = 0; i < FRONTS; i++)
        all[i] = (struct front){i, 1 + (LARGEST - 1) / (1 + i * 7 % 23), 1 + i * 5 % 32};
    qsort(all, FRONTS, sizeof *all, dearest_first);

    double loads[FRONTS] = {0};
    int count = 0;
    for (int i = 0; i < FRONTS; i++) {
        int idlest = 0;
        for (int r = 1; r < ranks && r < FRONTS; r++)
            if (loads[r] < loads[idlest]) idlest = r;
        loads[idlest] += cost(&all[i]);
        if (idlest == rank) mine[count++] = all[i];
    }
    return count;
}

static void take_local_device(void)
{
    MPI_Comm node;
    int local_rank, devices;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local_rank);
    MPI_Comm_free(&node);
    check(shoal_get_device_count(&devices));
    check(shoal_set_device(devices ? local_rank % devices : 0));
}

static double l_entry(const struct front *front, int i, int j)
{
    return i == j ? 2 : sin(front->id + 3 * i + j) / front->m;
}

static double b_entry(const struct front *front, int i, int j)
{
    return cos(front->id + i + 5 * j);
}

static double *upload_matrix(const struct front *front, int columns,
                             double (*entry)(const struct front *, int, int))
{
    static double host[LARGEST * LARGEST];
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < front->m; i++)
            host[i + j * front->m] = entry(front, i, j);
    return upload(host, (int64_t)front->m * columns, sizeof *host);
}

/* The square of the Frobenius norm of L X - B. */
static double squared_residual(const struct front *front, const double *device_x)
{
    static double x[LARGEST * LARGEST];
    check(shoal_get_vector(front->m * front->n, sizeof *x, device_x, 1, x, 1));
    double sum = 0;
    for (int j = 0; j < front->n; j++)
        for (int i = 0; i < front->m; i++) {
            double r = b_entry(front, i, j);
            for (int k = 0; k <= i; k++)
                r -= l_entry(front, i, k) * x[k + j * front->m];
            sum += r * r;
        }
    return sum;
}

static double solve(const struct front *fronts, int count)
{
    int m[FRONTS], n[FRONTS];
    double *l[FRONTS], *b[FRONTS];
    for (int i = 0; i < count; i++) {
        m[i] = fronts[i].m;
        n[i] = fronts[i].n;
        l[i] = upload_matrix(&fronts[i], m[i], l_entry);
        b[i] = upload_matrix(&fronts[i], n[i], b_entry);
    }
    void *device_m = upload(m, count, sizeof *m), *device_n = upload(n, count, sizeof *n);
    void *device_l = upload(l, count, sizeof *l), *device_b = upload(b, count, sizeof *b);

    shoal_handle handle;
    const double one = 1;
    check(shoal_create_handle(&handle));
    check(shoal_dtrsm_vbatched(handle, shoal_side_left, shoal_fill_lower, shoal_operation_none,
                               shoal_diagonal_non_unit, device_m, device_n, &one, device_l, device_m,
                               device_b, device_m, count));

    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += squared_residual(&fronts[i], b[i]);
        shoal_free(l[i]);
        shoal_free(b[i]);
    }
    shoal_free(device_m);
    shoal_free(device_n);
    shoal_free(device_l);
    shoal_free(device_b);
    shoal_destroy_handle(handle);
    return sum;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    take_local_device();

    struct front fronts[FRONTS];
    const int count = deal(rank, ranks, fronts);
    double sums[] = {solve(fronts, count), count};
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    const double residual = sqrt(sums[0]);
    if (rank == 0) printf("%.0f fronts on %d ranks: residual %.1e\n", sums[1], ranks, residual);
    MPI_Finalize();
    return residual < 1e-12 && sums[1] == FRONTS ? EXIT_SUCCESS : EXIT_FAILURE;
}
