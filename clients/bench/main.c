/* shoal-bench: reads calls from its flags or from logs, runs each distinct one, and reports. */
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "files/output.h"
#include "help.h"
#include "measure.h"
#include "read/log.h"

enum { BAD_COMMAND = 255 }; /* as in rocblas-bench */

struct program {
    struct request request;
    struct workload workload;
    struct column_choice columns;
    int64_t device;
    bool has_failed, has_results, has_summary;
};

static void complain(const char *kind)
{
    fprintf(stderr, "shoal-bench: %s%s\n", kind, shoal_last_error());
}

static void print_version(void)
{
    char version[64] = "";
    shoal_get_version_string(version, sizeof version);
    printf("shoal-bench %s, %s back end", version, shoal_backend_name());
}

/* Before the run, so that a long one is not lost. */
static shoal_status check_outputs(const struct request *request, struct outputs *outputs)
{
    const char *csv = request->text[FLAG_CSV];
    add_output(outputs, "standard output", "/dev/stdout");
    if (!request->text[FLAG_DRY_RUN]) add_log_outputs(outputs);
    if (csv && !request->text[FLAG_DRY_RUN] && !request->text[FLAG_EXPLAIN]) {
        if (strcmp(csv, "-") == 0) return bad_value(request, FLAG_CSV, "a file's name");
        TRY(check_replaceable(csv));
        add_output(outputs, "--csv", csv);
    }
    TRY(check_input(outputs, request->text[FLAG_SIZES]));
    return check_input(outputs, getenv("SHOAL_TUNING_FILE"));
}

static shoal_status write_csv(const char *path, const struct results *results)
{
    char *text = NULL;
    size_t length;
    FILE *table = open_memstream(&text, &length);
    if (table) print_table(table, results);
    const shoal_status status = table && fclose(table) == 0 ? replace_file(path, text) : out_of_memory();
    free(text);
    return status;
}

static shoal_status read_program_flags(struct program *program)
{
    const struct request *request = &program->request;
    struct settings settings = DEFAULT_SETTINGS;
    bool both = false;
    TRY(check_words(request));
    TRY(check_numbers(request));
    TRY(read_settings(request, &settings));
    TRY(read_integer(request, FLAG_DEVICE, 0, &program->device));
    if (program->device > INT_MAX) return bad_value(request, FLAG_DEVICE, "the number of a device");
    TRY(read_switch(request, FLAG_LOG_BOTH, &both));
    program->columns.function = both || request->text[FLAG_LOG_FUNCTION_NAME];
    program->columns.types = both || request->text[FLAG_LOG_DATATYPE];
    return shoal_status_success;
}

static void read_logs(struct program *program)
{
    const struct request *request = &program->request;
    for (enum flag flag = 0; flag < FIRST_SETTING; flag++)
        if (request->text[flag])
            fprintf(stderr, "shoal-bench: note: %s is ignored, because the files describe the calls\n",
                    flag_name(flag));
    for (int i = 0; i < request->file_count; i++) {
        if (read_log(&program->workload, request->files[i]) == shoal_status_success) continue;
        if (program->workload.outputs.clash) return;
        complain("");
        program->has_failed = true;
    }
}

static shoal_status read_calls(struct program *program)
{
    TRY(read_program_flags(program));
    TRY(check_outputs(&program->request, &program->workload.outputs));
    program->workload.command_line = &program->request;
    program->workload.echo = program->request.text[FLAG_DRY_RUN] ? stdout : NULL;
    if (program->request.file_count > 0)
        read_logs(program);
    else
        TRY(add_request(&program->workload, &program->request, (struct position){0}, 1));
    TRY(check_no_clash(&program->workload.outputs));
    if (program->workload.first) return shoal_status_success;
    const char *filter = program->request.text[FLAG_FUNCTION_FILTER];
    return filter ? fail(shoal_status_invalid_value, "no call passes --function_filter '%s'", filter)
                  : shoal_status_success;
}

static shoal_status measure_and_report(struct program *program, struct device_context *context)
{
    const struct request *request = &program->request;
    struct vendor vendor = {0};
    if (request->text[FLAG_COMPARE]) {
        program->columns.vendor =
            open_vendor(&vendor, backend_vendor(), context->stream) == shoal_status_success;
        if (!program->columns.vendor) complain("--compare is ignored: ");
    }
    struct results results;
    shoal_status status = measure_workload(
        &program->workload, context, program->columns.vendor ? &vendor : NULL, program->columns, &results);
    close_vendor(&vendor);
    TRY(status);

    for (int64_t i = 0; i < results.count; i++)
        program->has_failed |= is_wrong(&results.each[i]);
    program->has_results = results.count > 0;
    if (request->text[FLAG_CSV] && program->has_results)
        status = write_csv(request->text[FLAG_CSV], &results);
    program->has_summary = request->text[FLAG_REPLAY];
    const shoal_status printed = program->has_summary
                                     ? print_summary(stdout, &results, &program->workload, request->files)
                                     : shoal_status_success;
    free(results.each);
    return status == shoal_status_success ? printed : status;
}

static shoal_status run_calls(struct program *program)
{
    if (program->workload.echo || !program->workload.first) return shoal_status_success;
    struct device_context context;
    TRY(open_device_context(&context, (int)program->device));
    print_version();
    printf(", device %d: %s\n", context.device.ordinal, context.device.name);
    fflush(stdout);
    const shoal_status status = program->request.text[FLAG_EXPLAIN]
                                    ? explain_workload(&program->workload, &context)
                                    : measure_and_report(program, &context);
    close_device_context(&context);
    return status;
}

static int run(struct program *program)
{
    if (program->request.text[FLAG_HELP]) {
        print_help(stdout);
    } else if (program->request.text[FLAG_VERSION]) {
        print_version();
        putchar('\n');
    } else if (read_calls(program) != shoal_status_success) {
        complain("");
        fputs("Try shoal-bench --help.\n", stderr);
        return BAD_COMMAND;
    } else if (run_calls(program) != shoal_status_success) {
        complain("");
        return EXIT_FAILURE;
    } else if (program->request.text[FLAG_CSV] && !program->has_results) {
        fprintf(stderr, "shoal-bench: note: nothing was timed, so %s is not written\n",
                program->request.text[FLAG_CSV]);
    }
    if (!program->has_summary) print_tallies(stderr, &program->workload);
    return program->has_failed || program->workload.errors > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN);
    struct program program = {.request.source = COMMAND_LINE};
    read_flags(&program.request, argc - 1, argv + 1);
    const int status = run(&program);
    free_workload(&program.workload);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    perror("shoal-bench: standard output");
    return EXIT_FAILURE;
}
