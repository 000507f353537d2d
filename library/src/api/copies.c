/* Copies of vectors and matrices between the host and the device. */
#include <inttypes.h>

#include "backend/backend.h"
#include "base/error.h"

/* A vector is copied as a matrix of one row. The back end tells the direction from the addresses. */
struct copy {
    const char *function;
    int64_t rows, columns, element_bytes;
    const void *from;
    int64_t from_ld;
    void *to;
    int64_t to_ld;
};

static shoal_status check_step(const struct copy *copy, const char *whose, int64_t ld)
{
    if (ld < copy->rows)
        return fail(shoal_status_invalid_size,
                    "%s: the %s's leading dimension or increment is %" PRId64
                    ", and must be at least %" PRId64,
                    copy->function, whose, ld, copy->rows);
    if (ld > INT64_MAX / copy->element_bytes / copy->columns)
        return fail(shoal_status_invalid_size, "%s: the %s spans more than 2^63 bytes", copy->function,
                    whose);
    return shoal_status_success;
}

static shoal_status queue(struct copy copy, void *stream)
{
    if (copy.rows == 0 || copy.columns == 0) return shoal_status_success;
    const int64_t least = copy.rows < copy.columns ? copy.rows : copy.columns;
    if (least < 0)
        return fail(shoal_status_invalid_size, "%s: a size is %" PRId64 ", and must be at least 0",
                    copy.function, least);
    if (copy.element_bytes <= 0)
        return fail(shoal_status_invalid_size, "%s: elem_size is %" PRId64 ", and must be at least 1",
                    copy.function, copy.element_bytes);
    TRY(check_step(&copy, "source", copy.from_ld));
    TRY(check_step(&copy, "destination", copy.to_ld));
    TRY(check_pointer(copy.from, copy.function, "the source"));
    TRY(check_pointer(copy.to, copy.function, "the destination"));

    if (copy.from_ld == copy.rows && copy.to_ld == copy.rows) {
        copy.from_ld = copy.to_ld = copy.rows *= copy.columns;
        copy.columns = 1;
    }
    const size_t size = (size_t)copy.element_bytes;
    return backend_copy(copy.to, copy.to_ld * size, copy.from, copy.from_ld * size, copy.rows * size,
                        copy.columns, stream);
}

static shoal_status complete(struct copy copy)
{
    if (copy.rows == 0 || copy.columns == 0) return shoal_status_success;
    TRY(queue(copy, NULL));
    return backend_synchronize(NULL);
}

/* The four forms of each differ only in their integer type and their stream. */
#define VECTOR_PARAMETERS(integer) \
    integer n, integer elem_size, const void *from, integer from_inc, void *to, integer to_inc
#define MATRIX_PARAMETERS(integer) \
    integer rows, integer cols, integer elem_size, const void *from, integer from_ld, void *to, integer to_ld
#define VECTOR_COPY                                           \
    (struct copy)                                             \
    {                                                         \
        __func__, 1, n, elem_size, from, from_inc, to, to_inc \
    }
#define MATRIX_COPY                                               \
    (struct copy)                                                 \
    {                                                             \
        __func__, rows, cols, elem_size, from, from_ld, to, to_ld \
    }

#define DEFINE_COPIES(blocking, asynchronous, FORM, integer)            \
    shoal_status blocking(FORM##_PARAMETERS(integer))                   \
    {                                                                   \
        return complete(FORM##_COPY);                                   \
    }                                                                   \
    shoal_status asynchronous(FORM##_PARAMETERS(integer), void *stream) \
    {                                                                   \
        return queue(FORM##_COPY, stream);                              \
    }

DEFINE_COPIES(shoal_set_vector, shoal_set_vector_async, VECTOR, shoal_int)
DEFINE_COPIES(shoal_get_vector, shoal_get_vector_async, VECTOR, shoal_int)
DEFINE_COPIES(shoal_set_vector_64, shoal_set_vector_async_64, VECTOR, int64_t)
DEFINE_COPIES(shoal_get_vector_64, shoal_get_vector_async_64, VECTOR, int64_t)
DEFINE_COPIES(shoal_set_matrix, shoal_set_matrix_async, MATRIX, shoal_int)
DEFINE_COPIES(shoal_get_matrix, shoal_get_matrix_async, MATRIX, shoal_int)
DEFINE_COPIES(shoal_set_matrix_64, shoal_set_matrix_async_64, MATRIX, int64_t)
DEFINE_COPIES(shoal_get_matrix_64, shoal_get_matrix_async_64, MATRIX, int64_t)
