/* The helpers around a solver's variable-size calls: lacpy, laset and the shift of a pointer array. */
#include <complex.h>

#include "harness/harness.h"

/* More problems than one team takes, one of them with more tiles than a team has groups. */
enum { COUNT = 300, LARGE = 277 };

struct batch {
    shoal_int m[COUNT], n[COUNT], ld[COUNT];
    size_t starts[COUNT + 1];
    shoal_int *device_m, *device_n, *device_ld;
};

static struct batch *new_batch(void)
{
    struct batch *batch = new_memory(sizeof *batch);
    for (int i = 0; i < COUNT; i++) {
        batch->m[i] = i == LARGE ? 700 : i % 41 - 1;
        batch->n[i] = i == LARGE ? 90 : i % 13;
        batch->ld[i] = i == 100 ? 3 : batch->m[i] + 1 + i % 3; /* one is too short */
        batch->starts[i + 1] = batch->starts[i] + (size_t)batch->ld[i] * batch->n[i];
    }
    batch->device_m = on_device(batch->m, sizeof batch->m);
    batch->device_n = on_device(batch->n, sizeof batch->n);
    batch->device_ld = on_device(batch->ld, sizeof batch->ld);
    return batch;
}

/* Element e of all the matrices holds e + mark i. Returns their pointer array. */
static void *new_matrices(const struct batch *batch, double mark, double complex **elements)
{
    double complex *host = new_memory(batch->starts[COUNT] * sizeof *host), *pointers[COUNT];
    for (size_t e = 0; e < batch->starts[COUNT]; e++)
        host[e] = (double)e + mark * I;
    *elements = on_device(host, batch->starts[COUNT] * sizeof *host);
    for (int i = 0; i < COUNT; i++)
        pointers[i] = *elements + batch->starts[i];
    return on_device(pointers, sizeof pointers);
}

/* `values` has each problem's off the diagonal and then on it, or is null for a copy of those with mark 1. */
static void assert_set(const struct batch *batch, const double complex *elements, shoal_fill uplo,
                       const double complex *values)
{
    double complex *host = new_memory(batch->starts[COUNT] * sizeof *host);
    from_device(host, elements, batch->starts[COUNT] * sizeof *host);
    for (int i = 0; i < COUNT; i++)
        for (size_t e = batch->starts[i]; e < batch->starts[i + 1]; e++) {
            const int row = (int)((e - batch->starts[i]) % batch->ld[i]),
                      column = (int)((e - batch->starts[i]) / batch->ld[i]);
            const bool is_set =
                row < batch->m[i] && batch->ld[i] >= batch->m[i] &&
                (row == column || uplo != (row > column ? shoal_fill_upper : shoal_fill_lower));
            const double complex set = values ? values[2 * i + (row == column)] : (double)e + I;
            if (host[e] != (is_set ? set : (double)e + 2 * I))
                fail_msg("problem %d at (%d, %d)", i, row, column);
        }
}

TEST(set_matrices, lacpy_copies_its_part_and_nothing_else)
{
    shoal_handle handle = new_handle();
    const struct batch *batch = new_batch();
    for (shoal_fill uplo = shoal_fill_upper; uplo <= shoal_fill_full; uplo++) {
        double complex *from, *to;
        void *a = new_matrices(batch, 1, &from), *b = new_matrices(batch, 2, &to);
        assert_success(shoal_zlacpy_vbatched(handle, uplo, batch->device_m, batch->device_n, a,
                                             batch->device_ld, b, batch->device_ld, COUNT));
        assert_set(batch, to, uplo, NULL);
    }
}

TEST(set_matrices, laset_takes_host_scalars_or_a_pair_for_each_problem)
{
    shoal_handle handle = new_handle();
    const struct batch *batch = new_batch();
    assert_success(shoal_set_batch_alpha_stride(handle, 2));
    assert_success(shoal_set_batch_beta_stride(handle, 2));
    for (shoal_fill uplo = shoal_fill_upper; uplo <= shoal_fill_full; uplo++) {
        const bool on_host = uplo == shoal_fill_lower;
        double complex values[2 * COUNT], *to;
        for (int i = 0; i < 2 * COUNT; i++)
            values[i] = -1 - (on_host ? i % 2 : i) + 5 * I;
        const shoal_double_complex *scalars = on_host ? (void *)values : on_device(values, sizeof values);
        void *a = new_matrices(batch, 2, &to);
        assert_success(
            shoal_set_pointer_mode(handle, on_host ? shoal_pointer_mode_host : shoal_pointer_mode_device));
        assert_success(shoal_zlaset_vbatched(handle, uplo, batch->device_m, batch->device_n, scalars,
                                             scalars + 1, a, batch->device_ld, COUNT));
        assert_set(batch, to, uplo, values);
    }
}

TEST(set_matrices, a_bad_argument_is_named)
{
    shoal_handle handle = new_handle();
    const float zero = 0;
    assert_success(shoal_slacpy_vbatched(handle, shoal_fill_full, NULL, NULL, NULL, NULL, NULL, NULL, 0));
    assert_status(shoal_slacpy_vbatched(NULL, shoal_fill_full, NULL, NULL, NULL, NULL, NULL, NULL, 0),
                  shoal_status_invalid_handle);
    assert_status(shoal_dlacpy_vbatched(handle, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0),
                  shoal_status_invalid_value);
    assert_status(shoal_clacpy_vbatched(handle, shoal_fill_full, NULL, NULL, NULL, NULL, NULL, NULL, -1),
                  shoal_status_invalid_size);
    assert_status(shoal_slaset_vbatched(handle, shoal_fill_full, NULL, NULL, &zero, NULL, NULL, NULL, 1),
                  shoal_status_invalid_pointer);
    assert_contains(shoal_last_error(), "shoal_slaset_vbatched: beta ");
}

TEST(set_matrices, a_pointer_array_shifts_to_a_corner_of_each_problem)
{
    shoal_handle handle = new_handle();
    const shoal_int rows[] = {1, -2}, columns[] = {3, 70000}, ld[] = {5, 70000};
    const uintptr_t before[] = {800, 1600};
    uintptr_t after[2];
    void *array = on_device(before, sizeof before);
    const shoal_int *device_rows = on_device(rows, sizeof rows),
                    *device_columns = on_device(columns, sizeof columns);
    assert_success(shoal_shift_pointer_array_vbatched(handle, array, array, 8, device_rows, device_columns,
                                                      on_device(ld, sizeof ld), 2));
    assert_success(shoal_shift_pointer_array_vbatched(handle, array, array, 4, device_rows, NULL, NULL, 2));
    from_device(after, array, sizeof after);
    assert_int_equal(after[0], 800 + 8 * 16 + 4);
    assert_int_equal(after[1], 1600 + 8 * (4900000000 - 2) - 8);
    assert_status(shoal_shift_pointer_array_vbatched(handle, array, array, 8, NULL, device_columns, NULL, 2),
                  shoal_status_invalid_pointer);
}
