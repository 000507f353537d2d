/* Helpers for the operands of the _batched routines. */
#include <inttypes.h>

#include "api/handle.h"
#include "base/error.h"
#include "kernels/abi/pointers.h"

enum { ITEMS_PER_BLOCK = 1024 };

static shoal_status launch(shoal_handle handle, const char *kernel, int64_t items, const void *arguments)
{
    return launch_helper(handle, kernel, TYPE_S, items / ITEMS_PER_BLOCK + 1, arguments);
}

/* Also refuses an array whose pointers lie `times` times `step` elements apart, if that overflows. */
static shoal_status check_array(const char *function, int64_t count, size_t elem_size, int64_t step,
                                int64_t times)
{
    if (count < 0 || count > INT64_MAX / (int64_t)sizeof(void *))
        return fail(shoal_status_invalid_size, "%s: count is %" PRId64 ", and must be from 0 to 2^60",
                    function, count);
    if (elem_size == 0) return fail(shoal_status_invalid_size, "%s: elem_size is 0", function);
    int64_t span;
    if (__builtin_mul_overflow(step, times, &span) || __builtin_mul_overflow(span, elem_size, &span))
        return fail(shoal_status_invalid_size, "%s: the batch spans more than 2^63 bytes", function);
    return shoal_status_success;
}

shoal_status shoal_fill_pointer_array(shoal_handle handle, void *array, const void *base, size_t elem_size,
                                      shoal_stride stride, int64_t count)
{
    REQUIRE_HANDLE(handle);
    if (count == 0) return shoal_status_success;
    TRY(check_array(__func__, count, elem_size, stride, count > 0 ? count - 1 : 0));
    REQUIRE(array);
    REQUIRE(base);
    const struct pointer_series series = {array, NULL, (uintptr_t)base, (uintptr_t)stride * elem_size,
                                          .count = count};
    return launch(handle, "fill_pointers", count, &series);
}

shoal_status shoal_shift_pointer_array(shoal_handle handle, void *to, const void *from, size_t elem_size,
                                       int64_t offset, int64_t count)
{
    REQUIRE_HANDLE(handle);
    if (count == 0) return shoal_status_success;
    TRY(check_array(__func__, count, elem_size, offset, 1));
    REQUIRE(to);
    REQUIRE(from);
    const struct pointer_series series = {to, from, (uintptr_t)offset * elem_size, .count = count};
    return launch(handle, "fill_pointers", count, &series);
}

shoal_status shoal_shift_pointer_array_vbatched(shoal_handle handle, void *to, const void *from,
                                                size_t elem_size, const shoal_int rows[],
                                                const shoal_int columns[], const shoal_int ld[],
                                                int64_t count)
{
    REQUIRE_HANDLE(handle);
    if (count == 0) return shoal_status_success;
    TRY(check_array(__func__, count, elem_size, 1, 1));
    REQUIRE(to);
    REQUIRE(from);
    if (columns) REQUIRE(ld);
    const struct pointer_series series = {
        to, from, .count = count, .rows = rows, .columns = columns, .ld = ld, .element_bytes = elem_size};
    return launch(handle, "fill_pointers", count, &series);
}

shoal_status shoal_copy_matrix_batched(shoal_handle handle, int64_t rows, int64_t cols, size_t elem_size,
                                       const void *from, int64_t ld_from, void *to, int64_t ld_to,
                                       int64_t count)
{
    REQUIRE_HANDLE(handle);
    if (rows < 0 || cols < 0 || ld_from < rows || ld_to < rows || elem_size % sizeof(uint32_t))
        return fail(shoal_status_invalid_size,
                    "%s: rows and cols must not be negative, a leading dimension must be at least rows, and "
                    "elem_size a multiple of 4",
                    __func__);
    TRY(check_array(__func__, count, elem_size, ld_from > ld_to ? ld_from : ld_to, cols));
    TRY(check_array(__func__, count, elem_size, rows * cols, count));
    if (rows * cols * count == 0) return shoal_status_success;
    REQUIRE(from);
    REQUIRE(to);
    const int64_t words = (int64_t)(elem_size / sizeof(uint32_t));
    const struct batch_copy copy = {from, to, rows * words, cols, ld_from * words, ld_to * words, count};
    return launch(handle, "copy_batch", copy.rows * cols * count, &copy);
}
