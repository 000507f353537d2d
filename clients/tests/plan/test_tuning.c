/* The format of a tuning table, and how the tables of a device combine. */
#include <stdlib.h>
#include <string.h>

#include "plan_support.h"

static void release_table(void *table)
{
    free_table(table);
    free(table);
}

static const struct table *parsed(const char *text)
{
    struct table *table = calloc(1, sizeof *table);
    defer(release_table, table);
    assert_success(parse_table("mine", text, strlen(text), table));
    return table;
}

static const char *printed(const struct row *row)
{
    char text[256] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    print_row(row, out);
    fclose(out);
    return text_of("%s", text);
}

static const char *chaining_variant(void)
{
    return portable_kernel(OP_TRSM, CHAINING_KERNEL)->variant;
}

TEST(tuning, reads_every_part_of_a_row)
{
    const char *row =
        text_of("trsm sd fixed m>=33 m<=512 n<=4 columns<=5000000000 %s chained", chaining_variant());
    const struct table *table = parsed(text_of("shoal-tuning 1\n\n# why\n%s\n", row));
    assert_int_equal(table->count, 1);
    const struct row *read = &table->rows[0];
    assert_int_equal(read->operation, OP_TRSM);
    assert_int_equal(read->types, 1 << TYPE_S | 1 << TYPE_D);
    assert_false(read->variable);
    assert_int_equal(read->limits[BY_M].least, 33);
    assert_int_equal(read->limits[BY_M].most, 512);
    assert_int_equal(read->limits[BY_K].most, INT64_MAX);
    assert_int_equal(read->limits[BY_COLUMNS].most, 5000000000);
    assert_int_equal(read->option, CHAINED);
    assert_int_equal(read->line, 4);
    assert_string_equal(printed(read), row);
}

TEST(tuning, reads_a_table_as_people_save_it)
{
    static const char *const around[][2] = {
        {"\xef\xbb\xbfshoal-tuning 1\r\n\r\ntrsm d fixed m<=32 ", " chained\r\n"},
        {"shoal-tuning 1\r\rtrsm d fixed m<=32 ", " chained\r"},
        {"# caf\xe9\n  shoal-tuning\t1 \n\ttrsm\td\tfixed\tm<=32\t", "\tchained\t\t\n \n"},
        {"Shoal-Tuning 1\n\nTRSM D Fixed M <= 32 ", " Chained# no line end"},
        {"shoal-tuning 1\n\ntrsm\xc2\xa0"
         "d fixed m<= 032\xc2\xa0",
         " chained\xc2\xa0\n"},
    };
    for (int i = 0; i < COUNT_OF(around); i++) {
        const struct table *table = parsed(text_of("%s%s%s", around[i][0], chaining_variant(), around[i][1]));
        assert_int_equal(table->count, 1);
        assert_int_equal(table->rows[0].line, 3);
        assert_string_equal(printed(table->rows),
                            text_of("trsm d fixed m<=32 %s chained", chaining_variant()));
    }
}

static void assert_refused(const char *text, size_t bytes, const char *place, const char *cause)
{
    struct table table;
    assert_status(parse_table("mine", text, bytes, &table), shoal_status_invalid_value);
    assert_contains(shoal_last_error(), place);
    assert_contains(shoal_last_error(), cause);
}

TEST(tuning, refuses_a_bad_row_with_its_line_and_cause)
{
    static const struct {
        const char *before_variant, *after, *cause;
    } rows[] = {
        {"syrk d fixed ", "", "\"syrk\" is not an operation"},
        {"\x1b[1mtrsm d fixed ", "", "\"?[1mtrsm\" is not an operation"},
        {"trsm dq fixed ", "", "not \"dq\""},
        {"trsm d ", "", "expected \"fixed\" or \"variable\""},
        {"trsm d fixed size<=3 ", "", "\"size\" is not one of"},
        {"trsm d fixed m<3 ", "", "expected <= or >= after m"},
        {"trsm d fixed m<=1,024 ", "", "not \"1,024\""},
        {"trsm d fixed m<=-1 ", "", "not \"-1\""},
        {"trsm d fixed m<=99999999999999999999 ", "", "up to 18 digits"},
        {"trsm d fixed m<=3 m<=4 ", "", "m is limited twice"},
        {"trsm d fixed m>=5 m<=4 ", "", "no size meets"},
        {"trsm d variable batch<=4 ", "", "only a fixed row can limit batch"},
        {"trsm d fixed m<=4 #", "", "without a variant"},
        {"trsm d fixed no_", "", "trsm has no variant \"no_"},
        {"trsm d fixed ", " quickly", "not \"quickly\""},
        {"trsm d fixed ", " split", "a fixed trsm row cannot be split"},
        {"trsm d fixed ", " chained chained", "at the end of the row"},
        {"getrs d variable ", "", "getrs has no variable sizes"},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const char *text = text_of("shoal-tuning 1\n# why\n%s%s%s\n", rows[i].before_variant,
                                   chaining_variant(), rows[i].after);
        assert_refused(text, strlen(text), "mine, line 3", rows[i].cause);
    }
}

TEST(tuning, refuses_a_file_that_is_no_table_of_this_version)
{
    assert_refused("", 0, "line 1", "is missing");
    assert_refused("\ntrsm d fixed", 13, "line 2", "starts with \"shoal-tuning 1\"");
    assert_refused("shoal-tuning 2", 14, "line 1", "reads version 1");
    assert_refused("\xff\xfes\0h\0", 6, "line 1", "save the table as UTF-8");
    assert_refused(text_of("%*s", MAX_TABLE_BYTES + 1, ""), MAX_TABLE_BYTES + 1, "mine", "is longer than");
}

static const char *table_of_classes(int classes)
{
    const char *text = "shoal-tuning 1\n";
    for (int i = 1; i <= classes; i++)
        text = text_of("%strsm d variable m<=%d n<=1 %s\n", text, i, chaining_variant());
    return text;
}

TEST(tuning, bounds_the_size_classes_and_keeps_one_for_any_size)
{
    const char *too_many = table_of_classes(MAX_VARIABLE_ROWS + 1);
    assert_refused(too_many, strlen(too_many), "line 17", "more than 15 variable rows for dtrsm");

    use_table(table_of_classes(MAX_VARIABLE_ROWS));
    const struct menu *menu = &tuning_of(new_handle())->menus[OP_TRSM][TYPE_D][true];
    assert_int_equal(menu->count, MAX_VARIABLE_ROWS + 1);
    assert_true(is_unlimited(menu->choices[MAX_VARIABLE_ROWS].limits));
    assert_right(operands_of(new_device_context(), "-f trsm_vbatched -r d -m 14 -n 2 --batch_count 100"),
                 LIBRARY_CALL);
}

TEST(tuning, a_bad_or_missing_file_stops_the_handle)
{
    shoal_handle handle;
    use_table("shoal-tuning 1\ntrsm\n");
    assert_status(shoal_create_handle(&handle), shoal_status_invalid_value);
    assert_contains(shoal_last_error(), "table.txt, line 2");

    set_variable("SHOAL_TUNING_FILE", temporary_path("absent.txt"));
    assert_status(shoal_create_handle(&handle), shoal_status_invalid_value);
    assert_contains(shoal_last_error(), "absent.txt: No such file");

    set_variable("SHOAL_TUNING_FILE", "");
    assert_int_equal(tuning_of(new_handle())->tables[USER_TABLE].count, 0);
}

TEST(tuning, a_new_handle_sees_a_table_that_was_rewritten)
{
    use_table("shoal-tuning 1\ntrsm d fixed lanes_8\n");
    const struct tuning *first = tuning_of(new_handle());
    use_table("shoal-tuning 1\ntrsm d fixed lanes_4\n");
    assert_string_equal(tuning_of(new_handle())->tables[USER_TABLE].rows->variant, "lanes_4");
    assert_string_equal(first->tables[USER_TABLE].rows->variant, "lanes_8");
}

TEST(tuning, a_table_of_every_released_variant_loads)
{
    set_variable("SHOAL_TUNING_FILE", RELEASED_VARIANTS);
    assert_true(tuning_of(new_handle())->tables[USER_TABLE].count > 0);
}

static void release_tuning(void *tuning)
{
    free_tuning(tuning);
    free(tuning);
}

static const struct tuning *tuning_for(const struct device *device, const char *table)
{
    struct tuning *tuning = calloc(1, sizeof *tuning);
    defer(release_tuning, tuning);
    const struct table_file file = {table ? "mine.txt" : NULL, (char *)table, table ? strlen(table) : 0};
    assert_success(load_tuning(tuning, device, &file));
    return tuning;
}

static const struct row *row_for_trsm(const struct tuning *tuning, int64_t m)
{
    int64_t measures[MEASURE_COUNT];
    measure_batch(m, 8, m, 100, measures);
    return choose(&tuning->menus[OP_TRSM][TYPE_D][false], measures)->row;
}

static const struct device H100 = {.name = "NVIDIA H100 PCIe",
                                   .architecture = "sm_90",
                                   .shared_bytes = 227 * 1024,
                                   .features = AMPERE_FEATURES | SM_90A};
static const struct device PLAINEST = {.name = "Unknown", .architecture = "sm_75", .shared_bytes = 64 * 1024};
static const struct device CDNA = {
    .warp = 64, .shared_bytes = 64 * 1024, .features = CDNA_FEATURES | MATRIX_F64};
static const struct device RDNA = {.warp = 32, .shared_bytes = 64 * 1024, .features = AMD_CARD};

TEST(tuning, what_a_users_table_does_not_cover_falls_through)
{
    const struct kernel *small = portable_kernel(OP_TRSM, LIMITED_KERNEL);
    const struct tuning *tuning =
        tuning_for(&PLAINEST, text_of("shoal-tuning 1\ntrsm d fixed %s\n", small->variant));
    assert_contains(row_for_trsm(tuning, small->max_m)->source, "mine.txt");
    assert_string_equal(row_for_trsm(tuning, small->max_m + 1)->source, "default");
}

TEST(tuning, passes_over_a_kernel_that_the_device_cannot_run)
{
    int tried = 0;
    for (int i = 0; i < kernel_count; i++) {
        const struct kernel *kernel = kernels[i];
        if (kernel->operation != OP_TRSM || kernel->type != TYPE_D || kernel->needs != MATRIX_F64) continue;
        const char *table = text_of("shoal-tuning 1\ntrsm d fixed %s\n", kernel->variant);
        assert_contains(row_for_trsm(tuning_for(&H100, table), 1)->source, "mine.txt");
        assert_string_equal(row_for_trsm(tuning_for(&PLAINEST, table), 1)->source, "default");
        tried++;
    }
    assert_true(tried > 0);
}

TEST(tuning, only_cards_like_the_h100_get_its_table)
{
    struct device weak_fp64 = H100;
    strcpy(weak_fp64.name, "NVIDIA H20");
    assert_string_equal(tuning_for(&H100, NULL)->tables[DEVICE_TABLE].name, "sm_90");
    assert_null(tuning_for(&weak_fp64, NULL)->tables[DEVICE_TABLE].name);
}

/* Every other operation serves some routine in each standard type. */
static bool has_example(enum operation operation, enum type type, enum layout layout)
{
    bool found = !is_narrow(type) && operation != OP_DSDOT;
    for (int i = 0; i < operations[operation].example_count; i++)
        found |= call_exists(&(struct call){operations[operation].examples[i], type, .layout = layout});
    return found;
}

static void assert_total(const struct tuning *tuning)
{
    /* trsm_inv and syr2k need no row: they fall back on gemm and trmm. */
    for (int operation = 0; operation < OP_TRSM_INV; operation++)
        for (enum type type = 0; type < TYPE_COUNT; type++)
            for (int variable = 0; variable <= operations[operation].has_variable_sizes; variable++) {
                const struct menu *menu = &tuning->menus[operation][type][variable];
                if (operation == OP_SYR2K || !has_example(operation, type, variable ? VBATCHED : PLAIN))
                    continue;
                if (menu->count == 0 ||
                    (operation != OP_TRTRI && !is_unlimited(menu->choices[menu->count - 1].limits)))
                    fail_msg("no row takes every %c%s", type_letter(type), operations[operation].name);
            }
}

TEST(tuning, the_built_in_tables_take_every_size)
{
    assert_total(tuning_for(&PLAINEST, NULL));
    assert_total(tuning_for(&H100, NULL));
    assert_total(tuning_for(&CDNA, NULL));
    assert_total(tuning_for(&RDNA, NULL));
}

TEST(tuning, an_amd_familys_table_leaves_to_the_default_only_what_it_lacks)
{
    const struct tuning *tuning = tuning_for(&CDNA, NULL);
    const struct menu *trtri = &tuning->menus[OP_TRTRI][TYPE_D][false];
    assert_string_equal(trtri->choices[trtri->count - 1].row->source, "cdna");
    assert_string_equal(tuning->menus[OP_GER][TYPE_D][false].choices->row->source, "default");
    assert_string_equal(row_for_trsm(tuning_for(&RDNA, NULL), 40)->source, "rdna");
}

static void assert_runs_every_row(const struct device *device, const struct table *table)
{
    for (const struct row *row = table->rows; row < table->rows + table->count; row++)
        for (enum type type = 0; type < TYPE_COUNT; type++) {
            const int kernel = find_kernel(row->operation, type, row->variant);
            if (row->types >> type & 1 && (kernel < 0 || !can_run(device, kernels[kernel], row->option)))
                fail_msg("%s, line %d, is passed over for type %c", row->source, row->line,
                         type_letter(type));
        }
}

TEST(tuning, every_built_in_row_fits_its_devices)
{
    /* A default row may ask for a matrix unit, but never for more memory. */
    struct device with_matrix_units = PLAINEST;
    with_matrix_units.features = MATRIX_F32 | MATRIX_F64;
    assert_runs_every_row(&with_matrix_units, &tuning_for(&PLAINEST, NULL)->tables[DEFAULT_TABLE]);
    assert_runs_every_row(&H100, &tuning_for(&H100, NULL)->tables[DEVICE_TABLE]);
    assert_runs_every_row(&H100, &tuning_for(&H100, NULL)->tables[DEVICE_ROWS_BY_HAND]);
    assert_runs_every_row(&CDNA, &tuning_for(&CDNA, NULL)->tables[FAMILY_TABLE]);
    assert_runs_every_row(&RDNA, &tuning_for(&RDNA, NULL)->tables[FAMILY_TABLE]);
}
