/* shoal-tune: times the kernel variants on this device, and writes a tuning table. */
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "driver.h"
#include "files/output.h"
#include "read/log.h"

static const char USAGE[] =
    "Usage: shoal-tune [OPTION]... [LOG]...\n"
    "Times every kernel variant on a grid of shapes, or on the calls in the logs, checks each\n"
    "result, and writes a tuning table for SHOAL_TUNING_FILE.\n"
    "\n"
    "  -o, --output FILE      where the table goes, in place of standard output\n"
    "      --replay LOG       another way to name a log; - is standard input\n"
    "      --shape FLAGS      a call, or a sweep of calls, in shoal-bench's flags\n"
    "      --operation LIST   only these, such as gemm,trsm; --variants shows them all\n"
    "      --type LETTERS     only these, of " TYPE_LETTERS "\n"
    "      --variant PATTERN  only the variants that match, such as 'fma_*'\n"
    "      --timings FILE     keep every time there, and measure only the shapes that it lacks\n"
    "      --megabytes N      operands in a full batch of the grid (1/2 for each processor)\n"
    "      --device N         the device to tune (0)\n"
    "      --variants         list the variants that the device can run, and stop\n"
    "  -h, --help\n"
    "\n"
    "Examples:\n"
    "  shoal-tune -o card.txt && export SHOAL_TUNING_FILE=$PWD/card.txt\n"
    "  shoal-tune -o solver.txt bench.log\n"
    "  shoal-tune --timings t.txt --shape '-f trsm_batched -r d -m 8..512 -n 32 --batch_count 1000'\n";

enum { REPLAY = 256, SHAPE, OPERATION, TYPE, VARIANT, TIMINGS, MEGABYTES, DEVICE, VARIANTS };

static const struct option LONG_OPTIONS[] = {{"output", required_argument, NULL, 'o'},
                                             {"replay", required_argument, NULL, REPLAY},
                                             {"shape", required_argument, NULL, SHAPE},
                                             {"operation", required_argument, NULL, OPERATION},
                                             {"type", required_argument, NULL, TYPE},
                                             {"variant", required_argument, NULL, VARIANT},
                                             {"timings", required_argument, NULL, TIMINGS},
                                             {"megabytes", required_argument, NULL, MEGABYTES},
                                             {"device", required_argument, NULL, DEVICE},
                                             {"variants", no_argument, NULL, VARIANTS},
                                             {"help", no_argument, NULL, 'h'},
                                             {0}};

struct command {
    struct tuner tuner;
    struct driver driver;
    struct workload workload;
    struct source_of_calls {
        const char *text; /* a log's path, or the flags of a shape */
        bool is_shape;
    } * sources;
    int source_count;
    const char *output, *timings;
    int device;
    bool wants_help, wants_variants;
};

static shoal_status parse_operations(char *list, unsigned *operations)
{
    for (const char *name; (name = strsep(&list, ","));) {
        const int operation = find_operation(name);
        if (!is_tunable(operation))
            return fail(shoal_status_invalid_value,
                        "--operation takes those that --variants lists, such as gemm or potrf, not \"%s\"",
                        name);
        *operations |= 1U << operation;
    }
    return shoal_status_success;
}

static shoal_status parse_number(const char *flag, const char *text, double least, double *number)
{
    char *end;
    *number = strtod(text, &end);
    if (end > text && !*end && *number >= least && *number <= 1e6) return shoal_status_success;
    return fail(shoal_status_invalid_value, "%s takes a number from %g to a million, not \"%s\"", flag, least,
                text);
}

static shoal_status take_option(struct command *command, int option, char *value)
{
    double number;
    switch (option) {
    case 'o': command->output = value; break;
    case 'h': command->wants_help = true; break;
    case VARIANTS: command->wants_variants = true; break;
    case VARIANT: command->tuner.variants = value; break;
    case TIMINGS: command->timings = value; break;
    case OPERATION: return parse_operations(value, &command->driver.operations);
    case TYPE:
        if (parse_types(value, &command->driver.types)) break;
        return fail(shoal_status_invalid_value,
                    "--type takes some of the letters " TYPE_LETTERS ", not \"%s\"", value);
    case MEGABYTES:
        TRY(parse_number("--megabytes", value, 0.001, &number));
        command->tuner.shape_bytes = number * 1e6;
        break;
    case DEVICE:
        TRY(parse_number("--device", value, 0, &number));
        command->device = (int)number;
        break;
    case 1: /* an argument that is no option */
    case REPLAY:
    case SHAPE:
        command->sources[command->source_count++] = (struct source_of_calls){value, option == SHAPE};
        break;
    default: return fail(shoal_status_invalid_value, "see shoal-tune --help");
    }
    return shoal_status_success;
}

static void list_variants(const struct command *command)
{
    printf("%-9s %-4s %-20s %-11s %-7s %-7s %s\n", "operation", "type", "variant", "tile", "threads",
           "shared", "notes");
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        const struct device *device = &command->tuner.context.device;
        const bool plain = can_run(device, kernel, NO_OPTION), chained = can_run(device, kernel, CHAINED);
        if (kernel->operation == OP_UTILITY ||
            !is_chosen(&command->driver, kernel->operation, kernel->type) || !(plain || chained))
            continue;
        printf("%-9s %-4c %-20s %4d x %-4d %-7d %-7d", operations[kernel->operation].name,
               type_letter(kernel->type), kernel->variant, kernel->tile_m, kernel->tile_n, kernel->threads,
               kernel->shared_bytes);
        if (kernel->max_m) printf(" m<=%d", kernel->max_m);
        if (chained) printf(" %s be chained", plain ? "can" : "must");
        puts(!can_run(device, kernel, SPLIT) ? "" : chained ? " or split" : " can be split");
    }
}

/* The table in force is the one input that the output may replace: it is read before the run. */
static shoal_status read_inputs(struct command *command)
{
    struct outputs *outputs = &command->workload.outputs;
    add_output(outputs, "standard output", "/dev/stdout");
    add_log_outputs(outputs);
    TRY(check_input(outputs, getenv("SHOAL_TUNING_FILE")));
    add_output(outputs, "--output", command->output);
    TRY(check_input(outputs, command->timings));
    add_output(outputs, "--timings", command->timings);
    for (int i = 0; i < command->source_count; i++) {
        command->driver.workload = &command->workload;
        TRY((command->sources[i].is_shape ? add_command : read_log)(&command->workload,
                                                                    command->sources[i].text));
    }
    return check_no_clash(outputs);
}

static shoal_status tune_into_file(struct command *command)
{
    TRY(check_replaceable(command->output));
    char *text = NULL;
    size_t length;
    FILE *table = open_memstream(&text, &length);
    if (!table) return out_of_memory();
    shoal_status status = run_driver(&command->tuner, &command->driver, table);
    if (fclose(table) != 0 && status == shoal_status_success) status = out_of_memory();
    if (status == shoal_status_success) status = replace_file(command->output, text);
    free(text);
    return status;
}

static shoal_status tune(struct command *command)
{
    struct tuner *tuner = &command->tuner;
    const int processors = tuner->context.device.processors;
    if (tuner->shape_bytes == 0) tuner->shape_bytes = 0.5e6 * processors;
    tuner->exhaustive = command->driver.workload != NULL;
    /* Growing the handle's own scratch would count against the first kernel that needed more. */
    TRY(lend_workspace(&tuner->context, (size_t)processors << 20));
    TRY(open_timings(&command->driver.timings, command->timings, &tuner->context.device));
    return command->output ? tune_into_file(command) : run_driver(tuner, &command->driver, stdout);
}

static shoal_status run_command(struct command *command, int argc, char **argv)
{
    if (!(command->sources = calloc(argc, sizeof *command->sources))) return out_of_memory();
    for (int option; (option = getopt_long(argc, argv, "-o:h", LONG_OPTIONS, NULL)) != -1;)
        TRY(take_option(command, option, optarg));
    for (; optind < argc; optind++)
        TRY(take_option(command, REPLAY, argv[optind]));
    if (command->wants_help) {
        fputs(USAGE, stdout);
        return shoal_status_success;
    }
    TRY(read_inputs(command));
    if (!command->driver.operations) command->driver.operations = ~0U;
    if (!command->driver.types) command->driver.types = ~0U;

    TRY(open_device_context(&command->tuner.context, command->device));
    if (!command->wants_variants) return tune(command);
    list_variants(command);
    return shoal_status_success;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN);
    struct command command = {.tuner.variants = "*"};
    shoal_status status = run_command(&command, argc, argv);
    if (status == shoal_status_success && (fflush(stdout) != 0 || ferror(stdout)))
        status = fail(shoal_status_invalid_value, "cannot write standard output: %m");
    if (status != shoal_status_success) fprintf(stderr, "shoal-tune: %s\n", shoal_last_error());
    const bool faultless = command.tuner.wrong_results == 0 && command.workload.errors == 0;
    close_timings(&command.driver.timings);
    close_device_context(&command.tuner.context);
    free_workload(&command.workload);
    free(command.sources);
    return status == shoal_status_success && faultless ? EXIT_SUCCESS : EXIT_FAILURE;
}
