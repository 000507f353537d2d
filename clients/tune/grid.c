#include "grid.h"

#include <math.h>

#include "reference/example.h"
#include "run/values.h"

/* An operation's shapes: each `first` as m with each `second` as n and k, and those that are listed whole. A
 * zero ends a list. */
struct grid {
    int64_t first[13], second[8];
    int64_t besides[44][3];
    int64_t large[18][3]; /* also timed in a batch of many waves */
    int scattered;        /* random shapes, since round sizes flatter the kernels whose tiles they fill */
    int lopsided;         /* random shapes whose sizes have nothing to do with each other */
    int middling;         /* single problems of about one wave, where the best tile changes most often */
    int room;             /* how many times larger than a full batch a point may be */
};

static const struct grid triangular_grid = {
    .first = {4, 8, 16, 24, 32, 48, 64, 128, 256, 512, 1024, 4096},
    .second = {1, 4, 16, 32, 64, 512, 32768},
    .besides = {{8, 8},       {12, 12},   {24, 24},     {48, 48},     {72, 1},      {80, 80},
                {96, 1},      {96, 96},   {128, 128},   {160, 160},   {256, 256},   {384, 384},
                {384, 8192},  {768, 768}, {1024, 1024}, {1024, 4096}, {1536, 1536}, {2048, 256},
                {2048, 2048}, {3072, 96}, {4096, 4096}, {6144, 64}},
    .large = {{32, 32},
              {64, 64},
              {72, 1},
              {96, 96},
              {128, 128},
              {160, 160},
              {256, 1},
              {256, 256},
              {384, 32768},
              {512, 4},
              {512, 512},
              {1024, 1024},
              {2048, 2048},
              {4096, 4096},
              {4096, 8192},
              {8192, 1},
              {8192, 64}},
    .scattered = 120,
    .lopsided = 150,
    .room = 5};

static const struct grid level_2_grid = {
    .first = {4, 8, 16, 32, 128, 1024, 16384},
    .second = {4, 16, 64, 512, 4096, 262144},
    .besides = {{8, 8, 8}, {32, 32, 32}, {64, 64, 64}, {80, 160, 160}, {256, 256, 256}, {4096, 4096, 4096}},
    .large = {{8, 8, 8},
              {32, 32, 32},
              {32, 2048, 2048},
              {80, 160, 160},
              {128, 128, 128},
              {512, 512, 512},
              {2048, 32, 32},
              {8192, 4096, 4096}},
    .scattered = 60,
    .lopsided = 150,
    .room = 3};

static const struct grid square_grid = {.besides = {{4, 4},
                                                    {8, 8},
                                                    {16, 16},
                                                    {24, 24},
                                                    {32, 32},
                                                    {48, 48},
                                                    {64, 64},
                                                    {96, 96},
                                                    {128, 128},
                                                    {192, 192},
                                                    {256, 256},
                                                    {512, 512},
                                                    {1024, 1024},
                                                    {2048, 2048}},
                                        .large = {{64, 64}, {128, 128}, {256, 256}, {512, 512}, {4096, 4096}},
                                        .scattered = 30,
                                        .room = 3};

static const struct grid gemm_grid = {
    .besides = {{4, 4, 4},          {8, 8, 8},          {16, 16, 16},       {32, 32, 32},
                {64, 64, 64},       {128, 128, 128},    {256, 256, 256},    {512, 512, 512},
                {1024, 1024, 1024}, {2048, 2048, 2048}, {4096, 4096, 4096}, {16, 16, 256},
                {64, 64, 8},        {256, 256, 16},     {2048, 2048, 64},   {4096, 4096, 512},
                {8, 256, 256},      {256, 8, 256},      {32, 1024, 256},    {1024, 32, 256},
                {4096, 8, 4096},    {8, 8, 262144},     {32, 32, 65536},    {128, 128, 16384},
                {512, 512, 8192},   {12, 12, 12},       {24, 24, 24},       {48, 48, 48},
                {80, 80, 80},       {12, 20, 262144},   {24, 24, 1024},     {6, 6, 6},
                {192, 192, 192},    {384, 384, 384},    {768, 768, 768},    {1280, 1280, 1280},
                {1536, 1536, 1536}, {1 << 20, 4, 4},    {1 << 18, 16, 16},  {4, 1 << 20, 4},
                {16, 1 << 18, 16},  {2048, 2048, 4}},
    .large =
        {{32, 32, 32}, {80, 80, 80}, {128, 128, 128}, {256, 256, 256}, {512, 512, 512}, {8192, 4096, 384}},
    .scattered = 80,
    .lopsided = 240,
    .middling = 120,
    .room = 7};

static const struct grid vector_grid = {.first = {8, 32, 128, 512, 2048, 16384, 131072, 1048576, 16777216},
                                        .second = {1},
                                        .scattered = 20,
                                        .room = 3};

/* By the sizes that are free. */
static const struct grid *grid_of(enum operation operation)
{
    const int free =
        is_free_size(operation, BY_M) + is_free_size(operation, BY_N) + is_free_size(operation, BY_K);
    if (operations[operation].is_triangular)
        return operations[operation].is_sequential ? &square_grid : &triangular_grid;
    return free == 1 ? &vector_grid : free == 2 ? &level_2_grid : &gemm_grid;
}

static int64_t size_in(struct grid_point point, int size)
{
    const int64_t sizes[] = {point.m, point.n, point.k};
    return size == SIZE_IS_ONE ? 1 : sizes[size];
}

struct grid_point constrain_point(enum operation operation, struct grid_point point)
{
    const int *sizes = operations[operation].sizes;
    if (!is_free_size(operation, BY_M) && point.m > 1)
        point.k = point.m; /* grids list their one size first */
    return (struct grid_point){size_in(point, sizes[0]), size_in(point, sizes[1]), size_in(point, sizes[2]),
                               point.batch};
}

double problem_bytes(enum operation operation, enum type type, struct grid_point point)
{
    const bool in_place = operations[operation].is_triangular;
    const int64_t elements = point.m * point.k + point.m * point.n + (in_place ? 0 : point.k * point.n);
    return (double)elements * (double)type_size(type);
}

/* Adds the shape in up to four batches: one that fills the device, a sixteenth of that, and a single problem,
 * or a few if it is tiny. Large triangles with few columns also get a deeper batch, since only that fills the
 * device. */
static int add_shape(enum operation operation, enum type type, double bytes, struct grid_point shape,
                     struct grid_point *points)
{
    enum {
        SMALLEST_LONE_PROBLEM = 4096,
        DEEPER = 4,
        FEW_COLUMNS = 16,
        FEW_PROBLEMS = 512,
        SOME_PROBLEMS = 32
    };
    shape = constrain_point(operation, shape);
    const double each = problem_bytes(operation, type, shape);
    if (each > grid_of(operation)->room * bytes) return 0;

    const int64_t full = (int64_t)ceil(bytes / each);
    const bool shallow = grid_of(operation) == &triangular_grid && shape.n <= FEW_COLUMNS &&
                         full >= SOME_PROBLEMS && full <= FEW_PROBLEMS;
    const int64_t batches[] = {shallow ? DEEPER * full : 0, full > 2 ? full : 0,
                               full / 16 > 2 ? full / 16 : 0, full <= SMALLEST_LONE_PROBLEM ? 1 : full / 256};
    int count = 0;
    for (size_t i = 0; i < sizeof batches / sizeof *batches; i++) {
        shape.batch = batches[i];
        if (shape.batch > 0) points[count++] = shape;
    }
    return count;
}

static int add_large_shape(enum operation operation, enum type type, double bytes, struct grid_point shape,
                           struct grid_point *point)
{
    enum { USUAL = 6, MOST = 9 }; /* times `bytes` */
    *point = constrain_point(operation, shape);
    const double each = problem_bytes(operation, type, *point);
    point->batch = (int64_t)fmax(1, USUAL * bytes / each);
    return each <= MOST * bytes;
}

/* Between the bounds, evenly on a logarithmic scale. */
static double draw(uint64_t key, double least, double most)
{
    return least * pow(most / least, random_fraction(key) + 0.5);
}

/* Most are roughly square, and in batches of any depth. */
static int add_scattered_shape(enum operation operation, enum type type, double bytes, int index,
                               struct grid_point *point)
{
    const uint64_t key = 8 * (uint64_t)index;
    const double m = draw(key, 5, 3000), spread = index % 3 ? 2 : 64;
    const double n = draw(key + 1, m / spread, m * spread), k = draw(key + 2, m / spread, m * spread);
    *point = constrain_point(operation, (struct grid_point){lround(m), lround(n) + 2, lround(k) + 2, 1});
    const double each = problem_bytes(operation, type, *point);
    point->batch = lround(fmax(1, draw(key + 3, bytes / 8, 3 * bytes) / each));
    return each <= 3 * bytes;
}

/* Two in three are one problem, whose time is mostly latency or an idle part of the device. */
static int add_lopsided_shape(enum operation operation, enum type type, double bytes, int index,
                              struct grid_point *point)
{
    const uint64_t key = 8 * (uint64_t)index + 4;
    const bool is_batch = index % 3 == 0;
    const double least = index % 3 == 1 ? 48 : 2, most = is_batch ? 400 : 6000;
    *point = constrain_point(operation, (struct grid_point){lround(draw(key, least, most)),
                                                            lround(draw(key + 1, least, most)),
                                                            lround(draw(key + 2, least / 2, most)), 1});
    const double each = problem_bytes(operation, type, *point);
    if (is_batch) point->batch = lround(fmax(1, draw(key + 3, bytes / 256, 3 * bytes) / each));
    return each <= 3 * bytes;
}

static int add_middling_shape(enum operation operation, enum type type, double bytes, int index,
                              struct grid_point *point)
{
    const uint64_t key = 8 * (uint64_t)index + (1 << 20);
    const double order = draw(key, 128, 1400), aspect = index % 2 ? 1 : draw(key + 1, 0.2, 5);
    const double k = order * (index % 2 ? 1 : draw(key + 2, 0.5, 4));
    *point = constrain_point(
        operation, (struct grid_point){lround(order * aspect), lround(order / aspect), lround(k), 1});
    return problem_bytes(operation, type, *point) <= 3 * bytes;
}

int lay_out_grid(enum operation operation, enum type type, double bytes, struct grid_point *points)
{
    const struct grid *grid = grid_of(operation);
    int count = 0;
    for (const int64_t *m = grid->first; *m; m++)
        for (const int64_t *other = grid->second; *other; other++)
            count +=
                add_shape(operation, type, bytes, (struct grid_point){*m, *other, *other, 1}, points + count);
    for (int i = 0; grid->besides[i][0]; i++) {
        const int64_t *size = grid->besides[i];
        count += add_shape(operation, type, bytes, (struct grid_point){size[0], size[1], size[2], 1},
                           points + count);
    }
    for (int i = 0; i < grid->scattered; i++)
        count += add_scattered_shape(operation, type, bytes, i, points + count);
    for (int i = 0; i < grid->lopsided; i++)
        count += add_lopsided_shape(operation, type, bytes, i, points + count);
    for (int i = 0; i < grid->middling; i++)
        count += add_middling_shape(operation, type, bytes, i, points + count);
    for (int i = 0; grid->large[i][0]; i++) {
        const int64_t *size = grid->large[i];
        count += add_large_shape(operation, type, bytes, (struct grid_point){size[0], size[1], size[2], 1},
                                 points + count);
    }
    return count;
}

struct bench_case case_at(enum operation operation, enum type type, struct grid_point point)
{
    struct bench_case bench_case = {.call = example_call(operation, type), .alpha = 1, .beta = 1};
    struct call *call = &bench_case.call;
    bench_case.in_place = describe(call)->reused >= 0 && is_free_size(operation, BY_N);
    set_job_sizes(call, operation, point.m, point.n, point.k);
    call->layout = STRIDED;
    call->batch_count = point.batch;
    for (int i = 0; i < operand_count(call); i++) {
        const struct shape shape = operand_shape(call, i);
        call->operands[i].ld.value = shape.storage == PACKED ? 0 : shape.rows.value;
        call->operands[i].stride = shape.rows.value * shape.columns.value;
    }
    return bench_case;
}
