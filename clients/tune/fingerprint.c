#include "fingerprint.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static const struct placement *output_of(const struct fingerprint *fingerprint)
{
    return &fingerprint->operands->placements[fingerprint->operands->count - 1];
}

/* No product takes int32, but its bytes are as good. */
static enum type part_type(const struct fingerprint *fingerprint)
{
    const enum type type = output_of(fingerprint)->shape.type;
    return type == TYPE_INT32 ? TYPE_I : real_type(type);
}

/* On the device, the weights follow. */
static size_t product_bytes(const struct fingerprint *fingerprint)
{
    return FINGERPRINT_LENGTH * type_size(sum_type(part_type(fingerprint)));
}

static int64_t real_count(const struct fingerprint *fingerprint)
{
    return (int64_t)output_of(fingerprint)->bytes / (int64_t)type_size(part_type(fingerprint));
}

static shoal_status copy_now(const struct fingerprint *fingerprint, void *to, const void *from, size_t bytes)
{
    void *stream = fingerprint->operands->context->stream;
    TRY(backend_copy(to, bytes, from, bytes, bytes, 1, stream));
    return backend_synchronize(stream);
}

shoal_status open_fingerprint(struct fingerprint *fingerprint, const struct operands *operands)
{
    *fingerprint = (struct fingerprint){.operands = operands};
    const enum type type = part_type(fingerprint);
    const size_t size = type_size(type), weights = (size_t)(real_count(fingerprint) / FINGERPRINT_LENGTH + 1);
    TRY(backend_malloc((void **)&fingerprint->on_device, product_bytes(fingerprint) + weights * size));

    char *host = malloc(weights * size);
    if (!host) return out_of_memory();
    for (size_t i = 0; i < weights; i++) {
        const double fraction = random_fraction(i);
        store(type, host + i * size,
              (fraction + copysign(0.5, fraction)) *
                  (type == TYPE_I ? 2 : 1)); /* no element may count for little */
    }
    const shoal_status status =
        copy_now(fingerprint, fingerprint->on_device + product_bytes(fingerprint), host, weights * size);
    free(host);
    return status;
}

void close_fingerprint(struct fingerprint *fingerprint)
{
    if (fingerprint->on_device) backend_free(fingerprint->on_device);
}

static shoal_status add_columns(const struct fingerprint *fingerprint, int64_t rows, int64_t first,
                                int64_t columns)
{
    if (rows == 0 || columns == 0) return shoal_status_success;
    const enum type type = part_type(fingerprint);
    const size_t size = type_size(type);
    char *a = output_of(fingerprint)->device + first * FINGERPRINT_LENGTH * size;
    char *weights = fingerprint->on_device + product_bytes(fingerprint) + first * size;
    return add_product_on_device(fingerprint->operands->context, type, shoal_operation_none, rows, columns, a,
                                 FINGERPRINT_LENGTH, weights, fingerprint->on_device);
}

static bool agrees_with_trusted(const struct fingerprint *fingerprint, int64_t length)
{
    double squares = 0;
    for (int64_t i = 0; i < length; i++)
        squares += fingerprint->trusted[i] * fingerprint->trusted[i];
    const enum type type = part_type(fingerprint);
    const double rounding =
        256 * (is_single(type) ? FLT_EPSILON : DBL_EPSILON) + 4 * (double)narrowing_error(type, 1);
    const double tolerance = rounding * sqrt(squares / (double)length);
    for (int64_t i = 0; i < length; i++)
        if (!(fabs(fingerprint->latest[i] - fingerprint->trusted[i]) <= tolerance)) return false;
    return isfinite(tolerance);
}

shoal_status take_fingerprint(struct fingerprint *fingerprint, bool *agrees)
{
    const enum type type = sum_type(part_type(fingerprint));
    const size_t size = type_size(type);
    const int64_t whole = real_count(fingerprint) / FINGERPRINT_LENGTH;
    const int64_t rest = real_count(fingerprint) % FINGERPRINT_LENGTH;
    TRY(backend_fill(fingerprint->on_device, 0, FINGERPRINT_LENGTH * size,
                     fingerprint->operands->context->stream));
    TRY(add_columns(fingerprint, FINGERPRINT_LENGTH, 0, whole));
    TRY(add_columns(fingerprint, rest, whole, 1));

    double product[FINGERPRINT_LENGTH];
    TRY(copy_now(fingerprint, product, fingerprint->on_device, FINGERPRINT_LENGTH * size));
    for (size_t i = 0; i < FINGERPRINT_LENGTH; i++)
        fingerprint->latest[i] = creal(load(type, (const char *)product + i * size));
    *agrees = fingerprint->has_trusted && agrees_with_trusted(fingerprint, whole ? FINGERPRINT_LENGTH : rest);
    return shoal_status_success;
}

void trust_fingerprint(struct fingerprint *fingerprint)
{
    memcpy(fingerprint->trusted, fingerprint->latest, sizeof fingerprint->trusted);
    fingerprint->has_trusted = true;
}
