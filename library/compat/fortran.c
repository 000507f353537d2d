/* The Fortran BLAS on host arrays: copy in, compute on the device, copy back. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/output.h"
#include "blas.h"
#include "entries.h"
#include "xerbla.h"

enum { ALIGNMENT = 256 };

/* Each thread has its own, so that callers need not take turns. */
struct stage {
    shoal_handle handle;
    int device;
    void *stream, *memory;
    size_t bytes;
};

static _Thread_local struct stage stage;
static pthread_key_t thread_exit;

static void close_stage(void *unused)
{
    (void)unused;
    if (stage.handle) shoal_destroy_handle(stage.handle);
    shoal_destroy_stream(stage.stream);
    shoal_free(stage.memory);
    stage = (struct stage){0};
}

static void watch_thread_exits(void)
{
    pthread_key_create(&thread_exit, close_stage);
}

static shoal_status open_stage(size_t bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int device;
    TRY(shoal_get_device(&device));
    if (device != stage.device) close_stage(NULL); /* or the buffer would grow on another device */
    if (!stage.handle) {
        stage.device = device;
        pthread_once(&once, watch_thread_exits);
        pthread_setspecific(thread_exit, &stage);
        TRY(shoal_create_handle(&stage.handle));
        TRY(shoal_create_nonblocking_stream(&stage.stream));
        TRY(shoal_set_stream(stage.handle, stage.stream));
    }
    if (bytes <= stage.bytes) return shoal_status_success;
    shoal_free(stage.memory);
    stage.bytes = 0;
    TRY(shoal_malloc(&stage.memory, bytes));
    stage.bytes = bytes;
    return shoal_status_success;
}

/* An array that the reference BLAS would not read may be a dummy, and is not copied. */
static struct access access_to(const struct call *call, int operand)
{
    return operand_access(call, operand, known_scaling(call, shoal_pointer_mode_host));
}

static shoal_status copy(const struct call *call, int operand, const struct call *from, const struct call *to)
{
    const struct shape shape = operand_shape(call, operand);
    const struct operand *source = &from->operands[operand], *target = &to->operands[operand];
    return shoal_set_matrix_async_64(shape.rows.value, shape.columns.value, (int64_t)type_size(call->type),
                                     source->data, llabs(source->ld.value), target->data,
                                     llabs(target->ld.value), stage.stream);
}

/* Gives each operand a place on the device, with no padding. A vector keeps its direction. */
static shoal_status place(const struct call *listed, struct call *staged)
{
    size_t offsets[MAX_OPERANDS] = {0}, bytes = 0;
    for (int i = 0; i < operand_count(listed); i++) {
        const struct shape shape = operand_shape(listed, i);
        const int64_t ld = shape.rows.value ? shape.rows.value : 1;
        staged->operands[i].ld.value = listed->operands[i].ld.value < 0 ? -ld : ld;
        offsets[i] = bytes;
        size_t own;
        if (!is_output(listed, i) && !access_to(listed, i).reads) continue;
        if (__builtin_mul_overflow(ld * shape.columns.value, type_size(listed->type), &own) ||
            __builtin_add_overflow(bytes, own + (ALIGNMENT - own % ALIGNMENT), &bytes))
            return open_stage(SIZE_MAX); /* which says that it is too much */
    }
    TRY(open_stage(bytes));
    for (int i = 0; i < operand_count(listed); i++)
        staged->operands[i].data = (char *)stage.memory + offsets[i];
    return shoal_status_success;
}

/* Leaves the caller's arrays as they are. */
static shoal_status compute(const struct call *call, struct call *staged)
{
    const struct call listed = blas_signature(call);
    TRY(place(&listed, staged));
    for (int i = 0; i < operand_count(&listed); i++)
        if (access_to(&listed, i).reads) TRY(copy(&listed, i, call, staged));
    TRY(blas_run(stage.handle, staged));
    return shoal_synchronize(stage.handle);
}

static shoal_status fetch_output(const struct call *call, const struct call *staged)
{
    const struct call listed = blas_signature(call);
    TRY(copy(&listed, describe(&listed)->output, staged, call));
    return shoal_synchronize(stage.handle);
}

/* The interface has no status, and stale numbers would pass for an answer. Bytes of all ones are a NaN. */
static void spoil_output(const struct call *call)
{
    const struct call listed = blas_signature(call);
    const struct shape shape = operand_shape(&listed, describe(&listed)->output);
    const struct operand *output = &call->operands[describe(&listed)->output];
    const size_t size = type_size(call->type);
    for (int64_t column = 0; column < shape.columns.value; column++)
        memset((char *)output->data + column * llabs(output->ld.value) * size, 0xff, shape.rows.value * size);
}

/* As in a forked child, in an exit handler, or on a full card. */
static fortran_routine *hand_over(const char *name)
{
    static atomic_bool has_said;
    fortran_routine *next = (fortran_routine *)dlsym(RTLD_NEXT, name);
    if (next && !atomic_exchange(&has_said, true))
        print_message("shoalBLAS: %s cannot use the device, so such calls go to the next BLAS: %s\n", name,
                      shoal_last_error());
    return next;
}

fortran_routine *fortran_call(const struct call *call, const char *name)
{
    const int parameter = blas_first_bad_parameter(call, 1);
    if (parameter) {
        const struct blas_name padded = blas_name(call);
        xerbla_(padded.text, &parameter, strlen(padded.text));
    }
    if (parameter || is_empty(call) || !writes_anything(call, known_scaling(call, shoal_pointer_mode_host)))
        return NULL;

    struct call staged = *call;
    const shoal_status status = compute(call, &staged);
    if (status == shoal_status_success && fetch_output(call, &staged) == shoal_status_success) return NULL;
    /* After a failed copy back, the output that another BLAS would need is lost. */
    const bool can_repeat = status != shoal_status_success && status != shoal_status_check_numerics_fail;
    fortran_routine *next = can_repeat ? hand_over(name) : NULL;
    if (!next) {
        print_message("shoalBLAS: %s failed, and its result is NaN: %s\n", name, shoal_last_error());
        spoil_output(call);
    }
    close_stage(NULL);
    return next;
}
