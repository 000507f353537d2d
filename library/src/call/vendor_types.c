#include "call/vendor_types.h"

#include "call/datatypes.h"

/* From 64 on they are cuBLAS's compute types. Those that allow less precision get the full one. */
static shoal_datatype our_datatype(int theirs)
{
    /* clang-format off */
    switch (theirs) {
    case 0: case 68: case 69: case 74: case 75: case 77: case 78: return shoal_datatype_f32_r;
    case 1: case 70: case 71: case 79: return shoal_datatype_f64_r;
    case 2: case 64: case 65: return shoal_datatype_f16_r;
    case 3: return shoal_datatype_i8_r;
    case 4: return shoal_datatype_f32_c;
    case 5: return shoal_datatype_f64_c;
    case 10: case 72: case 73: return shoal_datatype_i32_r;
    case 14: return shoal_datatype_bf16_r;
    default: return (shoal_datatype)theirs;
    }
    /* clang-format on */
}

bool set_ex_types(struct call *call, const int datatypes[TYPE_FLAG_COUNT])
{
    shoal_datatype types[TYPE_FLAG_COUNT];
    for (int flag = 0; flag < TYPE_FLAG_COUNT; flag++)
        types[flag] = our_datatype(datatypes[flag]);
    if (call->routine == GEMM_EX) {
        call->operands[describe(call)->output] = call->operands[describe(call)->reused];
        types[D_TYPE] = types[C_TYPE];
        for (enum type type = TYPE_C; type <= TYPE_Z; type++)
            if (types[A_TYPE] == datatype_of(type) && types[COMPUTE_TYPE] == datatype_of(real_type(type)))
                types[COMPUTE_TYPE] = types[A_TYPE];
    }
    return choose_types(call, types, describe(call)->type_flags);
}
