/* Devices, memory and streams for programs that include no vendor header. */
#include <inttypes.h>

#include "api/handle.h"
#include "backend/backend.h"
#include "kernels/pointers.h"
#include "plan/plan.h"

enum { POINTERS_PER_BLOCK = 1024 };

const char *shoal_backend_name(void)
{
    return backend_name();
}

shoal_status shoal_get_device_count(int *count)
{
    REQUIRE(count);
    *count = 0;
    return backend_device_count(count);
}

shoal_status shoal_get_device(int *device)
{
    REQUIRE(device);
    return backend_get_device(device);
}

shoal_status shoal_set_device(int device)
{
    int count;
    TRY(backend_device_count(&count));
    if (device < 0 || device >= count)
        return fail(shoal_status_invalid_value, "%s: device is %d, and must be from 0 to %d", __func__,
                    device, count - 1);
    return backend_set_device(device);
}

shoal_status shoal_malloc(void **memory, size_t size)
{
    REQUIRE(memory);
    *memory = NULL;
    return size ? backend_malloc(memory, size) : shoal_status_success;
}

shoal_status shoal_free(void *memory)
{
    return memory ? backend_free(memory) : shoal_status_success;
}

shoal_status shoal_malloc_pinned(void **memory, size_t size)
{
    REQUIRE(memory);
    *memory = NULL;
    return size ? backend_malloc_pinned(memory, size) : shoal_status_success;
}

shoal_status shoal_free_pinned(void *memory)
{
    return memory ? backend_free_pinned(memory) : shoal_status_success;
}

shoal_status shoal_create_stream(void **stream)
{
    REQUIRE(stream);
    return backend_create_stream(stream, true);
}

shoal_status shoal_destroy_stream(void *stream)
{
    return stream ? backend_destroy_stream(stream) : shoal_status_success;
}

shoal_status shoal_synchronize(shoal_handle handle)
{
    REQUIRE_HANDLE(handle);
    int callers_device;
    TRY(enter_device(handle, &callers_device));
    const shoal_status status = backend_synchronize(handle->stream);
    leave_device(handle, callers_device);
    return status;
}

shoal_status shoal_fill_pointer_array(shoal_handle handle, void *array, const void *base, size_t elem_size,
                                      shoal_stride stride, int64_t count)
{
    REQUIRE_HANDLE(handle);
    if (count < 0 || count > INT64_MAX / (int64_t)sizeof(void *))
        return fail(shoal_status_invalid_size, "%s: count is %" PRId64 ", and must be from 0 to 2^60",
                    __func__, count);
    if (count == 0) return shoal_status_success;
    int64_t span;
    if (elem_size == 0) return fail(shoal_status_invalid_size, "%s: elem_size is 0", __func__);
    if (__builtin_mul_overflow(stride, count - 1, &span) || __builtin_mul_overflow(span, elem_size, &span))
        return fail(shoal_status_invalid_size, "%s: the batch spans more than 2^63 bytes", __func__);
    REQUIRE(array);
    REQUIRE(base);

    const struct pointer_series series = {array, (uintptr_t)base, (uintptr_t)stride * elem_size, count};
    int callers_device;
    TRY(enter_device(handle, &callers_device));
    const shoal_status status =
        launch_utility(handle, "fill_pointers", TYPE_S, count / POINTERS_PER_BLOCK + 1, &series);
    leave_device(handle, callers_device);
    return status;
}
