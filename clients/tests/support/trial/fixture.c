#include "trial/fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/backend.h"
#include "base/error.h"
#include "harness/harness.h"
#include "harness/streams.h"
#include "trial/layout.h"

struct call call_of_problem(const struct fixture *fixture, int64_t problem)
{
    const struct problem_size size = fixture->problems[problem].size;
    struct call call = fixture->trial.call;
    call.m.value = size.m;
    call.n.value = size.n;
    call.k.value = size.k;
    for (int operand = 0, vectors = 0; operand < operand_count(&call); operand++) {
        if (describe_operand(&call, operand)->structure != VECTOR) continue;
        const int increment = fixture->trial.increments[vectors++];
        call.operands[operand].ld.value =
            call.layout == VBATCHED && increment < 0 && problem % 2 ? -increment : increment;
    }
    return call;
}

bool has_no_work(const struct call *call)
{
    return reference_of(&(struct instance){.call = *call}).is_empty;
}

static number scalar_of(const struct fixture *fixture, enum type type, number shared, double factor)
{
    return rounded(type, fixture->trial.scalars == SCALARS_PER_PROBLEM ? shared * factor : shared);
}

number alpha_of(const struct fixture *fixture, int64_t problem)
{
    static const double factors[] = {1, 0, -0.5, 2, 1.5};
    return scalar_of(fixture, alpha_type(&fixture->call), fixture->trial.alpha,
                     factors[(problem + fixture->trial.seed) % 5]);
}

number beta_of(const struct fixture *fixture, int64_t problem)
{
    static const double factors[] = {1, -1, 0};
    return scalar_of(fixture, beta_type(&fixture->call), fixture->trial.beta,
                     factors[(problem + fixture->trial.seed) % 3]);
}

struct instance instance_of(const struct fixture *fixture, int64_t problem)
{
    return (struct instance){call_of_problem(fixture, problem), (double complex)alpha_of(fixture, problem),
                             (double complex)beta_of(fixture, problem), fixture->trial.in_place};
}

struct reference problem_reference(const struct fixture *fixture, int64_t problem)
{
    const struct instance instance = instance_of(fixture, problem);
    return reference_of(&instance);
}

struct stored_matrix stored_operand(const struct fixture *fixture, char *buffer, int64_t problem, int operand)
{
    const struct reference reference = problem_reference(fixture, problem);
    const struct place *place = &fixture->problems[problem].places[operand];
    struct stored_matrix stored = reference.operands[operand];
    if (reference.is_empty && operand != result_operand(&fixture->call)) stored.columns = 0;
    const int64_t start =
        place->offset + (place->ld < 0 && stored.columns ? (1 - stored.columns) * place->ld : 0);
    stored.origin = buffer + fixture->buffers.regions[place->region].offset + start * type_size(stored.type);
    stored.ld = place->ld;
    return stored;
}

void find_operands(const struct fixture *fixture, char *buffer, int64_t problem,
                   struct stored_matrix stored[MAX_OPERANDS])
{
    for (int operand = 0; operand < operand_count(&fixture->call); operand++)
        stored[operand] = stored_operand(fixture, buffer, problem, operand);
}

/* Signalling NaNs, which any arithmetic changes. Each has its own payload, so that a copy shows too. */
static void fill_with_canaries(const struct device_buffers *buffers, enum type type)
{
    enum { PAYLOADS = 1 << 20 };
    if (is_narrow(type)) { /* NaNs as half and as bfloat16, and in pairs as float */
        for (size_t i = 0; i < buffers->bytes / sizeof(uint16_t); i++)
            ((uint16_t *)buffers->before)[i] = 0x7f81 + i % 63;
    } else if (is_single(type)) {
        for (size_t i = 0; i < buffers->bytes / sizeof(uint32_t); i++)
            ((uint32_t *)buffers->before)[i] = 0x7fa00000 + i % PAYLOADS;
    } else {
        for (size_t i = 0; i < buffers->bytes / sizeof(uint64_t); i++)
            ((uint64_t *)buffers->before)[i] = 0x7ff4000000000000 + i % PAYLOADS;
    }
}

/* Triangles are diagonally dominant, which lets one bound serve for every method of solving. */
static void fill_operand(const struct stored_matrix *stored, bool is_dominant, bool unit,
                         struct random *random)
{
    const bool is_integer = stored->type == TYPE_I || stored->type == TYPE_INT32;
    const double scale = is_dominant ? 1.0 / (double)stored->rows : is_integer ? 127.9 : 1;
    FOR_EACH_ELEMENT (stored, i, j) {
        double complex value = random_real(random);
        if (is_complex(stored->type)) value += random_real(random) * I;
        value = is_dominant && i == j ? value + 2 * value / (cabs(value) + 0x1p-60) : value * scale;
        if (stored->has_real_diagonal && i == j) value = __builtin_complex(creal(value), (double)NAN);
        store_number(stored->type, element_at(stored, i, j), unit && i == j ? 1 : value);
    }
}

static void store_scalars(struct fixture *fixture, const struct argument *argument, char *array)
{
    const enum type type = element_type(&fixture->call, argument->element);
    const int64_t count = fixture->trial.scalars == SCALARS_PER_PROBLEM ? fixture->call.batch_count : 1;
    const size_t step = (is_beta(argument) ? BETA_STRIDE : ALPHA_STRIDE) * type_size(type);
    for (int64_t i = 0; i < count; i++)
        store_number(type, array + i * step, is_beta(argument) ? beta_of(fixture, i) : alpha_of(fixture, i));
}

/* An empty problem has null pointers, and leading dimensions and increments that no other could have. */
static void store_entries(struct fixture *fixture, const struct argument *argument, char *array)
{
    for (int64_t i = 0; i < fixture->call.batch_count; i++) {
        const struct call call = call_of_problem(fixture, i);
        const bool empty = has_no_work(&call);
        if (argument->kind == ARG_DATA)
            ((void **)array)[i] = empty ? NULL : device_address(fixture, i, argument->operand);
        else if (argument->kind == ARG_SIZE)
            ((int32_t *)array)[i] = (int32_t)get_integer(&call, argument);
        else
            ((int32_t *)array)[i] = (int32_t)(empty ? -(i % 2) : device_ld(fixture, i, argument->operand));
    }
}

void fill_fixture(struct fixture *fixture)
{
    const struct description *description = describe(&fixture->call);
    const struct device_buffers *buffers = &fixture->buffers;
    struct random random = {fixture->trial.seed};
    fill_with_canaries(buffers, fixture->call.type);
    for (int64_t problem = 0; problem < fixture->call.batch_count; problem++) {
        const struct reference reference = problem_reference(fixture, problem);
        for (int operand = 0; operand < description->operand_count && !reference.is_empty; operand++) {
            const struct stored_matrix stored = stored_operand(fixture, buffers->before, problem, operand);
            const bool unit = stored.is_triangle && fixture->call.diag == shoal_diagonal_unit;
            if (!refers_to(&reference, operand, false)) continue;
            fill_operand(&stored, stored.is_triangle && fixture->call.diag, unit, &random);
        }
        struct stored_matrix inputs[MAX_OPERANDS];
        find_operands(fixture, buffers->before, problem, inputs);
        if (reference.prepare_inputs && !reference.is_empty) reference.prepare_inputs(inputs);
    }
    for (int i = 0; i < description->argument_count; i++) {
        const struct argument *argument = description->arguments[i];
        const int region = fixture->argument_regions[i];
        char *array = region < 0 ? NULL : buffers->before + buffers->regions[region].offset;
        if (argument->kind == ARG_SCALAR)
            store_scalars(fixture, argument, array ? array : (char *)get_pointer(&fixture->call, argument));
        else if (array)
            store_entries(fixture, argument, array);
    }
}

struct fixture *create_fixture(const struct trial *trial)
{
    const struct call *call = &trial->call;
    struct fixture *fixture = allocate(1, sizeof *fixture);
    fixture->trial = *trial;
    fixture->call = *call;
    fixture->problems = allocate(call->batch_count, sizeof *fixture->problems);
    const struct problem_size common = {call->m.value, call->n.value, call->k.value};
    for (int64_t i = 0; i < call->batch_count; i++)
        fixture->problems[i].size = trial->size_count ? trial->sizes[i % trial->size_count] : common;
    if (lay_out(fixture) != shoal_status_success) {
        destroy_fixture(fixture);
        return NULL;
    }
    fill_fixture(fixture);
    return fixture;
}

void destroy_fixture(struct fixture *fixture)
{
    free_buffers(&fixture->buffers);
    free(fixture->problems);
    free(fixture->host_copy);
    free(fixture);
}

static void release_fixture(void *fixture)
{
    destroy_fixture(fixture);
}

struct fixture *new_fixture(const struct trial *trial)
{
    struct fixture *fixture = create_fixture(trial);
    if (!fixture) fail_msg("%s", shoal_last_error());
    defer(release_fixture, fixture);
    return fixture;
}

void set_input(struct fixture *fixture, int64_t problem, int operand, number diagonal, number elsewhere)
{
    const struct stored_matrix stored = stored_operand(fixture, fixture->buffers.before, problem, operand);
    FOR_EACH_ELEMENT (&stored, i, j)
        store_number(stored.type, element_at(&stored, i, j), i == j ? diagonal : elsewhere);
}

static void copy_inputs(struct fixture *fixture, int64_t to, int64_t from)
{
    for (int operand = fixture->trial.shared_input; operand < operand_count(&fixture->call); operand++) {
        const struct stored_matrix source = stored_operand(fixture, fixture->buffers.before, from, operand);
        const struct stored_matrix target = stored_operand(fixture, fixture->buffers.before, to, operand);
        FOR_EACH_ELEMENT (&source, i, j)
            memcpy(element_at(&target, i, j), element_at(&source, i, j), type_size(source.type));
    }
}

void repeat_problems(struct fixture *fixture, int period)
{
    for (int64_t i = period; i < fixture->call.batch_count; i++)
        copy_inputs(fixture, i, i % period);
}

shoal_status upload_fixture(const struct fixture *fixture, void *stream)
{
    return upload_buffers(&fixture->buffers, stream);
}

/* What the pointer mode puts on the host is then copied to where it would be on the device, and judged there.
 */
static shoal_status call_for_the_host(shoal_handle handle, const struct fixture *fixture)
{
    memcpy(fixture->host_copy, fixture->buffers.before, fixture->buffers.bytes);
    TRY(invoke(handle, &fixture->call));
    for (int operand = 0; operand < operand_count(&fixture->call); operand++) {
        if (!is_on_host(fixture, operand)) continue;
        for (int64_t problem = 0, last = -1; problem < fixture->call.batch_count; problem++) {
            const int index = fixture->problems[problem].places[operand].region;
            const struct buffer_region *region = &fixture->buffers.regions[index];
            if (index != last)
                TRY(backend_copy(region->device, 0, fixture->host_copy + region->offset, 0, region->run_bytes,
                                 1, stream_of(handle)));
            last = index;
        }
    }
    return shoal_status_success;
}

shoal_status call_fixture(shoal_handle handle, const struct fixture *fixture)
{
    const enum scalar_source source = fixture->trial.scalars;
    TRY(shoal_set_pointer_mode(handle,
                               source == HOST_SCALARS ? shoal_pointer_mode_host : shoal_pointer_mode_device));
    TRY(shoal_set_batch_alpha_stride(handle, source == SCALARS_PER_PROBLEM ? ALPHA_STRIDE : 0));
    TRY(shoal_set_batch_beta_stride(handle, source == SCALARS_PER_PROBLEM ? BETA_STRIDE : 0));
    return fixture->host_copy ? call_for_the_host(handle, fixture) : invoke(handle, &fixture->call);
}

shoal_status queue_fixture(shoal_handle handle, const struct fixture *fixture)
{
    TRY(upload_fixture(fixture, stream_of(handle)));
    return call_fixture(handle, fixture);
}

shoal_status run_fixture(shoal_handle handle, const struct fixture *fixture)
{
    TRY(queue_fixture(handle, fixture));
    return download_buffers(&fixture->buffers, stream_of(handle));
}
