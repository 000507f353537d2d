#include "trial/fixture.h"

#include <stdlib.h>
#include <string.h>

#include "api/error.h"
#include "harness/harness.h"
#include "harness/streams.h"
#include "trial/layout.h"

struct call call_of_problem(const struct fixture *fixture, int64_t problem)
{
    const struct problem_size size = fixture->problems[problem].size;
    struct call call = fixture->trial.call;
    call.m.value = size.m;
    call.n.value = size.n;
    call.k.value = size.k;
    return call;
}

static bool has_only_an_order(const struct call *call)
{
    return call->routine == TRSV || call->routine == TRMV || call->routine == TRTRI ||
           call->routine == TRTRI_DIAG;
}

bool is_empty_problem(const struct call *call)
{
    return call->n.value == 0 || (call->m.value == 0 && !has_only_an_order(call));
}

static number scalar_of(const struct fixture *fixture, number shared, double factor)
{
    const struct trial *trial = &fixture->trial;
    return rounded(trial->call.type, trial->scalars == SCALARS_PER_PROBLEM ? shared * factor : shared);
}

number alpha_of(const struct fixture *fixture, int64_t problem)
{
    static const double factors[] = {1, 0, -0.5, 2, 1.5};
    return has_only_an_order(&fixture->call)
               ? 1
               : scalar_of(fixture, fixture->trial.alpha, factors[(problem + fixture->trial.seed) % 5]);
}

number beta_of(const struct fixture *fixture, int64_t problem)
{
    static const double factors[] = {1, -1, 0};
    switch (fixture->call.routine) {
    case GEMM:
    case GEMV: return scalar_of(fixture, fixture->trial.beta, factors[(problem + fixture->trial.seed) % 3]);
    case GER:
    case GERU:
    case GERC: return 1;
    default: return 0;
    }
}

struct window open_window(const struct fixture *fixture, char *buffer, int64_t problem, int operand)
{
    const struct call call = call_of_problem(fixture, problem);
    const struct shape shape = operand_shape(&call, operand);
    const struct place *place = &fixture->problems[problem].places[operand];
    const bool blocks = shape.form == INVERTED_BLOCKS, empty = is_empty_problem(&call);
    const int64_t start =
        place->offset + (place->ld < 0 && !empty ? (1 - shape.columns.value) * place->ld : 0);
    struct window window = {
        .type = call.type,
        .origin = buffer + fixture->image.regions[place->region].offset + start * type_size(call.type),
        .rows = blocks ? shape.columns.value : shape.rows.value,
        .columns = empty ? 0 : shape.columns.value,
        .ld = place->ld,
        .block = blocks ? call.block : 0,
        .part_block = call.block,
        .triangular = blocks || shape.form == TRIANGLE,
        .upper = call.uplo == shoal_fill_upper,
    };
    if (window.triangular && call.block)
        window.part = blocks || call.routine == TRTRI_DIAG ? DIAGONAL_BLOCKS : OTHER_BLOCKS;
    window.implied_diagonal = shape.form == TRIANGLE && call.diag == shoal_diagonal_unit &&
                              (!shape.written || fixture->trial.in_place);
    return window;
}

void *element_at(const struct window *window, int64_t row, int64_t column)
{
    const int64_t stored_row = window->block ? row % window->block : row;
    return window->origin + (stored_row + column * window->ld) * (int64_t)type_size(window->type);
}

bool is_referenced(const struct window *window, int64_t row, int64_t column)
{
    if (!window->triangular) return true;
    if (row == column ? window->implied_diagonal : (row < column) != window->upper) return false;
    if (window->part == WHOLE) return true;
    return (row / window->part_block == column / window->part_block) == (window->part == DIAGONAL_BLOCKS);
}

/* Signalling NaNs, which any arithmetic changes. Each has its own payload, so that a copy shows too. */
static void fill_with_canaries(const struct image *image, enum type type)
{
    enum { PAYLOADS = 1 << 20 };
    if (type == TYPE_S || type == TYPE_C) {
        for (size_t i = 0; i < image->bytes / sizeof(uint32_t); i++)
            ((uint32_t *)image->before)[i] = 0x7fa00000 + i % PAYLOADS;
    } else {
        for (size_t i = 0; i < image->bytes / sizeof(uint64_t); i++)
            ((uint64_t *)image->before)[i] = 0x7ff4000000000000 + i % PAYLOADS;
    }
}

/* Triangles are diagonally dominant, which lets one bound serve for every method of solving. */
static void fill_operand(const struct window *window, bool unit, struct random *random)
{
    const double scale = window->triangular ? 1.0 / (double)window->rows : 1;
    FOR_EACH_ELEMENT (window, i, j) {
        double complex value = random_real(random);
        if (is_complex(window->type)) value += random_real(random) * I;
        value = window->triangular && i == j ? value + 2 * value / (cabs(value) + 0x1p-60) : value * scale;
        store_number(window->type, element_at(window, i, j), unit && i == j ? 1 : value);
    }
}

static bool is_read(const struct fixture *fixture, int64_t problem, int operand)
{
    const struct shape shape = operand_shape(&fixture->call, operand);
    const bool scaled_by_beta = shape.written && !fixture->call.uplo;
    return shape.read && (scaled_by_beta ? beta_of(fixture, problem) : alpha_of(fixture, problem)) != 0;
}

static void store_scalars(struct fixture *fixture, const struct argument *argument, char *array)
{
    const bool is_alpha = argument->offset == offsetof(struct call, alpha);
    const int64_t count = fixture->trial.scalars == SCALARS_PER_PROBLEM ? fixture->call.batch_count : 1;
    const size_t step = (is_alpha ? ALPHA_STRIDE : BETA_STRIDE) * type_size(fixture->call.type);
    for (int64_t i = 0; i < count; i++)
        store_number(fixture->call.type, array + i * step,
                     is_alpha ? alpha_of(fixture, i) : beta_of(fixture, i));
}

/* An empty problem has null pointers, and leading dimensions and increments that no other could have. */
static void store_entries(struct fixture *fixture, const struct argument *argument, char *array)
{
    for (int64_t i = 0; i < fixture->call.batch_count; i++) {
        const struct call call = call_of_problem(fixture, i);
        const bool empty = is_empty_problem(&call);
        if (argument->kind == ARG_DATA)
            ((void **)array)[i] = empty ? NULL : device_address(fixture, i, argument->operand);
        else if (argument->kind == ARG_SIZE)
            ((int32_t *)array)[i] = (int32_t)get_integer(&call, argument);
        else
            ((int32_t *)array)[i] = (int32_t)(empty ? -(i % 2) : device_ld(fixture, i, argument->operand));
    }
}

void fill_fixture(struct fixture *fixture)
{
    const struct description *description = describe(&fixture->call);
    const struct image *image = &fixture->image;
    struct random random = {fixture->trial.seed};
    bool has_shared_input = false;
    fill_with_canaries(image, fixture->call.type);
    for (int64_t problem = 0; problem < fixture->call.batch_count; problem++)
        for (int operand = 0; operand < description->operand_count; operand++) {
            const struct window window = open_window(fixture, image->before, problem, operand);
            const bool unit = window.triangular && fixture->call.diag == shoal_diagonal_unit;
            if (!is_read(fixture, problem, operand) || (operand == 0 && has_shared_input)) continue;
            fill_operand(&window, unit, &random);
            has_shared_input |= operand == 0 && fixture->trial.shared_input;
        }
    for (int i = 0; i < description->argument_count; i++) {
        const struct argument *argument = &description->arguments[i];
        const int region = fixture->argument_regions[i];
        char *array = region < 0 ? NULL : image->before + image->regions[region].offset;
        if (argument->kind == ARG_SCALAR)
            store_scalars(fixture, argument, array ? array : (char *)get_pointer(&fixture->call, argument));
        else if (array)
            store_entries(fixture, argument, array);
    }
}

struct fixture *create_fixture(const struct trial *trial)
{
    const struct call *call = &trial->call;
    struct fixture *fixture = allocate(1, sizeof *fixture);
    fixture->trial = *trial;
    fixture->call = *call;
    fixture->problems = allocate(call->batch_count, sizeof *fixture->problems);
    const struct problem_size common = {call->m.value, call->n.value, call->k.value};
    for (int64_t i = 0; i < call->batch_count; i++)
        fixture->problems[i].size = trial->size_count ? trial->sizes[i % trial->size_count] : common;
    if (lay_out(fixture) != shoal_status_success) {
        destroy_fixture(fixture);
        return NULL;
    }
    fill_fixture(fixture);
    return fixture;
}

void destroy_fixture(struct fixture *fixture)
{
    free_image(&fixture->image);
    free(fixture->problems);
    free(fixture);
}

static void release_fixture(void *fixture)
{
    destroy_fixture(fixture);
}

struct fixture *new_fixture(const struct trial *trial)
{
    struct fixture *fixture = create_fixture(trial);
    if (!fixture) fail_msg("%s", shoal_last_error());
    defer(release_fixture, fixture);
    return fixture;
}

void set_input(struct fixture *fixture, int64_t problem, int operand, number diagonal, number elsewhere)
{
    const struct window window = open_window(fixture, fixture->image.before, problem, operand);
    FOR_EACH_ELEMENT (&window, i, j)
        store_number(window.type, element_at(&window, i, j), i == j ? diagonal : elsewhere);
}

static void copy_inputs(struct fixture *fixture, int64_t to, int64_t from)
{
    for (int operand = fixture->trial.shared_input; operand < operand_count(&fixture->call); operand++) {
        const struct window source = open_window(fixture, fixture->image.before, from, operand);
        const struct window target = open_window(fixture, fixture->image.before, to, operand);
        FOR_EACH_ELEMENT (&source, i, j)
            memcpy(element_at(&target, i, j), element_at(&source, i, j), type_size(source.type));
    }
}

void repeat_problems(struct fixture *fixture, int period)
{
    for (int64_t i = period; i < fixture->call.batch_count; i++)
        copy_inputs(fixture, i, i % period);
}

shoal_status upload_fixture(const struct fixture *fixture, void *stream)
{
    return upload_image(&fixture->image, stream);
}

shoal_status call_fixture(shoal_handle handle, const struct fixture *fixture)
{
    const enum scalar_source source = fixture->trial.scalars;
    TRY(shoal_set_pointer_mode(handle,
                               source == HOST_SCALARS ? shoal_pointer_mode_host : shoal_pointer_mode_device));
    TRY(shoal_set_batch_alpha_stride(handle, source == SCALARS_PER_PROBLEM ? ALPHA_STRIDE : 0));
    TRY(shoal_set_batch_beta_stride(handle, source == SCALARS_PER_PROBLEM ? BETA_STRIDE : 0));
    return invoke(handle, &fixture->call);
}

shoal_status queue_fixture(shoal_handle handle, const struct fixture *fixture)
{
    TRY(upload_fixture(fixture, stream_of(handle)));
    return call_fixture(handle, fixture);
}

shoal_status run_fixture(shoal_handle handle, const struct fixture *fixture)
{
    TRY(queue_fixture(handle, fixture));
    return download_image(&fixture->image, stream_of(handle));
}
