#include "run/operands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/internals.h"
#include "backend/backend.h"
#include "base/error.h"
#include "call/check.h"

/* An upper bound on what a problem takes besides its elements: pointers, sizes and struct place. */
enum { BOOKKEEPING_BYTES_PER_PROBLEM = 160 };

static bool shares_storage(const struct operands *operands, int operand)
{
    return operands->bench_case.in_place && operand == describe(&operands->call)->output;
}

/* The host and the device each need this much. */
static shoal_status check_room(double bytes)
{
    size_t device_free, device_total;
    TRY(backend_memory(&device_free, &device_total));
    double host_room = 0.8 * (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (strcmp(backend_name(), "cpu") == 0) host_room /= 2;

    const double room = fmin((double)device_free, host_room);
    if (bytes <= room) return shoal_status_success;
    return fail(
        shoal_status_memory_error, "too large for the %s: it needs %.3g GB, and there is room for %.3g",
        room < host_room || strcmp(backend_name(), "cpu") == 0 ? "device" : "host", bytes / 1e9, room / 1e9);
}

static shoal_status lay_out(struct operands *operands)
{
    const struct bench_case *bench_case = &operands->bench_case;
    const struct call *call = &bench_case->call;
    const double scalars = fabs((double)bench_case->alpha_stride) + fabs((double)bench_case->beta_stride);
    double bytes = (double)call->batch_count *
                   (BOOKKEEPING_BYTES_PER_PROBLEM + scalars * (double)type_size(alpha_type(call)));
    TRY(check_room(bytes));

    TRY(place_operands(bench_case, operands->placements));
    for (int i = 0; i < operands->count; i++)
        bytes += operands->placements[i].bytes * (!shares_storage(operands, i) + is_output(call, i));
    return check_room(bytes);
}

shoal_status allocate_buffer(struct buffer *buffer, enum memory kind, size_t bytes)
{
    buffer->kind = kind;
    if (kind != ON_THE_HOST)
        return (kind == PINNED ? backend_malloc_pinned : backend_malloc)(&buffer->memory, bytes ? bytes : 1);
    buffer->memory = malloc(bytes ? bytes : 1);
    return buffer->memory ? shoal_status_success : out_of_memory();
}

void free_buffer(struct buffer buffer)
{
    if (buffer.kind == ON_THE_HOST)
        free(buffer.memory);
    else
        (buffer.kind == PINNED ? backend_free_pinned : backend_free)(buffer.memory);
}

static shoal_status allocate(struct operands *operands, enum memory kind, size_t bytes, char **memory)
{
    struct buffer *buffer = &operands->buffers[operands->buffer_count];
    TRY(allocate_buffer(buffer, kind, bytes));
    operands->buffer_count++;
    *memory = buffer->memory;
    return shoal_status_success;
}

static shoal_status allocate_pair(struct operands *operands, size_t bytes, char **host, char **device)
{
    TRY(allocate(operands, ON_THE_HOST, bytes, host));
    return allocate(operands, ON_THE_DEVICE, bytes, device);
}

static shoal_status upload(const struct operands *operands, char *device, const char *host, size_t bytes)
{
    if (bytes == 0) return shoal_status_success;
    return backend_copy(device, bytes, host, bytes, bytes, 1, operands->context->stream);
}

/* Copies between any two buffers that are laid out as this placement. */
static shoal_status copy_operand(const struct placement *placement, char *to, const char *from, void *stream)
{
    const struct place place = placement->first;
    const size_t size = type_size(placement->shape.type), bytes = (size_t)placement->bytes;
    if (bytes == 0) return shoal_status_success;

    /* Factorizations pass panels of much larger matrices. Only the panel is copied, not the gaps. */
    const bool is_panel = placement->count == 1 && placement->shape.structure != VECTOR &&
                          place.columns > 1 && place.ld > 2 * place.rows;
    if (!is_panel) return backend_copy(to, bytes, from, bytes, bytes, 1, stream);
    return backend_copy(to, place.ld * size, from, place.ld * size, place.rows * size, place.columns, stream);
}

static void fill_operand(const struct operands *operands, int operand, enum initialization initialization)
{
    const struct placement *placement = &operands->placements[operand];
    /* A product of two subnormals would be zero, and would measure nothing. */
    if (initialization == DENORM && operand == 0) initialization = HPL;
    if (operands->call.type == TYPE_I && initialization != ZERO && initialization != RAND_INT_ZERO_ONE)
        initialization = RAND_INT;
    const uintptr_t key_origin = (uintptr_t)placement->host - ((uintptr_t)(operand + 1) << 56);
    const bool is_shared = !placement->each && placement->stride == 0 && placement->count > 0;
    const int64_t count = is_shared ? 1 : placement->count;

#pragma omp parallel for schedule(guided)
    for (int64_t index = 0; index < count; index++) {
        const struct stored_matrix matrix = problem_matrix(placement, placement->host, index);
        if (placement->shape.structure == TRIANGLE && matrix.columns > 0) {
            const struct instance problem = problem_instance(&operands->bench_case, index);
            const struct stored_matrix triangle =
                placed_matrix(placement, placement->host, index, reference_of(&problem).operands[operand]);
            fill_triangle(&matrix, &triangle, key_origin);
        } else {
            fill_general(&matrix, initialization, key_origin);
        }
    }
}

static shoal_status make_pointers(struct operands *operands, struct placement *placement, enum memory kind)
{
    const size_t bytes = placement->count * sizeof(void *);
    char *host, *device;
    TRY(allocate(operands, ON_THE_HOST, bytes, &host));
    TRY(allocate(operands, kind, bytes, &device));
    for (int64_t index = 0; index < placement->count; index++)
        ((void **)host)[index] = problem_address(placement, placement->device, index);
    placement->pointers = (void **)device;
    return upload(operands, device, host, bytes);
}

static shoal_status make_operand(struct operands *operands, int operand, enum initialization initialization)
{
    struct call *call = &operands->call;
    struct placement *placement = &operands->placements[operand];
    if (shares_storage(operands, operand)) {
        const struct placement *input = &operands->placements[describe(call)->reused];
        placement->host = input->host;
        placement->device = input->device;
        placement->pointers = input->pointers;
    } else {
        const bool stays_on_host = is_in_host_memory(call, operand, pointer_mode(&operands->bench_case));
        TRY(allocate(operands, ON_THE_HOST, (size_t)placement->bytes, &placement->host));
        TRY(allocate(operands, stays_on_host ? PINNED : ON_THE_DEVICE, (size_t)placement->bytes,
                     &placement->device));
        fill_operand(operands, operand, initialization);
        if (call->layout != PLAIN)
            TRY(make_pointers(operands, placement, stays_on_host ? PINNED : ON_THE_DEVICE));
    }
    call->operands[operand].data = is_indirect(call, operand)
                                       ? (char *)placement->pointers
                                       : problem_address(placement, placement->device, 0);
    if (!is_output(call, operand)) return shoal_status_success;
    return allocate_pair(operands, (size_t)placement->bytes, &placement->result, &placement->pristine);
}

static void prepare_inputs(const struct operands *operands)
{
    if (!routine_reference(&operands->call).prepare_inputs) return;
    /* A matrix that all problems share is prepared once. */
    const bool is_shared = operands->call.layout == STRIDED && operands->call.operands[0].stride == 0;
#pragma omp parallel for schedule(guided)
    for (int64_t index = 0; index < operands->placements[0].count; index++) {
        const struct instance problem = problem_instance(&operands->bench_case, index);
        struct reference reference = reference_of(&problem);
        if (reference.is_empty) continue;
        for (int i = 0; i < operands->count; i++)
            reference.operands[i] = placed_matrix(&operands->placements[i], operands->placements[i].host,
                                                  index, reference.operands[i]);
        if (index > 0 && is_shared) reference.operands[0].rows = reference.operands[0].columns = 0;
        reference.prepare_inputs(reference.operands);
    }
}

static shoal_status upload_operand(const struct operands *operands, int operand)
{
    const struct placement *placement = &operands->placements[operand];
    void *stream = operands->context->stream;
    if (!shares_storage(operands, operand))
        TRY(copy_operand(placement, placement->device, placement->host, stream));
    return placement->pristine ? copy_operand(placement, placement->pristine, placement->device, stream)
                               : shoal_status_success;
}

/* One buffer holds all the arrays. */
static shoal_status make_size_arrays(struct operands *operands)
{
    struct call *call = &operands->call;
    const struct argument *extents[SIZE_COLUMNS];
    int arrays = 0;
    FOR_EACH_ARGUMENT (argument, call)
        if (is_extent(argument)) extents[arrays++] = argument;

    const int64_t count = call->batch_count;
    const size_t bytes = arrays * count * sizeof(int32_t);
    char *host, *device;
    TRY(allocate_pair(operands, bytes, &host, &device));
#pragma omp parallel for
    for (int64_t index = 0; index < count; index++) {
        const struct call problem = problem_call(&operands->bench_case, index);
        for (int i = 0; i < arrays; i++)
            ((int32_t *)host)[i * count + index] = (int32_t)get_integer(&problem, extents[i]);
    }
    for (int i = 0; i < arrays; i++) {
        set_integer(call, extents[i], 0);
        set_pointer(call, extents[i], (int32_t *)device + i * count);
    }
    return upload(operands, device, host, bytes);
}

static shoal_status make_device_scalar(struct operands *operands, enum type type, double complex value,
                                       int64_t stride, const void **scalar)
{
    const int64_t count = stride && operands->call.batch_count ? operands->call.batch_count : 1;
    const int64_t size = (int64_t)type_size(type), step = count > 1 ? stride * size : 0;
    const int64_t reach = llabs(step) * (count - 1), origin = step < 0 ? reach : 0;
    char *host, *device;
    TRY(allocate_pair(operands, reach + size, &host, &device));
    for (int64_t index = 0; index < count; index++)
        store(type, host + origin + index * step, problem_scalar(value, stride, index));
    *scalar = device + origin;
    return upload(operands, device, host, reach + size);
}

static shoal_status make_scalars(struct operands *operands)
{
    const struct bench_case *bench_case = &operands->bench_case;
    struct call *call = &operands->call;
    FOR_EACH_ARGUMENT (argument, call) {
        if (argument->kind != ARG_SCALAR) continue;
        const double complex value = is_beta(argument) ? bench_case->beta : bench_case->alpha;
        const int64_t stride = is_beta(argument) ? bench_case->beta_stride : bench_case->alpha_stride;
        double complex *on_host = &operands->host_scalars[is_beta(argument)];
        const void *scalar = on_host;
        const enum type type = element_type(call, argument->element);
        store(type, on_host, value);
        if (bench_case->device_scalars) TRY(make_device_scalar(operands, type, value, stride, &scalar));
        set_pointer(call, argument, scalar);
    }
    return shoal_status_success;
}

/* The library itself makes trsm_inv's inverted blocks. The check still shares nothing with it, since it reads
 * A alone. */
static shoal_status invert_blocks(const struct operands *operands)
{
    const struct call *solve = &operands->call;
    const struct call inversion = {
        .routine = TRTRI_DIAG,
        .type = solve->type,
        .layout = solve->layout,
        .uplo = solve->uplo,
        .diag = solve->diag,
        .n = operand_shape(solve, 0).rows,
        .block = solve->block,
        .operands = {solve->operands[0], solve->operands[1]},
        .batch_count = solve->layout == STRIDED && solve->operands[1].stride == 0 ? 1 : solve->batch_count,
    };
    return is_empty(solve) ? shoal_status_success : run_call(queue_of(operands->context->helper), &inversion);
}

static shoal_status make_all(struct operands *operands, enum initialization initialization)
{
    TRY(lay_out(operands));
    for (int i = 0; i < operands->count; i++)
        TRY(make_operand(operands, i, initialization));
    prepare_inputs(operands);
    for (int i = 0; i < operands->count; i++)
        TRY(upload_operand(operands, i));
    if (operands->call.layout == VBATCHED) TRY(make_size_arrays(operands));
    TRY(make_scalars(operands));
    if (describe_operand(&operands->call, 0)->part == OFF_DIAGONAL_BLOCKS) TRY(invert_blocks(operands));
    if (operands->bench_case.has_plan)
        TRY(shoal_create_batch_plan(operands->context->handle, &operands->plan));
    if (operands->plan) TRY(shoal_set_batch_plan(operands->context->handle, operands->plan));
    TRY(configure_handle(operands->context->handle, &operands->bench_case));
    return backend_synchronize(operands->context->stream);
}

shoal_status set_up_operands(struct operands *operands, struct device_context *context,
                             const struct bench_case *bench_case, enum initialization initialization)
{
    *operands = (struct operands){
        .context = context,
        .bench_case = *bench_case,
        .call = bench_case->call,
        .count = operand_count(&bench_case->call),
    };
    const shoal_status status = make_all(operands, initialization);
    if (status != shoal_status_success) release_operands(operands);
    return status;
}

void release_operands(struct operands *operands)
{
    backend_synchronize(operands->context->stream);
    if (operands->plan) {
        shoal_set_batch_plan(operands->context->handle, NULL);
        shoal_destroy_batch_plan(operands->plan);
        operands->plan = NULL;
    }
    while (operands->buffer_count > 0)
        free_buffer(operands->buffers[--operands->buffer_count]);
    while (operands->count > 0)
        free(operands->placements[--operands->count].each);
}

shoal_status restore_outputs(const struct operands *operands)
{
    for (const struct placement *each = operands->placements; each < operands->placements + operands->count;
         each++)
        if (each->pristine) TRY(copy_operand(each, each->device, each->pristine, operands->context->stream));
    /* The host may be the next to read them. */
    const bool is_on_host = is_in_host_memory(&operands->call, 0, pointer_mode(&operands->bench_case));
    return is_on_host ? backend_synchronize(operands->context->stream) : shoal_status_success;
}

shoal_status fetch_outputs(const struct operands *operands)
{
    for (const struct placement *each = operands->placements; each < operands->placements + operands->count;
         each++)
        if (each->result) TRY(copy_operand(each, each->result, each->device, operands->context->stream));
    return backend_synchronize(operands->context->stream);
}
