#include "files/clash.h"

#include "base/environment.h"
#include "base/error.h"
#include "files/paths.h"

void add_output(struct outputs *outputs, const char *role, const char *path)
{
    if (path) outputs->each[outputs->count++] = (struct output){role, path};
}

void add_log_outputs(struct outputs *outputs)
{
    static const char *const variables[] = {"LOG_TRACE_PATH", "LOG_BENCH_PATH", "LOG_PROFILE_PATH"};
    const uint64_t layers = environment_number(NULL, "LAYER");
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *own = environment_text(NULL, variables[i]);
        if (layers >> i & 1)
            add_output(outputs, "SHOAL_LAYER", own ? own : environment_text(NULL, "LOG_PATH"));
    }
}

shoal_status check_input(struct outputs *outputs, const char *path)
{
    for (int i = 0; path && i < outputs->count; i++) {
        if (!is_same_file(path, outputs->each[i].path)) continue;
        outputs->clash = &outputs->each[i];
        return check_no_clash(outputs);
    }
    return shoal_status_success;
}

shoal_status check_no_clash(const struct outputs *outputs)
{
    const struct output *clash = outputs->clash;
    if (!clash) return shoal_status_success;
    return fail(shoal_status_invalid_value, "%s would write to %s, which is one of the inputs", clash->role,
                clash->path);
}
