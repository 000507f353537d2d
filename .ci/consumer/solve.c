#include <shoal/shoal.h>
#include <stdio.h>

int main(void)
{
    const double a[] = {2, 1, 0, 4}, one = 1;
    double x[] = {2, 9};
    shoal_handle handle;
    void *device_a, *device_x;
    if (shoal_create_handle(&handle) || shoal_malloc(&device_a, sizeof a) ||
        shoal_malloc(&device_x, sizeof x) || shoal_set_vector(4, sizeof *a, a, 1, device_a, 1) ||
        shoal_set_vector(2, sizeof *x, x, 1, device_x, 1) ||
        shoal_dtrsm(handle, shoal_side_left, shoal_fill_lower, shoal_operation_none, shoal_diagonal_non_unit,
                    2, 1, &one, device_a, 2, device_x, 2) ||
        shoal_get_vector(2, sizeof *x, device_x, 1, x, 1) || shoal_free(device_a) || shoal_free(device_x) ||
        shoal_destroy_handle(handle)) {
        fprintf(stderr, "%s\n", shoal_last_error());
        return 1;
    }
    printf("x = (%g, %g) on %s\n", x[0], x[1], shoal_backend_name());
    return x[0] != 1 || x[1] != 2;
}
