#include "tuning/tuning.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static const struct {
    const char *name, *text;
} built_in_tables[] = {
#include "tuning_tables.inc"
};

/* An architecture alone is not enough: the H20 is sm_90 too, with a sixtieth of the H100's FP64 rate. */
static const struct {
    const char *architecture, *model;
} tuned_devices[] = {{"sm_90", "H100"}, {"sm_90", "H200"}, {"sm_90", "CPU model"}};

static shoal_status load_built_in(const char *name, struct table *table)
{
    for (size_t i = 0; i < sizeof built_in_tables / sizeof *built_in_tables; i++)
        if (strcmp(built_in_tables[i].name, name) == 0)
            return parse_table(name, built_in_tables[i].text, strlen(built_in_tables[i].text), table);
    return fail(shoal_status_internal_error, "the build lacks the tuning table %s", name);
}

static bool is_tuned(const struct device *device)
{
    for (size_t i = 0; i < sizeof tuned_devices / sizeof *tuned_devices; i++)
        if (strcmp(device->architecture, tuned_devices[i].architecture) == 0 &&
            strstr(device->name, tuned_devices[i].model))
            return true;
    return false;
}

bool can_run(const struct device *device, const struct kernel *kernel, enum row_option option)
{
    /* A warp-specialized kernel takes single tiles of a triangle, and not whole columns of them. */
    if (kernel->needs & SM_90A && operations[kernel->operation].is_triangular && option == NO_OPTION)
        return false;
    return (kernel->needs & ~device->features) == 0 && kernel->shared_bytes <= device->shared_bytes &&
           takes_option(kernel->operation, false, option) && (option != CHAINED || kernel->chains) &&
           (option != SPLIT || kernel->splits);
}

static bool offer(const struct row *row, enum type type, const struct device *device, struct choice *choice)
{
    const int kernel = find_kernel(row->operation, type, row->variant);
    if (kernel < 0 || !can_run(device, kernels[kernel], row->option)) return false;
    *choice = (struct choice){.kernel = kernel, .row = row};
    memcpy(choice->limits, row->limits, sizeof row->limits);
    const int max_m = kernels[kernel]->max_m, max_n = max_n_of(kernels[kernel]);
    if (max_m && max_m < row->limits[BY_M].most) choice->limits[BY_M].most = max_m;
    if (max_n && max_n < row->limits[BY_N].most) choice->limits[BY_N].most = max_n;
    if (row->operation != OP_TRSM_INV) return true;
    /* Its kernels take blocks of their tile's order only. */
    const int block = kernels[kernel]->tile_m;
    choice->limits[BY_K] = (struct range){block, block};
    return block >= row->limits[BY_K].least && block <= row->limits[BY_K].most;
}

static bool covers(const struct choice *wide, const struct choice *narrow)
{
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (wide->limits[measure].least > narrow->limits[measure].least ||
            wide->limits[measure].most < narrow->limits[measure].most)
            return false;
    return true;
}

/* Each variable choice costs a launch, so one that can never match is left out, and their number is bounded
 * with the last place kept for a choice that takes anything. */
static bool deserves_class(const struct choice *earlier, int count, const struct choice *choice)
{
    for (int i = 0; i < count; i++)
        if (covers(&earlier[i], choice)) return false;
    return count < MAX_VARIABLE_ROWS || is_unlimited(choice->limits);
}

static int fill_menu(const struct tuning *tuning, const struct device *device, enum operation operation,
                     enum type type, bool variable, struct choice *choices)
{
    int count = 0;
    for (int source = 0; source < SOURCE_COUNT; source++) {
        const struct table *table = &tuning->tables[source];
        const int before = count;
        for (int i = 0; i < table->count; i++) {
            const struct row *row = &table->rows[i];
            if (row->operation != operation || row->variable != variable || !(row->types >> type & 1))
                continue;
            struct choice choice;
            if (!offer(row, type, device, &choice)) continue;
            choice.is_built_in = source > USER_TABLE;
            if (variable && !deserves_class(choices, count, &choice)) continue;
            choices[count++] = choice;
            if (is_unlimited(choice.limits)) return count;
        }
        if (source == FAMILY_TABLE && count > before) break;
    }
    return count;
}

static void fill_menus(struct tuning *tuning, const struct device *device)
{
    static atomic_ullong last_id;
    tuning->id = ++last_id;
    struct choice *next = tuning->choices;
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        for (enum type type = 0; type < TYPE_COUNT; type++)
            for (int variable = 0; variable < 2; variable++) {
                const int count = fill_menu(tuning, device, (enum operation)operation, type, variable, next);
                tuning->menus[operation][type][variable] = (struct menu){next, count};
                next += count;
            }
    tuning->choice_count = (int)(next - tuning->choices);
}

shoal_status allocate_choices(struct tuning *tuning)
{
    size_t capacity = sizeof tuning->forced / sizeof *tuning->forced;
    for (const struct table *table = tuning->tables; table < tuning->tables + SOURCE_COUNT; table++)
        for (int i = 0; i < table->count; i++)
            capacity += (size_t)__builtin_popcount(table->rows[i].types);
    struct choice *choices = malloc(capacity * sizeof *choices);
    if (!choices) return fail(shoal_status_memory_error, "no host memory for the tuning tables");
    tuning->choices = choices;
    return shoal_status_success;
}

shoal_status load_tuning(struct tuning *tuning, const struct device *device, const struct table_file *file)
{
    *tuning = (struct tuning){0};
    if (file->path) TRY(parse_table(file->path, file->text, file->bytes, &tuning->tables[USER_TABLE]));
    if (is_tuned(device)) {
        char by_hand[sizeof device->architecture + 16];
        snprintf(by_hand, sizeof by_hand, "%s_by_hand", device->architecture);
        TRY(load_built_in(by_hand, &tuning->tables[DEVICE_ROWS_BY_HAND]));
        TRY(load_built_in(device->architecture, &tuning->tables[DEVICE_TABLE]));
    }
    if (device->features & AMD_CARD)
        TRY(load_built_in(device->warp == 64 ? "cdna" : "rdna", &tuning->tables[FAMILY_TABLE]));
    TRY(load_built_in("default", &tuning->tables[DEFAULT_TABLE]));
    TRY(parse_table("variants", rows_of_variants, strlen(rows_of_variants), &tuning->tables[VARIANT_ROWS]));
    TRY(allocate_choices(tuning));
    fill_menus(tuning, device);
    return shoal_status_success;
}

void free_tuning(struct tuning *tuning)
{
    for (int source = USER_TABLE; source < SOURCE_COUNT; source++)
        free_table(&tuning->tables[source]);
    free(tuning->choices);
}

void prefer_row(struct tuning *tuning, const struct device *device, const struct row *row)
{
    struct table *table = &tuning->tables[FORCED_ROWS];
    *table = (struct table){.rows = tuning->forced};
    for (int variable = 0; row && variable < 2; variable++) {
        if (!takes_option(row->operation, variable, row->option)) continue;
        table->rows[table->count] = *row;
        table->rows[table->count++].variable = variable;
    }
    fill_menus(tuning, device);
}

static int64_t saturating_product(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

void measure_batch(int64_t m, int64_t n, int64_t k, int64_t batch, int64_t measures[MEASURE_COUNT])
{
    measures[BY_M] = m;
    measures[BY_N] = n;
    measures[BY_K] = k;
    measures[BY_BATCH] = batch;
    measures[BY_COLUMNS] = saturating_product(n, batch);
    measures[BY_OUTPUTS] = saturating_product(m, measures[BY_COLUMNS]);
}

bool within(const struct range limits[MEASURE_COUNT], const int64_t measures[MEASURE_COUNT])
{
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (measures[measure] < limits[measure].least || measures[measure] > limits[measure].most)
            return false;
    return true;
}

const struct choice *choose(const struct menu *menu, const int64_t measures[MEASURE_COUNT])
{
    for (int i = 0; i < menu->count; i++)
        if (within(menu->choices[i].limits, measures)) return &menu->choices[i];
    return NULL;
}
