#include "run/vendor_steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/backend.h"

static void name_function(struct vendor_calls *calls, const char *name)
{
    const size_t used = strlen(calls->functions);
    if (!strstr(calls->functions, name))
        snprintf(calls->functions + used, sizeof calls->functions - used, "%s%s", used ? "+" : "", name);
}

shoal_status add_step(struct vendor_calls *calls, struct vendor_function function,
                      const word arguments[VENDOR_WORDS])
{
    TRY(check_function(&function));
    if (calls->count == calls->capacity) {
        struct vendor_step *steps = reallocarray(calls->steps, 2 * calls->capacity + 4, sizeof *steps);
        if (!steps) return out_of_memory();
        calls->steps = steps;
        calls->capacity = 2 * calls->capacity + 4;
    }
    struct vendor_step *step = &calls->steps[calls->count++];
    *step = (struct vendor_step){.library = function.library, .address = function.address};
    memcpy(step->arguments, arguments, sizeof step->arguments);
    name_function(calls, function.name);
    return shoal_status_success;
}

static int queue_copy(void *handle, void *to, const void *from, size_t bytes, void *stream)
{
    (void)handle;
    return backend_copy(to, bytes, from, bytes, bytes, 1, stream);
}

shoal_status add_copy_step(struct vendor_calls *calls, void *to, const void *from, size_t bytes)
{
    return add_step(calls, (struct vendor_function){&calls->vendor->blas, (void *)queue_copy, "copy"},
                    WORDS((word)to, (word)from, (word)bytes, (word)calls->operands->context->stream));
}

shoal_status add_buffer(struct vendor_calls *calls, enum memory kind, size_t bytes, char **memory)
{
    struct vendor_buffer *added = malloc(sizeof *added);
    if (!added) return out_of_memory();
    *added = (struct vendor_buffer){.next = calls->buffers};
    const shoal_status status = allocate_buffer(&added->buffer, kind, bytes);
    if (status != shoal_status_success) {
        free(added);
        return status;
    }
    calls->buffers = added;
    *memory = added->buffer.memory;
    return shoal_status_success;
}

shoal_status grow_workspace(struct vendor_calls *calls, size_t bytes)
{
    if (calls->workspace && bytes <= calls->workspace_bytes) return shoal_status_success;
    calls->workspace_bytes = bytes > 2 * calls->workspace_bytes ? bytes : 2 * calls->workspace_bytes;
    return add_buffer(calls, ON_THE_DEVICE, calls->workspace_bytes, &calls->workspace);
}

shoal_status copy_now(const struct vendor_calls *calls, void *to, const void *from, size_t bytes)
{
    void *stream = calls->operands->context->stream;
    if (bytes > 0) TRY(backend_copy(to, bytes, from, bytes, bytes, 1, stream));
    return backend_synchronize(stream);
}

shoal_status queue_steps(const struct vendor_calls *calls)
{
    for (int64_t i = 0; i < calls->count; i++)
        TRY(call_function(calls->steps[i].library, calls->steps[i].address, calls->steps[i].arguments));
    return shoal_status_success;
}

void clear_steps(struct vendor_calls *calls)
{
    backend_synchronize(calls->operands->context->stream);
    while (calls->buffers) {
        struct vendor_buffer *first = calls->buffers;
        calls->buffers = first->next;
        free_buffer(first->buffer);
        free(first);
    }
    free(calls->steps);
    calls->steps = NULL;
    calls->count = calls->capacity = 0;
    calls->functions[0] = '\0';
    calls->workspace = calls->device_info = NULL;
    calls->workspace_bytes = 0;
    memset(calls->arrays, 0, sizeof calls->arrays);
}
