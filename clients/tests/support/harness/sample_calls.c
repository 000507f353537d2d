#include "harness/sample_calls.h"

#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "backend/backend.h"
#include "harness/harness.h"
#include "reference/stored_matrix.h"

enum { ELEMENTS = SAMPLE_COUNT * SAMPLE_STRIDE, MOST_BYTES = ELEMENTS * sizeof(shoal_double_complex) };

const void *scalar_of(enum type type, double re, double im)
{
    void *scalar = new_memory(sizeof(shoal_double_complex));
    store_number(type, scalar, CMPLX(re, im));
    return scalar;
}

/* Without scalars or a triangle, equal operands could leave an output as it was. */
double sample_value(const struct call *call, int operand)
{
    return HAS_ARGUMENT(call, alpha) || HAS_ARGUMENT(call, diag) ? 1 : 2 + 3 * operand;
}

/* An index or a real result may be narrower than the call's type, or wider. */
static size_t bytes_of(const struct call *call)
{
    return ELEMENTS * (type_size(call->type) > sizeof(int64_t) ? type_size(call->type) : sizeof(int64_t));
}

/* A real operand of a complex call is filled in pairs. */
static enum type type_of_elements(const struct call *call, int operand)
{
    return describe_operand(call, operand)->element == WIDE_TYPE ? wide_type(call->type) : call->type;
}

static const char *elements_of(const struct call *call, int operand)
{
    static char bytes[MOST_BYTES];
    const bool are_rows =
        describe_operand(call, operand)->element == INDEX_TYPE && operand != result_operand(call);
    const enum type type = are_rows ? operand_shape(call, operand).type : type_of_elements(call, operand);
    for (size_t i = 0; i < bytes_of(call) / type_size(type); i++) {
        const bool stands_out =
            has_quirk(call, RANGE_OF_ROWS) && i % SAMPLE_LD == 0; /* so that a swap shows */
        store_number(type, bytes + i * type_size(type),
                     are_rows ? 1 : sample_value(call, operand) + stands_out + I);
    }
    return bytes;
}

const struct argument *argument_named(const struct call *call, const char *name)
{
    FOR_EACH_ARGUMENT (argument, call)
        if (strcmp(argument->name, name) == 0) return argument;
    return NULL;
}

void set_argument(struct call *call, const char *name, int64_t value)
{
    const struct argument *argument = argument_named(call, name);
    if (!argument) fail_msg("%s has no argument %s", function_name(call).text, name);
    const int32_t entries[SAMPLE_COUNT] = {(int32_t)value, (int32_t)value};
    if (is_extent(argument) && call->layout == VBATCHED)
        set_pointer(call, argument, on_device(entries, sizeof entries));
    else
        set_integer(call, argument, value);
}

static int64_t usual_value(const struct argument *argument)
{
    static const int64_t values[] = {[ARG_SIDE] = shoal_side_left,
                                     [ARG_FILL] = shoal_fill_lower,
                                     [ARG_OPERATION] = shoal_operation_none,
                                     [ARG_DIAGONAL] = shoal_diagonal_non_unit,
                                     [ARG_BLOCK] = 32,
                                     [ARG_LEADING] = SAMPLE_LD,
                                     [ARG_INCREMENT] = 1,
                                     [ARG_STRIDE] = SAMPLE_STRIDE,
                                     [ARG_BATCH_COUNT] = SAMPLE_COUNT};
    if (argument->kind != ARG_SIZE) return values[argument->kind];
    if (*argument->name == 'k') return argument->name[1] ? SAMPLE_DIAGONALS : SAMPLE_K;
    return *argument->name == 'm' ? SAMPLE_M : SAMPLE_N;
}

static void release_pinned(void *memory)
{
    backend_free_pinned(memory);
}

/* Either pointer mode can reach it. */
static void *pinned_copy(const void *host, size_t bytes)
{
    void *pinned = NULL;
    assert_success(backend_malloc_pinned(&pinned, bytes));
    defer(release_pinned, pinned);
    return memcpy(pinned, host, bytes);
}

static void add_operand(struct sample *sample, int operand)
{
    struct call *call = &sample->call;
    void *(*const copy)(const void *, size_t) =
        is_in_host_memory(call, operand, shoal_pointer_mode_host) ? pinned_copy : on_device;
    char *memory = sample->memory[operand] = copy(elements_of(call, operand), bytes_of(call));
    char *const array[SAMPLE_COUNT] = {memory,
                                       memory + SAMPLE_STRIDE * type_size(operand_shape(call, operand).type)};
    call->operands[operand].data = is_indirect(call, operand) ? copy(array, sizeof array) : memory;
}

static struct sample sample_of_entry_point(struct call call)
{
    struct sample sample = {.call = call};
    sample.call.batch_count = 1;
    FOR_EACH_ARGUMENT (argument, &sample.call) {
        if (argument->kind == ARG_DATA)
            add_operand(&sample, argument->operand);
        else if (argument->kind == ARG_SCALAR)
            set_pointer(&sample.call, argument,
                        scalar_of(element_type(&call, argument->element), *argument->name == 'a' ? 2 : 3, 0));
        else
            set_argument(&sample.call, argument->name, usual_value(argument));
    }
    return sample;
}

struct sample sample_of(enum routine routine, enum type type, enum layout layout)
{
    return sample_of_entry_point((struct call){.routine = routine, .type = type, .layout = layout});
}

void for_each_entry_point(void (*visit)(shoal_handle, struct sample), shoal_handle handle)
{
    int count = 0;
    for (int form = 0; form < ROUTINE_COUNT * TYPE_COUNT * LAYOUT_COUNT * 2; form++) {
        const struct call call = {.routine = form / (2 * LAYOUT_COUNT * TYPE_COUNT),
                                  .type = form / (2 * LAYOUT_COUNT) % TYPE_COUNT,
                                  .layout = form / 2 % LAYOUT_COUNT,
                                  .is_64 = form % 2};
        if (!call_exists(&call)) continue;
        const struct sample sample = sample_of_entry_point(call);
        shoal_pointer_mode mode = shoal_pointer_mode_device;
        if (call.layout != PLAIN && has_quirk(&call, BATCH_NEEDS_DEVICE_MODE) && is_handle(handle)) {
            mode = handle->queue.pointer_mode;
            handle->queue.pointer_mode = shoal_pointer_mode_device;
        }
        visit(handle, sample);
        if (mode == shoal_pointer_mode_host) handle->queue.pointer_mode = mode;
        count++;
    }
    assert_true(count >= ROUTINE_COUNT);
}

void set_element(const struct sample *sample, int operand, int64_t index, double re, double im)
{
    const enum type type = type_of_elements(&sample->call, operand);
    char *element = (char *)sample->memory[operand] + index * type_size(type);
    assert_success(shoal_set_vector(1, (shoal_int)type_size(type), scalar_of(type, re, im), 1, element, 1));
}

bool is_untouched(const struct sample *sample, int operand)
{
    static char now[MOST_BYTES];
    const size_t bytes = bytes_of(&sample->call);
    from_device(now, sample->memory[operand], bytes);
    return memcmp(now, elements_of(&sample->call, operand), bytes) == 0;
}
