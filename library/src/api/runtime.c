/* Devices, memory and streams for programs that include no vendor header. */
#include "api/handle.h"
#include "backend/backend.h"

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
