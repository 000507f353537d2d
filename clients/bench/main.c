/* shoal-bench: reads calls from its flags or from logs, runs each distinct one, and reports. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/error.h"
#include "help.h"
#include "measure.h"
#include "read/log.h"

enum { BAD_COMMAND = 255 }; /* as in rocblas-bench */

struct program {
    struct request request;
    struct workload workload;
    struct column_choice columns;
    int64_t device;
    bool has_failed;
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

static bool is_same_file(const char *a, const char *b)
{
    struct stat x, y;
    return a && b && stat(a, &x) == 0 && stat(b, &y) == 0 && S_ISREG(x.st_mode) && x.st_dev == y.st_dev &&
           x.st_ino == y.st_ino;
}

/* Before the run, so that a long one is not lost. What the file holds stays until there are results. */
static shoal_status check_csv(const struct request *request)
{
    const char *path = request->text[FLAG_CSV];
    if (!path || request->text[FLAG_DRY_RUN] || request->text[FLAG_EXPLAIN]) return shoal_status_success;
    if (strcmp(path, "-") == 0) return bad_value(request, FLAG_CSV, "a file's name");
    bool is_input = is_same_file(path, request->text[FLAG_SIZES]);
    for (int i = 0; i < request->file_count; i++)
        is_input |= is_same_file(path, request->files[i]);
    if (is_input) return fail(shoal_status_invalid_value, "--csv would overwrite the input %s", path);
    FILE *file = fopen(path, "a");
    return file && fclose(file) == 0 ? shoal_status_success
                                     : fail(shoal_status_invalid_value, "--csv %s: %m", path);
}

static shoal_status write_csv(const char *path, const struct results *results)
{
    FILE *file = fopen(path, "w");
    if (file) print_table(file, results);
    const bool is_printed = file && !ferror(file);
    return file && fclose(file) == 0 && is_printed ? shoal_status_success
                                                   : fail(shoal_status_invalid_value, "--csv %s: %m", path);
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
        complain("");
        program->has_failed = true;
    }
}

static shoal_status read_calls(struct program *program)
{
    TRY(read_program_flags(program));
    program->workload.command_line = &program->request;
    program->workload.echo = program->request.text[FLAG_DRY_RUN] ? stdout : NULL;
    if (program->request.file_count > 0)
        read_logs(program);
    else
        TRY(add_request(&program->workload, &program->request, (struct position){0}, 1));
    if (program->workload.first) return check_csv(&program->request);
    const char *filter = program->request.text[FLAG_FUNCTION_FILTER];
    return filter ? fail(shoal_status_invalid_value, "no call passes --function_filter '%s'", filter)
                  : shoal_status_success;
}

static shoal_status measure_and_report(struct program *program, struct rig *rig)
{
    const struct request *request = &program->request;
    struct vendor vendor = {0};
    if (request->text[FLAG_COMPARE]) {
        program->columns.vendor = open_vendor(&vendor, backend_vendor(), rig->stream) == shoal_status_success;
        if (!program->columns.vendor) complain("--compare is ignored: ");
    }
    struct results results;
    shoal_status status = measure_workload(&program->workload, rig, program->columns.vendor ? &vendor : NULL,
                                           program->columns, &results);
    close_vendor(&vendor);
    TRY(status);

    for (int64_t i = 0; i < results.count; i++)
        program->has_failed |= is_wrong(&results.each[i]);
    if (request->text[FLAG_CSV] && results.count > 0) status = write_csv(request->text[FLAG_CSV], &results);
    if (request->text[FLAG_REPLAY]) print_summary(stdout, &results, &program->workload, request->files);
    free(results.each);
    return status;
}

static shoal_status run_calls(struct program *program)
{
    if (program->workload.echo || !program->workload.first) return shoal_status_success;
    struct rig rig;
    TRY(open_rig(&rig, (int)program->device));
    print_version();
    printf(", device %d: %s\n", rig.device.ordinal, rig.device.name);
    fflush(stdout);
    const shoal_status status = program->request.text[FLAG_EXPLAIN]
                                    ? explain_workload(&program->workload, &rig)
                                    : measure_and_report(program, &rig);
    close_rig(&rig);
    return status;
}

static int run(struct program *program)
{
    if (program->request.text[FLAG_HELP]) {
        fputs(HELP, stdout);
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
    }
    return program->has_failed || program->workload.errors > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    struct program program = {.request.source = COMMAND_LINE};
    read_flags(&program.request, argc - 1, argv + 1);
    const int status = run(&program);
    free_workload(&program.workload);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    perror("shoal-bench: standard output");
    return EXIT_FAILURE;
}
