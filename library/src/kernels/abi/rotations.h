/* rotg and rotmg, which the host computes in host pointer mode and a kernel otherwise. They work in double
 * precision for every type: a thread has only one of them to do. */
#pragma once

#include "kernels/abi/job.h"

#ifndef DEVICE_PASS
#include <math.h>
#endif

enum { ROTATION_OPERANDS = 5 };

struct rotations {
    int64_t count;
    struct view operands[ROTATION_OPERANDS]; /* a, b, c and s, or d1, d2, x1, y1 and param */
    bool is_modified, is_single, is_complex;
};

struct pair {
    double re, im;
};

HOST_DEVICE double absolute(double x)
{
    return x < 0 ? -x : x;
}

HOST_DEVICE double hypotenuse(double a, double b)
{
    const double larger = absolute(a) > absolute(b) ? absolute(a) : absolute(b);
    const double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
    const double square = a * scale * (a * scale) + b * scale * (b * scale);
#ifdef DEVICE_PASS
    return sqrt_f64(square) / scale;
#else
    return sqrt(square) / scale;
#endif
}

/* b becomes the one number from which c and s can be recovered. */
HOST_DEVICE void real_rotation(double *a, double *b, double *c, double *s)
{
    const bool a_leads = absolute(*a) > absolute(*b);
    const double r = *b == 0 ? *a : hypotenuse(*a, *b) * ((a_leads ? *a : *b) < 0 ? -1 : 1);
    *c = *b == 0 ? 1 : *a / r;
    *s = *b == 0 ? 0 : *b / r;
    *b = *b == 0 || a_leads ? *s : *c != 0 ? 1 / *c : 1;
    *a = r;
}

HOST_DEVICE void complex_rotation(struct pair *a, struct pair b, double *c, struct pair *s)
{
    const double size_of_a = hypotenuse(a->re, a->im), size = hypotenuse(size_of_a, hypotenuse(b.re, b.im));
    if (size_of_a == 0) { /* as rocBLAS has it */
        *a = b;
        *c = 0;
        s->re = 1, s->im = 0;
        return;
    }
    const struct pair phase = {a->re / size_of_a, a->im / size_of_a}, share = {b.re / size, b.im / size};
    *c = size_of_a / size;
    s->re = phase.re * share.re + phase.im * share.im;
    s->im = phase.im * share.re - phase.re * share.im;
    if (b.re != 0 || b.im != 0) a->re = phase.re * size, a->im = phase.im * size;
}

enum { FLAG, H11, H21, H12, H22, MODIFIED_PARAMETERS };

/* Keeps a scale factor d within a range of 2^24 either way, at the expense of its row of H. An infinite one
 * could never get there. */
HOST_DEVICE void bring_into_range(double *d, double *x, double h[MODIFIED_PARAMETERS], int first, int second)
{
    while (*d != 0 && *d - *d == 0 && (absolute(*d) <= 0x1p-24 || absolute(*d) >= 0x1p24)) {
        const double factor = absolute(*d) < 1 ? 0x1p-12 : 0x1p12;
        *d /= factor * factor;
        *x *= factor;
        h[first] *= factor;
        h[second] *= factor;
        h[FLAG] = -1;
    }
}

/* It fills in all of H, the elements that the flag implies too. */
HOST_DEVICE void modified_rotation(double *d1, double *d2, double *x1, double y1,
                                   double h[MODIFIED_PARAMETERS])
{
    const double p1 = *d1 * *x1, p2 = *d2 * y1, q1 = p1 * *x1, q2 = p2 * y1;
    const bool keeps_order = absolute(q1) > absolute(q2);
    h[FLAG] = *d1 >= 0 && p2 == 0 ? -2 : keeps_order ? 0 : 1;
    h[H11] = keeps_order ? 1 : p1 / p2;
    h[H21] = keeps_order ? -y1 / *x1 : -1;
    h[H12] = keeps_order ? p2 / p1 : 1;
    h[H22] = keeps_order ? 1 : *x1 / y1;
    if (h[FLAG] == -2) return;
    const double determinant = h[H11] * h[H22] - h[H12] * h[H21], first = keeps_order ? *d1 : *d2;
    if (*d1 < 0 || (keeps_order ? determinant <= 0 : q2 < 0)) {
        h[H11] = h[H21] = h[H12] = h[H22] = *d1 = *d2 = *x1 = 0;
        h[FLAG] = -1;
        return;
    }
    *d2 = (keeps_order ? *d2 : *d1) / determinant;
    *d1 = first / determinant;
    *x1 = (keeps_order ? *x1 : y1) * determinant;
    double unused = 0;
    bring_into_range(d1, x1, h, H11, H12);
    bring_into_range(d2, &unused, h, H21, H22);
}

/* The operand's storage, as reals. `parts` of them make one of its elements. */
HOST_DEVICE char *rotation_operand(const struct rotations *all, int operand, int64_t problem, int parts)
{
    const struct view *view = &all->operands[operand];
    if (view->indirect) return ((char *const *)view->base)[problem];
    return (char *)view->base + problem * view->stride * parts * (all->is_single ? 4 : 8);
}

HOST_DEVICE double load_real(const struct rotations *all, const char *reals, int index)
{
    return all->is_single ? ((const float *)reals)[index] : ((const double *)reals)[index];
}

HOST_DEVICE void store_real(const struct rotations *all, char *reals, int index, double value)
{
    if (all->is_single)
        ((float *)reals)[index] = (float)value;
    else
        ((double *)reals)[index] = value;
}

HOST_DEVICE void run_rotg(const struct rotations *all, int64_t problem)
{
    const int parts = 1 + all->is_complex;
    char *at_a = rotation_operand(all, 0, problem, parts), *at_b = rotation_operand(all, 1, problem, parts);
    char *at_c = rotation_operand(all, 2, problem, 1), *at_s = rotation_operand(all, 3, problem, parts);
    if (!at_a || !at_b || !at_c || !at_s) return;
    struct pair a = {load_real(all, at_a, 0), load_real(all, at_a, parts - 1)}, s;
    struct pair b = {load_real(all, at_b, 0), load_real(all, at_b, parts - 1)};
    double c;
    if (all->is_complex) {
        complex_rotation(&a, b, &c, &s);
        store_real(all, at_a, 1, a.im);
        store_real(all, at_s, 1, s.im);
    } else {
        real_rotation(&a.re, &b.re, &c, &s.re);
        store_real(all, at_b, 0, b.re);
    }
    store_real(all, at_a, 0, a.re);
    store_real(all, at_c, 0, c);
    store_real(all, at_s, 0, s.re);
}

/* The elements of H that the flag implies are not stored. */
HOST_DEVICE void run_rotmg(const struct rotations *all, int64_t problem)
{
    char *at_d1 = rotation_operand(all, 0, problem, 1), *at_d2 = rotation_operand(all, 1, problem, 1);
    char *at_x1 = rotation_operand(all, 2, problem, 1), *param = rotation_operand(all, 4, problem, 1);
    const char *at_y1 = rotation_operand(all, 3, problem, 1);
    if (!at_d1 || !at_d2 || !at_x1 || !at_y1 || !param) return;
    double d1 = load_real(all, at_d1, 0), d2 = load_real(all, at_d2, 0), x1 = load_real(all, at_x1, 0);
    double h[MODIFIED_PARAMETERS];
    modified_rotation(&d1, &d2, &x1, load_real(all, at_y1, 0), h);
    store_real(all, at_d1, 0, d1);
    store_real(all, at_d2, 0, d2);
    store_real(all, at_x1, 0, x1);
    for (int i = FLAG; i < MODIFIED_PARAMETERS; i++)
        if (i == FLAG || h[FLAG] == -1 || h[FLAG] == (i == H11 || i == H22)) store_real(all, param, i, h[i]);
}

HOST_DEVICE void generate_rotation(const struct rotations *all, int64_t problem)
{
    if (all->is_modified)
        run_rotmg(all, problem);
    else
        run_rotg(all, problem);
}
