/* SHOAL_CHECK_NUMERICS: looks for NaN, Inf and subnormal numbers in what a call reads and writes. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "kernels/abi/scan.h"
#include "layers/layers.h"
#include "layers/sizes.h"
#include "plan/size_check.h"
#include "plan/view.h"
#include "routines/routines.h"

enum { ELEMENTS_PER_BLOCK = 4096, PROBLEMS_PER_BLOCK = 16 };

struct inspection {
    struct queue *queue;
    unsigned mode; /* shoal_check_numerics_mode */
    const struct call *call;
    const struct call *on_host; /* the same, but with any arrays of sizes in host memory */
    int64_t *starts;            /* of a variable-size call: room for those of struct scan */
    enum { INPUTS, OUTPUT } stage;
};

/* A packed triangle is scanned as the square that it is part of. */
static struct shape scanned_shape(const struct call *call, int operand)
{
    struct shape shape = operand_shape(call, operand);
    if (shape.storage == PACKED) shape.rows = shape.columns = call->n;
    return shape;
}

static int64_t count_elements(const struct inspection *inspection, int operand)
{
    const struct call *call = inspection->on_host;
    const struct shape shape = scanned_shape(call, operand);
    if (!inspection->starts) return shape.rows.value * shape.columns.value * call->batch_count;
    int64_t elements = inspection->starts[0] = 0;
    for (int64_t i = 0; i < call->batch_count; i++)
        inspection->starts[i + 1] = elements +=
            is_empty_problem(call, i) ? 0 : entry_of(shape.rows, i) * entry_of(shape.columns, i);
    return elements;
}

static struct scan scan_of(const struct inspection *inspection, int operand)
{
    const struct call *call = inspection->call;
    const struct shape shape = scanned_shape(call, operand);
    const bool excuses = inspection->mode & shoal_check_numerics_mode_only_nan_inf;
    return (struct scan){
        .count = call->batch_count,
        .k = product_length(call),
        .alpha = call->alpha ? alpha_argument(inspection->queue, call) : constant(1),
        .beta = beta_argument(inspection->queue, call),
        .role = describe_operand(call, operand)->role,
        .is_after_the_call = inspection->stage == OUTPUT,
        .view = operand_view(call, operand),
        .rows = shape.rows,
        .columns = shape.columns,
        .storage = shape.storage,
        .band_rows = shape.structure == GENERAL ? call->m.value : call->n.value,
        .band_above = stored_diagonals(call, operand).above,
        .structure = shape.structure,
        .part = describe_operand(call, operand)->part,
        .upper = call->uplo == shoal_fill_upper,
        .unit = call->diag == shoal_diagonal_unit,
        .block = call->block,
        .elements = count_elements(inspection, operand),
        .bad_kinds = FOUND_NAN | FOUND_INF | (excuses ? 0 : FOUND_SUBNORMAL),
    };
}

static shoal_status queue_scan(const struct inspection *inspection, enum type type, struct scan *scan,
                               size_t starts_bytes, struct findings *findings)
{
    struct queue *queue = inspection->queue;
    const size_t bytes = sizeof *findings;
    if (inspection->starts) scan->starts = (int64_t *)(scan->findings + 1);
    TRY(backend_copy(scan->findings + 1, 0, inspection->starts, 0, starts_bytes, 1, queue->stream));
    TRY(backend_fill(scan->findings, 0, bytes, queue->stream));
    TRY(launch_utility(queue, "scan_operand", type,
                       scan->elements / ELEMENTS_PER_BLOCK + scan->count / PROBLEMS_PER_BLOCK + 1, scan));
    return backend_copy(findings, bytes, scan->findings, bytes, bytes, 1, queue->stream);
}

static shoal_status run_scan(const struct inspection *inspection, enum type type, struct scan *scan,
                             struct findings *findings)
{
    struct queue *queue = inspection->queue;
    const size_t starts_bytes = inspection->starts ? (size_t)(scan->count + 1) * sizeof(int64_t) : 0;
    TRY(acquire_scratch(&queue->scratch, queue->stream, sizeof *findings + starts_bytes,
                        (void **)&scan->findings));
    const shoal_status queued = queue_scan(inspection, type, scan, starts_bytes, findings);
    const shoal_status released = release_scratch(&queue->scratch, queue->stream),
                       finished = backend_synchronize(queue->stream);
    TRY(queued);
    TRY(released);
    return finished;
}

static void append_position(struct line *line, const struct inspection *inspection, int operand,
                            int64_t index)
{
    const struct shape shape = scanned_shape(inspection->on_host, operand);
    int64_t problem = 0;
    if (inspection->starts) {
        while (inspection->starts[problem + 1] <= index)
            problem++;
        index -= inspection->starts[problem];
    } else {
        problem = index / (shape.rows.value * shape.columns.value);
        index %= shape.rows.value * shape.columns.value;
    }
    const int64_t rows = entry_of(shape.rows, problem), column = index / rows;
    const int64_t shift =
        shape.storage == BAND ? column - stored_diagonals(inspection->call, operand).above : 0;
    append(line, "problem %" PRId64, problem);
    if (shape.structure == VECTOR)
        append(line, " element %" PRId64, index);
    else
        append(line, " row %" PRId64 " column %" PRId64, index % rows + shift, column);
}

/* rocBLAS's line, which ours continues. */
static void print_findings(const struct inspection *inspection, const char *operand, uint64_t kinds,
                           const struct line *position)
{
    struct line line;
    clear_line(&line);
    append(&line, "Function name:\t%s :- %s :\t has_NaN %d has_zero %d has_Inf %d has_denorm %d operand %s",
           function_name(inspection->call).text, inspection->stage == INPUTS ? "Input" : "Output",
           !!(kinds & FOUND_NAN), !!(kinds & FOUND_ZERO), !!(kinds & FOUND_INF), !!(kinds & FOUND_SUBNORMAL),
           operand);
    if (position->length) append(&line, " %s", position->text);
    write_line(open_log(NULL), &line);
}

static shoal_status inspect_operand(const struct inspection *inspection, int operand)
{
    struct scan scan = scan_of(inspection, operand);
    struct findings findings;
    if (scan.elements == 0) return shoal_status_success;
    TRY(run_scan(inspection, operand_shape(inspection->call, operand).type, &scan, &findings));
    if (!findings.kinds) return shoal_status_success;

    const bool bad = findings.kinds & scan.bad_kinds;
    struct line position;
    clear_line(&position);
    if (bad) append_position(&position, inspection, operand, (int64_t)~findings.first_bad);

    const unsigned mode = inspection->mode;
    const char *name = describe_operand(inspection->call, operand)->name;
    if ((mode & shoal_check_numerics_mode_info) || (bad && (mode & shoal_check_numerics_mode_warn)))
        print_findings(inspection, name, findings.kinds, &position);
    if (!bad || !(mode & shoal_check_numerics_mode_fail)) return shoal_status_success;
    return fail(shoal_status_check_numerics_fail, "%s: the %s %s has an abnormal value, first at %s",
                function_name(inspection->call).text, inspection->stage == INPUTS ? "input" : "output", name,
                position.text);
}

/* In the order of the signature. Results and parameters may be on the host, and are left out. */
static shoal_status inspect_operands(const struct inspection *inspection)
{
    const struct call *call = inspection->call;
    const int count = operand_count(call),
              first = has_quirk(call, OUTPUT_SCANNED_FIRST) ? describe(call)->output : 0;
    for (int i = 0; i < count; i++) {
        const int operand = (first + i) % count;
        const struct operand_description *description = describe_operand(call, operand);
        const struct access most = operand_access(call, operand, (struct scaling){.has_product = true});
        if (description->structure != PER_PROBLEM && description->structure != PARAMETERS &&
            description->element != INDEX_TYPE && (inspection->stage == INPUTS ? most.reads : most.writes))
            TRY(inspect_operand(inspection, operand));
    }
    return shoal_status_success;
}

static shoal_status run_between_inspections(struct inspection inspection)
{
    TRY(inspect_operands(&inspection));
    TRY(run_call(inspection.queue, inspection.call));
    inspection.stage = OUTPUT;
    return inspect_operands(&inspection);
}

static shoal_status run_variable_call(struct inspection inspection)
{
    /* A bad entry cancels the call, which then touches nothing, and a scan would run out of bounds. */
    if (!meets_rules(inspection.on_host)) return run_call(inspection.queue, inspection.call);
    inspection.starts = malloc((size_t)(inspection.call->batch_count + 1) * sizeof *inspection.starts);
    if (!inspection.starts)
        return fail(shoal_status_memory_error, "out of host memory for the numerics check");
    const shoal_status status = run_between_inspections(inspection);
    free(inspection.starts);
    return status;
}

shoal_status run_checking_numerics(const struct layers *layers, struct queue *queue, const struct call *call)
{
    const unsigned actions =
        shoal_check_numerics_mode_info | shoal_check_numerics_mode_warn | shoal_check_numerics_mode_fail;
    if (!(layers->numerics & actions) || call->type == TYPE_I || !may_wait(queue))
        return run_call(queue, call);
    struct inspection inspection = {queue, layers->numerics, call, call, NULL, INPUTS};
    if (call->layout != VBATCHED) return run_between_inspections(inspection);

    struct sizes sizes;
    TRY(fetch_sizes(&sizes, call, queue->stream));
    inspection.on_host = &sizes.call;
    const shoal_status status = run_variable_call(inspection);
    free_sizes(&sizes);
    return status;
}
