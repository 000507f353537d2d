#include "harness/streams.h"

#include "backend/backend.h"
#include "harness/harness.h"

static void destroy_stream(void *stream)
{
    assert_success(backend_destroy_stream(stream));
}

void *new_stream(void)
{
    void *stream = NULL;
    assert_success(backend_create_stream(&stream, false));
    defer(destroy_stream, stream);
    return stream;
}

void *stream_of(shoal_handle handle)
{
    void *stream = NULL;
    shoal_get_stream(handle, &stream);
    return stream;
}
