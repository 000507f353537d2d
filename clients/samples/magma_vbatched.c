/* A MAGMA program. It forms B = L X for matrices of different sizes, and solves for X again. */
#include <magma_v2.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 30, LD = 48, STRIDE = LD * LD };

static void check(magma_int_t code)
{
    if (code == MAGMA_SUCCESS) return;
    fprintf(stderr, "%s\n", magma_strerror(code));
    exit(EXIT_FAILURE);
}

/* MAGMA's size arrays have one entry to spare. */
static magma_int_t *upload_sizes(const magma_int_t *sizes, magma_queue_t queue)
{
    magma_int_t *device;
    check(magma_imalloc(&device, BATCH + 1));
    magma_isetvector(BATCH, sizes, 1, device, 1, queue);
    return device;
}

struct batch {
    magmaDouble_ptr data;
    double **array;
};

static struct batch upload_batch(const double *host, magma_queue_t queue)
{
    struct batch batch;
    check(magma_dmalloc(&batch.data, BATCH * STRIDE));
    check(magma_malloc((void **)&batch.array, BATCH * sizeof(double *)));
    magma_dsetmatrix(LD, LD * BATCH, host, LD, batch.data, LD, queue);
    magma_dset_pointer(batch.array, batch.data, LD, 0, 0, STRIDE, BATCH, queue);
    return batch;
}

int main(void)
{
    magma_device_t device;
    magma_queue_t queue;
    check(magma_init());
    magma_getdevice(&device);
    magma_queue_create(device, &queue);

    static double l[BATCH * STRIDE], x[BATCH * STRIDE], b[BATCH * STRIDE];
    magma_int_t m[BATCH], n[BATCH], ld[BATCH];
    for (int p = 0; p < BATCH; p++) {
        m[p] = p * 11 % (LD + 1);
        n[p] = 1 + p % 9;
        ld[p] = LD;
        for (int i = 0; i < m[p]; i++) {
            for (int j = 0; j <= i; j++)
                l[p * STRIDE + i + j * LD] = i == j ? 2 : sin(p + i + 3 * j) / LD;
            for (int j = 0; j < n[p]; j++)
                x[p * STRIDE + i + j * LD] = cos(p + i - j);
        }
    }
    magma_int_t *d_m = upload_sizes(m, queue), *d_n = upload_sizes(n, queue), *d_ld = upload_sizes(ld, queue);
    const struct batch d_l = upload_batch(l, queue), d_x = upload_batch(x, queue),
                       d_b = upload_batch(b, queue);

    const double start = magma_sync_wtime(queue);
    magmablas_dgemm_vbatched(MagmaNoTrans, MagmaNoTrans, d_m, d_n, d_m, MAGMA_D_ONE,
                             (const double *const *)d_l.array, d_ld, (const double *const *)d_x.array, d_ld,
                             MAGMA_D_ZERO, d_b.array, d_ld, BATCH, queue);
    magmablas_dtrsm_vbatched(MagmaLeft, MagmaLower, MagmaNoTrans, MagmaNonUnit, d_m, d_n, MAGMA_D_ONE,
                             d_l.array, d_ld, d_b.array, d_ld, BATCH, queue);
    const double seconds = magma_sync_wtime(queue) - start;

    magma_dgetmatrix(LD, LD * BATCH, d_b.data, LD, b, LD, queue);
    double error = 0;
    for (int i = 0; i < BATCH * STRIDE; i++)
        error += (b[i] - x[i]) * (b[i] - x[i]);
    printf("error %.1e in %.3f ms\n", sqrt(error), 1e3 * seconds);

    void *arrays[] = {d_m, d_n, d_ld, d_l.data, d_l.array, d_x.data, d_x.array, d_b.data, d_b.array};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        check(magma_free(arrays[i]));
    magma_queue_destroy(queue);
    check(magma_finalize());
    return sqrt(error) < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
