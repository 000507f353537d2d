#include "trial/layout.h"

#include <stdlib.h>

#include "base/error.h"

/* In elements. A multiple of VECTOR_UNIT is whole 16 bytes in every floating-point type. */
enum { VECTOR_UNIT = 8, MARGIN = 4 * VECTOR_UNIT };

enum { MAX_ISOLATED_PROBLEMS = 16 };

static int64_t round_up(int64_t value, int64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static bool is_far(const struct trial *trial, int operand)
{
    const struct description *description = describe(&trial->call);
    const bool same_memory =
        trial->in_place && description->reused >= 0 &&
        (operand == description->reused || operand == description->output) &&
        (trial->far_operand == description->reused || trial->far_operand == description->output);
    return trial->reach && (operand == trial->far_operand || same_memory);
}

static int64_t choose_ld(const struct trial *trial, const struct call *call, int operand)
{
    const struct shape shape = operand_shape(call, operand);
    if (shape.structure == INVERTED_BLOCKS) return call->block;
    if (shape.structure == VECTOR) return call->operands[operand].ld.value;
    /* Each operand has a padding of its own, so that one's leading dimension cannot pass for another's. */
    const int64_t ld = (shape.rows.value ? shape.rows.value : 1) + trial->padding * (operand + 1);
    return trial->aligned ? round_up(ld, VECTOR_UNIT) : ld;
}

/* From the operand's first element to just past its last. */
static int64_t span_of(const struct call *call, int operand, int64_t ld)
{
    const struct shape shape = operand_shape(call, operand);
    if (has_no_work(call) || shape.rows.value == 0 || shape.columns.value == 0) return 0;
    if (shape.structure == INVERTED_BLOCKS) return ld * round_up(shape.columns.value, ld);
    return (shape.columns.value - 1) * llabs(ld) + shape.rows.value;
}

static size_t element_size(const struct fixture *fixture, int operand)
{
    return type_size(operand_shape(&fixture->call, operand).type);
}

static int add_operand_region(struct fixture *fixture, int operand, int64_t elements, int64_t runs)
{
    const size_t size = element_size(fixture, operand);
    const int64_t pitch = runs > 1 ? round_up(fixture->trial.reach / (runs - 1) + 1, VECTOR_UNIT) : 0;
    const char *name = operand_argument(&fixture->call, operand, ARG_DATA)->name;
    return add_region(&fixture->buffers, name, elements * size, runs, pitch * size);
}

static void place_far_operand(struct fixture *fixture, int operand)
{
    const struct call call = call_of_problem(fixture, 0);
    const int64_t count = fixture->call.batch_count, ld = choose_ld(&fixture->trial, &call, operand);
    const bool by_stride = call.layout == STRIDED;
    const int64_t run = by_stride ? span_of(&call, operand, ld) : llabs(ld);
    const int64_t runs = by_stride ? count : operand_shape(&call, operand).columns.value;
    const int region = add_operand_region(fixture, operand, run, runs);
    for (int64_t problem = 0; problem < count; problem++)
        fixture->problems[problem].places[operand] = (struct place){region, problem * run, ld};
}

/* Puts some problems' operands in one region. */
static void place_side_by_side(struct fixture *fixture, int operand, int64_t first, int64_t count)
{
    const struct trial *trial = &fixture->trial;
    const int64_t margin = fixture->buffers.isolation == TOGETHER ? MARGIN : 0;
    int64_t end = margin;
    for (int64_t i = 0; i < count; i++) {
        const int64_t problem = trial->reversed ? first + count - 1 - i : first + i;
        const struct call call = call_of_problem(fixture, problem);
        const int64_t ld = choose_ld(trial, &call, operand);
        int64_t start = i > 0 ? end + trial->padding * (operand + 1) : end;
        if (is_indirect(&call, operand))
            start = round_up(start, VECTOR_UNIT) + (problem + 1) * trial->misalignment % VECTOR_UNIT;
        else
            start = (trial->aligned && !trial->misalignment ? round_up(start, VECTOR_UNIT) : start) +
                    trial->misalignment;
        fixture->problems[problem].places[operand] = (struct place){fixture->buffers.count, start, ld};
        end = start + span_of(&call, operand, ld);
    }
    add_operand_region(fixture, operand, end + margin, 1);
}

static void place_results(struct fixture *fixture, int operand)
{
    const int64_t count = fixture->call.batch_count;
    const int64_t margin = fixture->buffers.isolation == TOGETHER ? MARGIN : 0;
    const int region = add_operand_region(fixture, operand, count + 2 * margin, 1);
    for (int64_t problem = 0; problem < count; problem++)
        fixture->problems[problem].places[operand] = (struct place){region, margin + problem, 1};
}

static void place_operand(struct fixture *fixture, int operand)
{
    const struct trial *trial = &fixture->trial;
    const struct description *description = describe(&trial->call);
    const int64_t count = trial->call.batch_count;
    struct problem *problems = fixture->problems;
    if (trial->in_place && description->reused >= 0 && operand == description->output) {
        for (int64_t i = 0; i < count; i++)
            problems[i].places[operand] = problems[i].places[description->reused];
    } else if (operand == result_operand(&trial->call)) {
        place_results(fixture, operand);
    } else if (is_far(trial, operand)) {
        place_far_operand(fixture, operand);
    } else if (trial->shared_input && operand == 0) {
        place_side_by_side(fixture, operand, 0, 1);
        for (int64_t i = 1; i < count; i++)
            problems[i].places[operand] = problems[0].places[operand];
    } else if (trial->isolation != TOGETHER && is_indirect(&trial->call, operand) &&
               count <= MAX_ISOLATED_PROBLEMS) {
        for (int64_t i = 0; i < count; i++)
            place_side_by_side(fixture, operand, i, 1);
    } else {
        place_side_by_side(fixture, operand, 0, count);
    }
}

void *device_address(const struct fixture *fixture, int64_t problem, int operand)
{
    const struct place *place = &fixture->problems[problem].places[operand];
    const struct buffer_region *region = &fixture->buffers.regions[place->region];
    return (is_on_host(fixture, operand) ? fixture->host_copy + region->offset : region->device) +
           (region->runs > 1 ? problem * region->pitch : place->offset * element_size(fixture, operand));
}

int64_t device_ld(const struct fixture *fixture, int64_t problem, int operand)
{
    const struct place *place = &fixture->problems[problem].places[operand];
    const struct buffer_region *region = &fixture->buffers.regions[place->region];
    if (region->runs == 1 || fixture->call.layout == STRIDED) return place->ld;
    const int64_t pitch = (int64_t)(region->pitch / element_size(fixture, operand));
    return place->ld < 0 ? -pitch : pitch;
}

/* The bytes that the argument needs on the device, apart from the operands' elements. */
static size_t argument_bytes(const struct trial *trial, const struct argument *argument)
{
    const struct call *call = &trial->call;
    if (argument->kind == ARG_DATA && is_indirect(call, argument->operand))
        return call->batch_count * sizeof(void *);
    if (is_extent(argument) && call->layout == VBATCHED) return call->batch_count * sizeof(int32_t);
    if (argument->kind != ARG_SCALAR || trial->scalars == HOST_SCALARS) return 0;
    const int stride = is_beta(argument) ? BETA_STRIDE : ALPHA_STRIDE;
    const int64_t last = trial->scalars == SCALARS_PER_PROBLEM ? (call->batch_count - 1) * stride : 0;
    return (last + 1) * type_size(element_type(call, argument->element));
}

static void complete_call(struct fixture *fixture)
{
    struct call *call = &fixture->call;
    const struct description *description = describe(call);
    for (int i = 0; i < description->operand_count; i++) {
        char *first = device_address(fixture, 0, i);
        call->operands[i] = (struct operand){.data = first, .ld.value = device_ld(fixture, 0, i)};
        if (describe_operand(call, i)->structure == PARAMETERS ||
            describe_operand(call, i)->structure == PIVOTS || describe_operand(call, i)->storage == PACKED)
            call->operands[i].ld.value = 0;
        if (operand_argument(call, i, ARG_STRIDE) && call->batch_count > 1)
            call->operands[i].stride =
                ((char *)device_address(fixture, 1, i) - first) / (int)element_size(fixture, i);
    }
    for (int i = 0, scalars = 0; i < description->argument_count; i++) {
        const struct argument *argument = description->arguments[i];
        const int region = fixture->argument_regions[i];
        if (region >= 0 && argument->kind == ARG_DATA && is_on_host(fixture, argument->operand))
            set_pointer(call, argument, fixture->host_copy + fixture->buffers.regions[region].offset);
        else if (region >= 0)
            set_pointer(call, argument, fixture->buffers.regions[region].device);
        else if (argument->kind == ARG_SCALAR)
            set_pointer(call, argument, &fixture->host_scalars[scalars++]);
    }
    /* Two pointer arrays with the same entries are in place as well, and the host cannot tell. */
    if (fixture->trial.in_place && description->reused >= 0 && !fixture->trial.reversed)
        call->operands[description->output].data = call->operands[description->reused].data;
}

shoal_status lay_out(struct fixture *fixture)
{
    const struct trial *trial = &fixture->trial;
    const struct description *description = describe(&trial->call);
    fixture->buffers.isolation = trial->reach ? GUARD_AFTER : trial->isolation;
    for (int i = 0; i < description->operand_count; i++)
        place_operand(fixture, i);
    for (int i = 0; i < description->argument_count; i++) {
        const struct argument *argument = description->arguments[i];
        const size_t bytes = argument_bytes(trial, argument);
        fixture->argument_regions[i] =
            bytes ? add_region(&fixture->buffers, argument->name, bytes, 1, 0) : -1;
    }
    TRY(allocate_buffers(&fixture->buffers));
    if (is_on_host(fixture, description->operand_count - 1))
        fixture->host_copy = allocate(fixture->buffers.bytes, 1);
    complete_call(fixture);
    return shoal_status_success;
}
