#include "fortran/stage.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "reference.h"

enum { ALIGNMENT = 256, PANEL = 64 };

/* Each thread has its own, so that callers need not take turns. */
struct stage {
    shoal_handle handle;
    int device;
    void *stream, *memory;
    size_t bytes;
};

static _Thread_local struct stage stage;
static pthread_key_t thread_exit;

void stage_close(void)
{
    if (stage.handle) shoal_destroy_handle(stage.handle);
    shoal_destroy_stream(stage.stream);
    shoal_free(stage.memory);
    stage = (struct stage){0};
}

static void close_at_thread_exit(void *unused)
{
    (void)unused;
    stage_close();
}

static void watch_thread_exits(void)
{
    pthread_key_create(&thread_exit, close_at_thread_exit);
}

static shoal_status stage_open(size_t bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int device;
    TRY(shoal_get_device(&device));
    if (device != stage.device) stage_close(); /* or the buffer would grow on another device */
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
    if (is_in_host_memory(call, operand, shoal_pointer_mode_host)) return (struct access){0};
    return operand_access(call, operand, known_scaling(call, shoal_pointer_mode_host));
}

/* Elements in memory. A vector is one row, in the order of its addresses. */
struct block {
    char *data;
    int64_t rows, columns, ld, size;
};

static struct block block_of(const struct call *call, int operand)
{
    const struct shape shape = operand_shape(call, operand);
    const int64_t ld = llabs(call->operands[operand].ld.value); /* 0 where all is in one column */
    return (struct block){call->operands[operand].data, shape.rows.value, ld ? shape.columns.value : 1,
                          ld ? ld : shape.rows.value, (int64_t)type_size(shape.type)};
}

static struct block part_of(struct block block, int64_t row, int64_t rows, int64_t column, int64_t columns)
{
    char *corner = block.data + (row + column * block.ld) * block.size;
    return (struct block){corner, rows, columns, block.ld, block.size};
}

static shoal_status copy(struct block from, struct block to)
{
    return shoal_set_matrix_async_64(from.rows, from.columns, from.size, from.data, from.ld, to.data, to.ld,
                                     stage.stream);
}

/* Gives each operand a place on the device, with no padding. A vector keeps its direction. */
static shoal_status place(const struct call *listed, struct call *staged)
{
    size_t offsets[MAX_OPERANDS] = {0}, bytes = 0;
    for (int i = 0; i < operand_count(listed); i++) {
        const struct block block = block_of(listed, i);
        const int64_t ld = block.rows ? block.rows : 1, given = listed->operands[i].ld.value;
        staged->operands[i].ld.value = given < 0 ? -ld : given > 0 ? ld : 0;
        offsets[i] = bytes;
        size_t own;
        if (!access_to(listed, i).reads && !access_to(listed, i).writes) continue;
        if (__builtin_mul_overflow(ld * block.columns, block.size, &own) ||
            __builtin_add_overflow(bytes, own + (ALIGNMENT - own % ALIGNMENT), &bytes))
            return stage_open(SIZE_MAX); /* which says that it is too much */
    }
    TRY(stage_open(bytes));
    for (int i = 0; i < operand_count(listed); i++)
        if (!is_in_host_memory(listed, i, shoal_pointer_mode_host))
            staged->operands[i].data = (char *)stage.memory + offsets[i];
    return shoal_status_success;
}

static bool has_output_of_increment_0(const struct call *call)
{
    for (int i = 0; i < operand_count(call); i++)
        if (is_output(call, i) && describe_operand(call, i)->structure == VECTOR &&
            !call->operands[i].ld.value)
            return true;
    return false;
}

/* The reference's loop updates such an output n times in turn, where our threads would race. */
static shoal_status run_element_by_element(const struct call *staged)
{
    const int64_t n = staged->n.value;
    for (int64_t step = 0; step < n; step++) {
        struct call one = *staged;
        one.n.value = 1;
        for (int i = 0; i < operand_count(staged); i++) {
            const int64_t increment = staged->operands[i].ld.value;
            const int64_t index = increment > 0 ? step : increment < 0 ? n - 1 - step : 0;
            one.operands[i].data = part_of(block_of(staged, i), 0, 1, index, 1).data;
        }
        TRY(invoke(stage.handle, &one));
    }
    return shoal_status_success;
}

shoal_status stage_compute(const struct call *call, struct call *staged)
{
    const struct call listed = blas_signature(call);
    TRY(place(&listed, staged));
    const struct call on_device = blas_signature(staged);
    for (int i = 0; i < operand_count(&listed); i++)
        if (access_to(&listed, i).reads) TRY(copy(block_of(&listed, i), block_of(&on_device, i)));
    TRY(has_output_of_increment_0(&listed) ? run_element_by_element(staged) : blas_run(stage.handle, staged));
    return shoal_synchronize(stage.handle);
}

/* The part of an output that may be stored to. Another thread may be at work in the other triangle. */
static shoal_fill stored_part(const struct call *call, int operand)
{
    const struct operand_description *description = describe_operand(call, operand);
    const enum structure structure = description->structure;
    const bool is_half = structure == TRIANGLE || structure == SYMMETRIC || structure == HERMITIAN;
    return is_half && description->storage == DENSE ? call->uplo : shoal_fill_full;
}

static struct block column_of(struct block block, shoal_fill part, int64_t column)
{
    const int64_t first = part == shoal_fill_lower ? column : 0;
    return part_of(block, first, (part == shoal_fill_upper ? column + 1 : block.rows) - first, column, 1);
}

static shoal_status fetch_small_triangle(struct block from, struct block to, shoal_fill part)
{
    shoal_double_complex elements[PANEL * PANEL];
    const struct block square = {(char *)elements, from.rows, from.rows, from.rows, from.size};
    TRY(copy(from, square));
    TRY(shoal_synchronize(stage.handle));
    for (int64_t column = 0; column < square.columns; column++) {
        const struct block stored = column_of(square, part, column);
        memcpy(column_of(to, part, column).data, stored.data, stored.rows * stored.size);
    }
    return shoal_status_success;
}

/* A panel of columns is a rectangle, and a small triangle on the diagonal. */
static shoal_status fetch_triangle(struct block from, struct block to, shoal_fill part)
{
    for (int64_t first = 0; first < from.columns; first += PANEL) {
        const int64_t width = from.columns - first < PANEL ? from.columns - first : PANEL;
        const int64_t row = part == shoal_fill_lower ? first + width : 0;
        const int64_t rows = part == shoal_fill_lower ? from.rows - row : first;
        TRY(copy(part_of(from, row, rows, first, width), part_of(to, row, rows, first, width)));
        TRY(fetch_small_triangle(part_of(from, first, width, first, width),
                                 part_of(to, first, width, first, width), part));
    }
    return shoal_status_success;
}

shoal_status stage_fetch(const struct call *call, const struct call *staged)
{
    const struct call listed = blas_signature(call), on_device = blas_signature(staged);
    for (int i = 0; i < operand_count(&listed); i++) {
        if (!access_to(&listed, i).writes) continue;
        const struct block from = block_of(&on_device, i), to = block_of(&listed, i);
        const shoal_fill part = stored_part(&listed, i);
        TRY(part == shoal_fill_full ? copy(from, to) : fetch_triangle(from, to, part));
    }
    return shoal_synchronize(stage.handle);
}

/* Of what is not staged, only the first output is surely writable: a complex rotg's b may be a constant. */
void stage_spoil(const struct call *call)
{
    const struct call listed = blas_signature(call);
    for (int i = 0; i < operand_count(&listed); i++) {
        if (!access_to(&listed, i).writes && i != describe(&listed)->output) continue;
        const struct block output = block_of(&listed, i);
        for (int64_t column = 0; column < output.columns; column++) {
            const struct block stored = column_of(output, stored_part(&listed, i), column);
            memset(stored.data, 0xff, stored.rows * stored.size);
        }
    }
}
