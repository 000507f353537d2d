/* SHOAL_CHECK_NUMERICS: looks for NaN, Inf and subnormal numbers in what a call reads and writes. */
#include <inttypes.h>
#include <stdlib.h>

#include "api/description.h"
#include "api/handle.h"
#include "backend/backend.h"
#include "kernels/scan.h"
#include "layers/layers.h"
#include "layers/sizes.h"
#include "plan/plan.h"
#include "plan/size_check.h"
#include "plan/view.h"

enum { ELEMENTS_PER_BLOCK = 4096 };

struct inspection {
    shoal_handle handle;
    const struct call *call;
    const struct call *on_host; /* the same, but with any arrays of sizes in host memory */
    int64_t *starts;            /* of a variable-size call: room for those of struct scan */
    enum { INPUTS, OUTPUT } stage;
};

static int64_t count_elements(const struct inspection *inspection, int operand)
{
    const struct call *call = inspection->on_host;
    const struct shape shape = operand_shape(call, operand);
    if (!inspection->starts) return shape.rows.value * shape.columns.value * call->batch_count;
    int64_t elements = inspection->starts[0] = 0;
    for (int64_t i = 0; i < call->batch_count; i++)
        inspection->starts[i + 1] = elements += entry_of(shape.rows, i) * entry_of(shape.columns, i);
    return elements;
}

static enum scope scope_of(const struct call *call, struct shape shape)
{
    if (shape.form == INVERTED_BLOCKS) return STACKED_BLOCKS;
    if (shape.form != TRIANGLE) return WHOLE_MATRIX;
    if (call->routine == TRTRI_DIAG) return DIAGONAL_BLOCKS;
    return call->routine == TRSM_INV ? OFF_DIAGONAL_BLOCKS : WHOLE_TRIANGLE;
}

static struct scan scan_of(const struct inspection *inspection, int operand)
{
    const struct call *call = inspection->call;
    const shoal_handle handle = inspection->handle;
    const struct shape shape = operand_shape(call, operand);
    const bool adds = shape.written && (call->beta || is_rank_one_update(call));
    const bool excuses = handle->layers->numerics & shoal_check_numerics_mode_only_nan_inf;
    return (struct scan){
        .count = call->batch_count,
        .m = takes_m(call) ? call->m : fixed(1),
        .n = call->n,
        .k = call->routine == GEMM ? call->k : fixed(1),
        .alpha = call->alpha ? scalar_argument(handle, call, call->alpha, handle->alpha_stride) : constant(1),
        .beta = is_rank_one_update(call) ? constant(1)
                                         : scalar_argument(handle, call, call->beta, handle->beta_stride),
        .role = inspection->stage == OUTPUT ? RESULT : (adds ? ADDEND : FACTOR),
        .view = operand_view(call, operand),
        .rows = shape.rows,
        .columns = shape.columns,
        .scope = scope_of(call, shape),
        .upper = call->uplo == shoal_fill_upper,
        .unit = call->diag == shoal_diagonal_unit,
        .block = call->block,
        .elements = count_elements(inspection, operand),
        .bad_kinds = FOUND_NAN | FOUND_INF | (excuses ? 0 : FOUND_SUBNORMAL),
    };
}

static shoal_status queue_scan(const struct inspection *inspection, struct scan *scan, size_t starts_bytes,
                               struct findings *findings)
{
    const shoal_handle handle = inspection->handle;
    const size_t bytes = sizeof *findings;
    if (inspection->starts) scan->starts = (int64_t *)(scan->findings + 1);
    TRY(backend_copy(scan->findings + 1, 0, inspection->starts, 0, starts_bytes, 1, handle->stream));
    TRY(backend_fill(scan->findings, 0, bytes, handle->stream));
    TRY(launch_utility(handle, "scan_operand", inspection->call->type,
                       scan->elements / ELEMENTS_PER_BLOCK + 1, scan));
    return backend_copy(findings, bytes, scan->findings, bytes, bytes, 1, handle->stream);
}

static shoal_status run_scan(const struct inspection *inspection, struct scan *scan,
                             struct findings *findings)
{
    const shoal_handle handle = inspection->handle;
    const size_t starts_bytes = inspection->starts ? (size_t)(scan->count + 1) * sizeof(int64_t) : 0;
    TRY(acquire_scratch(handle, sizeof *findings + starts_bytes, (void **)&scan->findings));
    const shoal_status queued = queue_scan(inspection, scan, starts_bytes, findings);
    const shoal_status released = release_scratch(handle), finished = backend_synchronize(handle->stream);
    TRY(queued);
    TRY(released);
    return finished;
}

static void append_position(struct line *line, const struct inspection *inspection, int operand,
                            int64_t index)
{
    const struct shape shape = operand_shape(inspection->on_host, operand);
    int64_t problem = 0;
    if (inspection->starts) {
        while (inspection->starts[problem + 1] <= index)
            problem++;
        index -= inspection->starts[problem];
    } else {
        problem = index / (shape.rows.value * shape.columns.value);
        index %= shape.rows.value * shape.columns.value;
    }
    const int64_t rows = entry_of(shape.rows, problem);
    append(line, "problem %" PRId64, problem);
    if (shape.form == VECTOR)
        append(line, " element %" PRId64, index);
    else
        append(line, " row %" PRId64 " column %" PRId64, index % rows, index / rows);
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
    TRY(run_scan(inspection, &scan, &findings));
    if (!findings.kinds) return shoal_status_success;

    const bool bad = findings.kinds & scan.bad_kinds;
    struct line position;
    clear_line(&position);
    if (bad) append_position(&position, inspection, operand, (int64_t)~findings.first_bad);

    const unsigned mode = inspection->handle->layers->numerics;
    const char *name = operand_argument(inspection->call, operand, ARG_DATA)->name;
    if ((mode & shoal_check_numerics_mode_info) || (bad && (mode & shoal_check_numerics_mode_warn)))
        print_findings(inspection, name, findings.kinds, &position);
    if (!bad || !(mode & shoal_check_numerics_mode_fail)) return shoal_status_success;
    return fail(shoal_status_check_numerics_fail, "%s: the %s %s has an abnormal value, first at %s",
                function_name(inspection->call).text, inspection->stage == INPUTS ? "input" : "output", name,
                position.text);
}

/* In the order of the signature, except that ger's A comes first, as in rocBLAS. */
static shoal_status inspect_operands(const struct inspection *inspection)
{
    const struct call *call = inspection->call;
    const int count = operand_count(call), first = is_rank_one_update(call) ? describe(call)->output : 0;
    for (int i = 0; i < count; i++) {
        const int operand = (first + i) % count;
        const struct shape shape = operand_shape(call, operand);
        if (inspection->stage == INPUTS ? shape.read : shape.written)
            TRY(inspect_operand(inspection, operand));
    }
    return shoal_status_success;
}

static shoal_status run_between_inspections(struct inspection inspection)
{
    TRY(inspect_operands(&inspection));
    TRY(run_call(inspection.handle, inspection.call));
    inspection.stage = OUTPUT;
    return inspect_operands(&inspection);
}

static shoal_status run_variable_call(shoal_handle handle, const struct call *call,
                                      const struct call *on_host)
{
    /* A bad entry cancels the call, which then touches nothing, and a scan would run out of bounds. */
    if (!meets_rules(on_host)) return run_call(handle, call);
    int64_t *starts = malloc((size_t)(call->batch_count + 1) * sizeof *starts);
    if (!starts) return fail(shoal_status_memory_error, "out of host memory for the numerics check");
    const shoal_status status =
        run_between_inspections((struct inspection){handle, call, on_host, starts, INPUTS});
    free(starts);
    return status;
}

shoal_status run_checking_numerics(shoal_handle handle, const struct call *call)
{
    const unsigned actions =
        shoal_check_numerics_mode_info | shoal_check_numerics_mode_warn | shoal_check_numerics_mode_fail;
    if (!(handle->layers->numerics & actions) || !may_wait(handle)) return run_call(handle, call);
    if (call->layout != VBATCHED)
        return run_between_inspections((struct inspection){handle, call, call, NULL, INPUTS});

    struct sizes sizes;
    TRY(fetch_sizes(&sizes, call, handle->stream));
    const shoal_status status = run_variable_call(handle, call, &sizes.call);
    free_sizes(&sizes);
    return status;
}
