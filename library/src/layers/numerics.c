/* SHOAL_CHECK_NUMERICS: looks for NaN, Inf and subnormal numbers in what a call reads and writes. */
#include <inttypes.h>

#include "api/check.h"
#include "api/description.h"
#include "api/handle.h"
#include "backend/backend.h"
#include "kernels/scan.h"
#include "layers/layers.h"
#include "layers/sizes.h"
#include "plan/plan.h"
#include "plan/view.h"

enum { SHARE_ELEMENTS = 4096, MOST_SHARES = 1024 };

struct inspection {
    shoal_handle handle;
    const struct call *call;
    const struct sizes *sizes; /* of a variable-size call */
    enum stage stage;
};

static struct shape shape_in(const struct inspection *inspection, int64_t problem, int operand)
{
    if (!inspection->sizes) return operand_shape(inspection->call, operand);
    const struct call one = problem_of(inspection->sizes, problem);
    return operand_shape(&one, operand);
}

static int64_t most_elements(const struct inspection *inspection, int operand)
{
    int64_t most = 1;
    for (int64_t problem = 0; problem < (inspection->sizes ? inspection->call->batch_count : 1); problem++) {
        const struct shape shape = shape_in(inspection, problem, operand);
        if (shape.rows.value * shape.columns.value > most) most = shape.rows.value * shape.columns.value;
    }
    return most;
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
        .most_elements = most_elements(inspection, operand),
        .bad_kinds = FOUND_NAN | FOUND_INF | (excuses ? 0 : FOUND_SUBNORMAL),
    };
}

static shoal_status queue_scan(shoal_handle handle, enum type type, struct scan *scan,
                               struct findings *findings)
{
    const int64_t wanted = scan->most_elements / SHARE_ELEMENTS + 1;
    scan->shares = wanted < MOST_SHARES ? wanted : MOST_SHARES;
    const size_t bytes = sizeof *findings;
    TRY(backend_fill(scan->findings, 0, bytes, handle->stream));
    TRY(launch_utility(handle, "scan_operand", type, scan->count * scan->shares, scan));
    return backend_copy(findings, bytes, scan->findings, bytes, bytes, 1, handle->stream);
}

static shoal_status run_scan(shoal_handle handle, enum type type, struct scan *scan,
                             struct findings *findings)
{
    void *scratch;
    TRY(acquire_scratch(handle, sizeof *findings, &scratch));
    scan->findings = scratch;
    const shoal_status queued = queue_scan(handle, type, scan, findings);
    const shoal_status released = release_scratch(handle), finished = backend_synchronize(handle->stream);
    TRY(queued);
    TRY(released);
    return finished;
}

static void append_position(struct line *line, const struct inspection *inspection, int operand,
                            int64_t problem, int64_t index)
{
    const struct shape shape = shape_in(inspection, problem, operand);
    append(line, "problem %" PRId64, problem);
    if (shape.form == VECTOR)
        append(line, " element %" PRId64, index);
    else
        append(line, " row %" PRId64 " column %" PRId64, index % shape.rows.value, index / shape.rows.value);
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
    TRY(run_scan(inspection->handle, inspection->call->type, &scan, &findings));
    if (!findings.kinds) return shoal_status_success;

    const bool bad = findings.kinds & scan.bad_kinds;
    const int64_t first = (int64_t)~findings.first_bad;
    struct line position;
    clear_line(&position);
    if (bad)
        append_position(&position, inspection, operand, first / scan.most_elements,
                        first % scan.most_elements);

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

/* A bad entry cancels the call, which then touches nothing, and a scan would run out of bounds. */
static bool is_cancelled(const struct sizes *sizes)
{
    for (int64_t problem = 0; problem < sizes->call.batch_count; problem++) {
        const struct call one = problem_of(sizes, problem);
        const bool negative = one.m.value < 0 || one.n.value < 0 || one.k.value < 0;
        if (negative || (!is_empty(&one) && check_arguments(&one) != shoal_status_success)) return true;
    }
    return false;
}

shoal_status check_numerics(shoal_handle handle, const struct call *call, enum stage stage)
{
    const unsigned actions =
        shoal_check_numerics_mode_info | shoal_check_numerics_mode_warn | shoal_check_numerics_mode_fail;
    if (!(handle->layers->numerics & actions) || !may_wait(handle)) return shoal_status_success;
    struct inspection inspection = {handle, call, NULL, stage};
    if (call->layout != VBATCHED) return inspect_operands(&inspection);

    struct sizes sizes;
    TRY(fetch_sizes(&sizes, call, handle->stream));
    inspection.sizes = &sizes;
    const shoal_status status = is_cancelled(&sizes) ? shoal_status_success : inspect_operands(&inspection);
    free_sizes(&sizes);
    return status;
}
