#include "run/vendor.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "run/vendor_routines.h"

/* Above this order, a batch of one is far slower than the plain call, and trying it would take seconds. */
enum { LARGEST_BATCH_OF_ONE = 256 };

enum { FACTORS = MAX_OPERANDS }; /* the last of the arrays */

const char *way_name(enum vendor_way way)
{
    static const char *const names[WAY_COUNT] = {"plain", "strided", "batched", "grouped", "by size", "loop"};
    return names[way];
}

static bool is_nvidia_lapack(const struct vendor_calls *calls)
{
    return calls->vendor->kind->is_cublas && describe(&calls->operands->call)->rules == LAPACK;
}

static bool has_same_sizes(const struct listed_problem *a, const struct listed_problem *b)
{
    return memcmp(a->sizes, b->sizes, sizeof a->sizes) == 0;
}

static int by_sizes(const void *left, const void *right)
{
    const struct listed_problem *a = left, *b = right;
    const int order = memcmp(a->sizes, b->sizes, sizeof a->sizes);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* How many problems, from that one on, have its sizes. */
static int64_t run_length(const struct vendor_calls *calls, int64_t first)
{
    int64_t end = first + 1;
    while (end < calls->problem_count && has_same_sizes(&calls->problems[first], &calls->problems[end]))
        end++;
    return end - first;
}

static shoal_status list_problems(struct vendor_calls *calls)
{
    const struct bench_case *bench_case = &calls->operands->bench_case;
    const int64_t count = is_empty(&bench_case->call) ? 0 : bench_case->call.batch_count;
    if (!(calls->problems = calloc(count + 1, sizeof *calls->problems))) return out_of_memory();
    for (int64_t index = 0; index < count; index++) {
        const struct call problem = problem_call(bench_case, index);
        if (is_empty(&problem)) continue;
        struct listed_problem *listed = &calls->problems[calls->problem_count++];
        int32_t *size = listed->sizes;
        listed->index = index;
        FOR_EACH_ARGUMENT (argument, &problem)
            if (is_extent(argument)) *size++ = (int32_t)get_integer(&problem, argument);
    }
    qsort(calls->problems, calls->problem_count, sizeof *calls->problems, by_sizes);
    for (int64_t first = 0; first < calls->problem_count; first += run_length(calls, first))
        calls->size_count++;
    return shoal_status_success;
}

/* The vendors take pivots and results as one array for a batch. */
static bool is_packed(const struct placement *placement)
{
    return placement->shape.structure == PIVOTS || placement->shape.structure == PER_PROBLEM;
}

static size_t packed_bytes(const struct placement *placement, int64_t index)
{
    return problem_matrix(placement, placement->host, index).rows * type_size(placement->shape.type);
}

static size_t array_bytes(const struct vendor_calls *calls, const struct placement *placement)
{
    size_t bytes = 0;
    for (int64_t i = 0; i < calls->problem_count; i++)
        bytes += is_packed(placement) ? packed_bytes(placement, calls->problems[i].index) : sizeof(void *);
    return bytes;
}

/* Pointers are into `storage`. Packed outputs start as 0, which stays where the vendor's way has no info. */
static shoal_status make_array(struct vendor_calls *calls, int operand, char *storage, char **array)
{
    const struct operands *operands = calls->operands;
    const struct placement *placement = &operands->placements[operand];
    const bool is_on_host = is_in_host_memory(&operands->call, operand, pointer_mode(&operands->bench_case));
    const size_t bytes = array_bytes(calls, placement);
    TRY(add_buffer(calls, is_on_host ? PINNED : ON_THE_DEVICE, bytes, array));
    char *host = calloc(bytes + 1, 1), *next = host;
    if (!host) return out_of_memory();
    for (int64_t i = 0; i < calls->problem_count; i++) {
        const int64_t index = calls->problems[i].index;
        if (!is_packed(placement))
            ((void **)host)[i] = problem_address(placement, storage, index);
        else if (!is_output(&operands->call, operand))
            next = mempcpy(next, problem_address(placement, placement->host, index),
                           packed_bytes(placement, index));
    }
    const shoal_status status = copy_now(calls, *array, host, bytes);
    free(host);
    return status;
}

static shoal_status make_arrays(struct vendor_calls *calls, bool needs_pointers)
{
    const struct operands *operands = calls->operands;
    const struct description *description = describe(&operands->call);
    for (int i = 0; i < operands->count; i++) {
        if (operands->bench_case.in_place && i == description->output)
            calls->arrays[i] = calls->arrays[description->reused];
        else if (needs_pointers || is_packed(&operands->placements[i]))
            TRY(make_array(calls, i, operands->placements[i].device, &calls->arrays[i]));
    }
    char *pristine = operands->placements[0].pristine;
    if (needs_pointers && pristine && is_nvidia_lapack(calls))
        TRY(make_array(calls, 0, pristine, &calls->arrays[FACTORS]));
    return shoal_status_success;
}

static shoal_status add_call(struct vendor_calls *calls, const struct call *call, void *factors)
{
    return is_nvidia_lapack(calls) ? add_nvidia_lapack(calls, call, factors) : add_routine(calls, *call);
}

static const void *scalar_of_problem(const void *first, enum type type, int64_t stride, int64_t index)
{
    return first ? (const char *)first + index * stride * (int64_t)type_size(type) : NULL;
}

/* `offsets` are those of the packed arrays, and move past the part. */
static shoal_status add_part(struct vendor_calls *calls, enum layout layout, int64_t first, int64_t count,
                             size_t offsets[MAX_OPERANDS])
{
    const struct operands *operands = calls->operands;
    const struct bench_case *bench_case = &operands->bench_case;
    const int64_t index = calls->problems[first].index;
    struct call call = problem_call(bench_case, index);
    call.layout = layout;
    call.batch_count = count;
    call.alpha = scalar_of_problem(operands->call.alpha, alpha_type(&call), bench_case->alpha_stride, index);
    call.beta = scalar_of_problem(operands->call.beta, beta_type(&call), bench_case->beta_stride, index);
    for (int i = 0; i < operands->count; i++) {
        const struct placement *placement = &operands->placements[i];
        if (is_packed(placement)) {
            call.operands[i].data = calls->arrays[i] + offsets[i];
            call.operands[i].stride = operand_shape(&call, i).rows.value;
            offsets[i] += count * packed_bytes(placement, index);
        } else {
            call.operands[i].data = is_indirect(&call, i)
                                        ? calls->arrays[i] + first * sizeof(void *)
                                        : problem_address(placement, placement->device, index);
        }
    }
    const struct placement *a = &operands->placements[0];
    if (calls->arrays[FACTORS])
        return add_call(calls, &call, calls->arrays[FACTORS] + first * sizeof(void *));
    return add_call(calls, &call, a->pristine ? problem_address(a, a->pristine, index) : NULL);
}

/* A plain call for each problem, or a batched one for each size. */
static shoal_status add_parts(struct vendor_calls *calls, enum layout layout)
{
    size_t offsets[MAX_OPERANDS] = {0};
    TRY(make_arrays(calls, layout == BATCHED));
    for (int64_t first = 0, count; first < calls->problem_count; first += count) {
        count = layout == BATCHED ? run_length(calls, first) : 1;
        TRY(add_part(calls, layout, first, count, offsets));
    }
    return shoal_status_success;
}

/* A host array with the argument's value in each group. That of the batch count gives the groups' sizes. */
static shoal_status make_group_array(struct vendor_calls *calls, const struct argument *argument,
                                     char **array)
{
    const struct call *call = &calls->operands->call;
    const size_t size = argument->kind == ARG_SCALAR ? type_size(call->type) : sizeof(int);
    TRY(add_buffer(calls, ON_THE_HOST, calls->size_count * size, array));
    for (int64_t first = 0, group = 0; first < calls->problem_count; group++) {
        struct call part = problem_call(&calls->operands->bench_case, calls->problems[first].index);
        part.batch_count = run_length(calls, first);
        first += part.batch_count;
        if (argument->kind == ARG_SCALAR)
            memcpy(*array + group * size, get_pointer(call, argument), size);
        else
            ((int *)*array)[group] = (int)vendor_integer(calls->vendor, &part, argument);
    }
    return shoal_status_success;
}

/* cuBLAS's variable-size gemm, with a group for each size. */
static shoal_status add_grouped_call(struct vendor_calls *calls)
{
    const struct call *call = &calls->operands->call;
    word arguments[VENDOR_WORDS] = {0}, *next = arguments;
    TRY(make_arrays(calls, true));
    FOR_EACH_ARGUMENT (argument, call) {
        char *array = argument->kind == ARG_DATA ? calls->arrays[argument->operand] : NULL;
        if (!array) TRY(make_group_array(calls, argument, &array));
        if (argument->kind == ARG_BATCH_COUNT) *next++ = calls->size_count;
        *next++ = (word)array;
    }
    return add_step(
        calls, find_function(&calls->vendor->blas, "%cgemmGroupedBatched", toupper(type_letter(call->type))),
        arguments);
}

static bool suits_case(const struct vendor_calls *calls)
{
    const struct bench_case *bench_case = &calls->operands->bench_case;
    const struct call *call = &bench_case->call;
    const bool is_one = call->batch_count == 1;
    if (calls->by_solves && !is_nvidia_lapack(calls)) return false;
    if (calls->way == PLAIN_CALL || calls->way == LOOP) return is_one == (calls->way == PLAIN_CALL);
    if (bench_case->alpha_stride || bench_case->beta_stride) return false;
    if (calls->way == STRIDED_CALL) return call->layout == STRIDED;
    if (calls->way == BATCHED_CALL && call->layout == PLAIN)
        return is_nvidia_lapack(calls) && call->n.value <= LARGEST_BATCH_OF_ONE;
    if (calls->way == BATCHED_CALL || call->layout != VBATCHED)
        return calls->way == BATCHED_CALL && call->layout != VBATCHED;
    return calls->way == CALL_FOR_EACH_SIZE ||
           (call->routine == GEMM && calls->vendor->kind->is_cublas && !bench_case->device_scalars);
}

static int64_t part_count(const struct vendor_calls *calls)
{
    return calls->way == LOOP                 ? calls->problem_count
           : calls->way == CALL_FOR_EACH_SIZE ? calls->size_count
                                              : 1;
}

bool is_loop(const struct vendor_calls *calls)
{
    return part_count(calls) > 1 && 2 * part_count(calls) > calls->problem_count;
}

static shoal_status add_steps(struct vendor_calls *calls)
{
    if (calls->way == STRIDED_CALL) return add_call(calls, &calls->operands->call, NULL);
    if (calls->way == GROUPED_CALL) return add_grouped_call(calls);
    return add_parts(calls, calls->way == PLAIN_CALL || calls->way == LOOP ? PLAIN : BATCHED);
}

static void advance(struct vendor_calls *calls)
{
    calls->way += calls->by_solves;
    calls->by_solves = !calls->by_solves;
}

/* From the current one on. With none, the last error is that of the last that suited the case. */
static shoal_status find_way(struct vendor_calls *calls, int64_t most_parts)
{
    for (; calls->way < WAY_COUNT; advance(calls)) {
        if (!suits_case(calls) || part_count(calls) > most_parts) continue;
        clear_steps(calls);
        if (add_steps(calls) == shoal_status_success) return shoal_status_success;
    }
    return shoal_status_not_implemented;
}

shoal_status prepare_vendor_calls(struct vendor_calls *calls, struct vendor *vendor,
                                  const struct operands *operands)
{
    *calls = (struct vendor_calls){.vendor = vendor, .operands = operands};
    TRY(list_problems(calls));
    if (calls->problem_count == 0) return fail(shoal_status_not_implemented, "the call is empty");
    if (describe(&operands->call)->rules == LAPACK) TRY(open_solver(vendor));
    TRY(set_vendor_pointer_mode(vendor, operands->bench_case.device_scalars && !is_nvidia_lapack(calls)));
    return find_way(calls, INT64_MAX);
}

shoal_status next_vendor_way(struct vendor_calls *calls, int64_t most_parts)
{
    advance(calls);
    return find_way(calls, most_parts);
}

void release_vendor_calls(struct vendor_calls *calls)
{
    clear_steps(calls);
    free(calls->problems);
}

static shoal_status queue_vendor_steps(const struct operands *operands, void *calls)
{
    (void)operands;
    return queue_steps(calls);
}

struct work vendor_steps(struct vendor_calls *calls)
{
    return (struct work){queue_vendor_steps, calls};
}

static shoal_status unpack(struct vendor_calls *calls, int operand)
{
    const struct placement *placement = &calls->operands->placements[operand];
    const size_t bytes = array_bytes(calls, placement);
    char *next;
    TRY(add_buffer(calls, ON_THE_HOST, bytes, &next));
    TRY(copy_now(calls, next, calls->arrays[operand], bytes));
    memset(placement->result, 0, (size_t)placement->bytes); /* as for an empty problem */
    for (int64_t i = 0; i < calls->problem_count; i++) {
        const int64_t index = calls->problems[i].index;
        memcpy(problem_address(placement, placement->result, index), next, packed_bytes(placement, index));
        next += packed_bytes(placement, index);
    }
    return copy_now(calls, placement->device, placement->result, (size_t)placement->bytes);
}

static shoal_status queue_vendor_work(const struct operands *operands, void *argument)
{
    struct vendor_calls *calls = argument;
    TRY(queue_steps(calls));
    for (int i = 0; i < operands->count; i++)
        if (calls->arrays[i] && is_packed(&operands->placements[i]) && is_output(&operands->call, i))
            TRY(unpack(calls, i));
    return shoal_status_success;
}

struct work vendor_work(struct vendor_calls *calls)
{
    return (struct work){queue_vendor_work, calls};
}
