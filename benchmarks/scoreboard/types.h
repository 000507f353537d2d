/* The element types and the options of BLAS. The referee includes no library's header, so it has its own. */
#pragma once

#include <stddef.h>

enum class Precision { F16, BF16, F32, F64, I32 };

struct Type {
    const char *name;
    Precision precision;
    int parts; /* 2 if complex */
    size_t bytes;
};

constexpr Type HALF{"f16", Precision::F16, 1, 2};
constexpr Type BFLOAT16{"bf16", Precision::BF16, 1, 2};
constexpr Type FLOAT{"s", Precision::F32, 1, 4};
constexpr Type DOUBLE{"d", Precision::F64, 1, 8};
constexpr Type FLOAT_COMPLEX{"c", Precision::F32, 2, 8};
constexpr Type DOUBLE_COMPLEX{"z", Precision::F64, 2, 16};
constexpr Type INDEX{"index", Precision::I32, 1, 4};

inline Type real_type_of(Type type)
{
    return type.precision == Precision::F64 ? DOUBLE : FLOAT;
}

inline bool is_16_bit(Type type)
{
    return type.bytes == 2;
}

/* MAGMA and shoalBLAS number their options as CBLAS does. */
struct Option {
    int nvidia, cblas;

    bool operator==(Option other) const
    {
        return cblas == other.cblas;
    }
};

constexpr Option NO_TRANSPOSE{0, 111}, TRANSPOSE{1, 112}, CONJUGATE_TRANSPOSE{2, 113};
constexpr Option LOWER{0, 122}, UPPER{1, 121};
constexpr Option NON_UNIT{0, 131};
constexpr Option LEFT{0, 141}, RIGHT{1, 142};

/* A real constant in every type: a real type reads only the first part, and 16-bit gemm takes floats. */
struct Scalar {
    alignas(8) float floats[2];
    alignas(16) double doubles[2];

    constexpr explicit Scalar(float value) : floats{value, 0}, doubles{value, 0}
    {
    }

    const void *as(Type type) const
    {
        return type.precision == Precision::F64 ? static_cast<const void *>(doubles) : floats;
    }
};

inline constexpr Scalar ZERO(0), ONE(1);
