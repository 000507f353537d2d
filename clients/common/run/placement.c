#include "run/placement.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "call/check.h"
#include "reference/notation.h"

/* Beyond any memory, and far enough below 2^63 for offsets to be safe. */
static const double MAX_BYTES = 0x1p52;

static struct place place_problem(const struct call *problem, int operand)
{
    const struct shape shape = operand_shape(problem, operand);
    if (shape.structure == PER_PROBLEM) return (struct place){.rows = 1, .columns = 1, .ld = 1};
    if (is_empty(problem)) return (struct place){0};
    const int64_t ld =
        shape.structure == INVERTED_BLOCKS ? problem->block : problem->operands[operand].ld.value;
    return (struct place){.rows = shape.rows.value, .columns = stored_columns(&shape), .ld = ld};
}

static double span(struct place place)
{
    if (place.rows == 0 || place.columns == 0) return 0;
    return fabs((double)place.ld) * (double)(place.columns - 1) + (double)place.rows;
}

static shoal_status set_length(struct placement *placement, double elements)
{
    placement->bytes = elements * (double)type_size(placement->shape.type);
    if (placement->bytes <= MAX_BYTES) return shoal_status_success;
    return fail(shoal_status_memory_error, "too large: an operand would take %.3g bytes", placement->bytes);
}

static shoal_status place_fixed(const struct call *call, int operand, struct placement *placement)
{
    struct place *first = &placement->first;
    *first = place_problem(call, operand);
    if (placement->count > 1)
        placement->stride = operand_argument(call, operand, ARG_STRIDE)
                                ? call->operands[operand].stride
                                : (int64_t)fmin(span(*first), MAX_BYTES);
    const double reach = fabs((double)placement->stride) * ((double)placement->count - 1);
    TRY(set_length(placement, reach + span(*first)));
    if (placement->stride < 0) first->offset = (int64_t)reach;
    return shoal_status_success;
}

/* Back to back, with no padding: each problem has element alignment only, as in a solver. */
static shoal_status place_variable(const struct bench_case *bench_case, struct placement *placements)
{
    const struct call *call = &bench_case->call;
    for (int64_t index = 0; index < call->batch_count; index++) {
        const struct call problem = problem_call(bench_case, index);
        for (int i = 0; i < operand_count(call); i++) {
            struct place *place = &placements[i].each[index];
            *place = place_problem(&problem, i);
            place->offset = (int64_t)placements[i].bytes / (int64_t)type_size(placements[i].shape.type);
            TRY(set_length(&placements[i], (double)place->offset + span(*place)));
        }
    }
    return shoal_status_success;
}

shoal_status place_operands(const struct bench_case *bench_case, struct placement *placements)
{
    const struct call *call = &bench_case->call;
    for (int i = 0; i < operand_count(call); i++) {
        struct placement *placement = &placements[i];
        placement->shape = operand_shape(call, i);
        placement->count =
            is_empty(call) && (call->batch_count < 0 || result_operand(call) < 0) ? 0 : call->batch_count;
        if (call->layout != VBATCHED)
            TRY(place_fixed(call, i, placement));
        else if (!(placement->each = calloc(placement->count + 1, sizeof *placement->each)))
            return out_of_memory();
    }
    return call->layout == VBATCHED ? place_variable(bench_case, placements) : shoal_status_success;
}

static struct place place_of(const struct placement *placement, int64_t index)
{
    if (placement->each) return placement->each[index];
    struct place place = placement->first;
    place.offset += index * placement->stride;
    return place;
}

char *problem_address(const struct placement *placement, char *buffer, int64_t index)
{
    return buffer + place_of(placement, index).offset * type_size(placement->shape.type);
}

struct stored_matrix problem_matrix(const struct placement *placement, char *buffer, int64_t index)
{
    const struct place place = place_of(placement, index);
    struct stored_matrix matrix =
        general(&(struct call){.type = placement->shape.type}, place.rows, place.columns);
    matrix.origin = problem_address(placement, buffer, index);
    matrix.ld = place.rows > 0 && place.columns > 1 ? place.ld : 0;
    /* A vector with a negative increment starts at its far end. */
    if (matrix.ld < 0) matrix.origin = element_at(&matrix, 0, 1 - place.columns);
    return matrix;
}
