#include <inttypes.h>

#include "call/description.h"
#include "plan/compact.h"
#include "plan/plan.h"

static void print_pieces(const struct job *job, FILE *out)
{
    fprintf(out, ", pieces %" PRId64, job->schedule.tile_count);
    if (job->slices > 1) fprintf(out, ", slices %" PRId64, job->slices);
    fprintf(out, ", m %" PRId64 ", n %" PRId64 ", k %" PRId64, largest_slice(job->m, job->cut_m),
            largest_slice(job->n, job->cut_n), largest_slice(job->k, job->cut_k));
}

static void print_launch(const struct launch *launch, FILE *out)
{
    const struct kernel *kernel = launch->kernel->kernel;
    fprintf(out, "  %s: grid %d x %d threads, shared bytes %d%s\n", kernel->name, launch->blocks,
            kernel->threads, kernel->shared_bytes, launch->order == BESIDE ? ", beside the last" : "");
    const struct row *row = launch->row;
    if (!row) return;

    fprintf(out, "    tile %d x %d", kernel->tile_m, kernel->tile_n);
    if (!row->variable) print_pieces(&launch->arguments.job, out);
    struct compact_job compact;
    if (make_compact(kernel, &launch->arguments.job, launch->blocks, &compact)) fputs(", compact", out);
    if (row->source)
        fprintf(out, "\n    table %s, line %d: ", row->source, row->line);
    else
        fputs("\n    forced: ", out);
    print_row(row, out);
    fputc('\n', out);
}

void print_plan(const struct plan *plan, FILE *out)
{
    fprintf(out, "%s on %s: launches %d, scratch bytes %zu\n", function_name(plan->call).text,
            plan->planner->device.name, plan->count, plan->scratch_bytes);
    for (int i = 0; i < plan->count; i++)
        print_launch(&plan->launches[i], out);
}
