/* No size file may crash the reader, nor the checks and the layout that follow it. */
#include "fuzz/fuzz.h"
#include "read/size_file.h"
#include "run/placement.h"

static void lay_out(const struct size_table *sizes, enum routine routine)
{
    const struct bench_case bench_case = {
        .call = {.routine = routine,
                 .type = TYPE_Z,
                 .layout = VBATCHED,
                 .trans_a = shoal_operation_none,
                 .trans_b = shoal_operation_none,
                 .batch_count = sizes->count},
        .sizes = sizes,
    };
    struct placement placements[MAX_OPERANDS] = {0};
    if (check_case(&bench_case) == shoal_status_success) place_operands(&bench_case, placements);
    for (int i = 0; i < MAX_OPERANDS; i++)
        free(placements[i].each);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = open_input(data, size);
    struct size_table *sizes;
    if (read_sizes(file, "sizes", &sizes) == shoal_status_success) {
        lay_out(sizes, GEMV);
        lay_out(sizes, GEMM);
        free_size_table(sizes);
    }
    fclose(file);
    return 0;
}
