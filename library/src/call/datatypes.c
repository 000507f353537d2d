#include "call/datatypes.h"

#include <string.h>

shoal_datatype datatype_of(enum type type)
{
    static const shoal_datatype datatypes[] = {
        shoal_datatype_f32_r, shoal_datatype_f64_r, shoal_datatype_f32_c,
        shoal_datatype_f64_c, shoal_datatype_f16_r, shoal_datatype_bf16_r,
        shoal_datatype_i8_r,  shoal_datatype_i32_r, shoal_datatype_invalid};
    return datatypes[type];
}

const char *datatype_name(shoal_datatype datatype)
{
    static const char *const names[] = {
        "f16_r", "f32_r", "f64_r", "f16_c", "f32_c", "f64_c",  [10] = "i8_r", "u8_r", "i32_r",
        "u32_r", "i8_c",  "u8_c",  "i32_c", "u32_c", "bf16_r", "bf16_c",      "f8_r", "bf8_r"};
    const size_t place = (size_t)datatype - shoal_datatype_f16_r;
    return place < sizeof names / sizeof *names ? names[place] : NULL;
}

const char *type_flag_name(enum type_flag flag)
{
    static const char *const names[TYPE_FLAG_COUNT] = {"a_type", "b_type", "c_type", "d_type",
                                                       "compute_type"};
    return names[flag];
}

static bool has_types(const struct call *call, const shoal_datatype types[], unsigned given)
{
    FOR_EACH_TYPE_FLAG (flag, given & describe(call)->type_flags)
        if (datatype_of(flagged_type(call, flag)) != types[flag]) return false;
    return describe(call)->type_flags && call_exists(call);
}

bool choose_types(struct call *call, const shoal_datatype types[TYPE_FLAG_COUNT], unsigned given)
{
    struct call tried = *call;
    for (; tried.routine < ROUTINE_COUNT; tried.routine++) {
        if (strcmp(descriptions[tried.routine][PLAIN].name, descriptions[call->routine][PLAIN].name) != 0)
            continue;
        for (tried.type = 0; tried.type < TYPE_COUNT; tried.type++) {
            if (!has_types(&tried, types, given)) continue;
            *call = tried;
            return true;
        }
    }
    return false;
}
