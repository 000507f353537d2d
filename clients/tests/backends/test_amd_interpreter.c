/* The interpreter of AMD's machine code, on listings that are small enough to read. */
#include <string.h>

#include "amd/interpreter.h"
#include "backend/backend.h"
#include "harness/harness.h"
#include "harness/process.h"

enum { LANES = 64 };

static const struct kernel kernel = {
    .name = "sample", .threads = LANES, .shared_bytes = 16, .argument_bytes = sizeof(void *)};

/* The code starts with the address of `results` in s[2:3], and each lane's offset into it in v1. */
static shoal_status run_code(const char *code, uint32_t results[LANES])
{
    file_of("sample.s", text_of("\t.amdgcn_target gfx90a\n"
                                "\t.amdhsa_user_sgpr_count 2\n"
                                "\t.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
                                ".end_amdhsa_kernel\n"
                                "\ts_load_dwordx2 s[2:3], s[0:1], 0x0 // 0\n"
                                "\tv_lshlrev_b32_e32 v1, 2, v0 // 8\n"
                                "%s"
                                "\ts_endpgm // FFC\n",
                                code));
    interpret_amd_code(temporary_path(""));
    void *memory = on_device(memset(results, 0, LANES * sizeof *results), LANES * sizeof *results);
    assert_success(backend_load(&kernel, &(int){0}));
    const shoal_status status = backend_launch(&kernel, 1, &memory, AFTER, NULL);
    from_device(results, memory, LANES * sizeof *results);
    return status;
}

static void assert_stops(const char *code, const char *cause, const char *instruction)
{
    uint32_t results[LANES];
    assert_int_not_equal(run_code(code, results), shoal_status_success);
    assert_contains(shoal_last_error(), "sample");
    assert_contains(shoal_last_error(), cause);
    assert_contains(shoal_last_error(), instruction);
}

TEST(amd_interpreter, a_bit_field_of_width_32_is_empty_as_on_the_hardware)
{
    uint32_t results[LANES];
    assert_success(run_code("\tv_bfe_u32 v2, -1, 0, v0 // C\n"
                            "\tglobal_store_dword v1, v2, s[2:3] // 14\n",
                            results));
    assert_int_equal(results[31], 0x7fffffff);
    assert_int_equal(results[32], 0);
}

TEST(amd_interpreter, inactive_lanes_store_nothing)
{
    uint32_t results[LANES];
    assert_success(run_code("\tv_cmp_gt_u32_e32 vcc, 40, v0 // C\n"
                            "\ts_and_saveexec_b64 s[4:5], vcc // 10\n"
                            "\tglobal_store_dword v1, v0, s[2:3] // 14\n",
                            results));
    assert_int_equal(results[39], 39);
    assert_int_equal(results[40], 0);
}

TEST(amd_interpreter, loads_in_flight_together_share_a_wait)
{
    uint32_t results[LANES];
    const struct load_counts before = amd_load_counts();
    assert_success(run_code("\tglobal_load_dword v2, v1, s[2:3] // C\n"
                            "\tglobal_load_dword v3, v1, s[2:3] // 14\n"
                            "\ts_waitcnt vmcnt(1) // 1C\n"
                            "\ts_waitcnt vmcnt(0) // 20\n"
                            "\tglobal_load_dword v4, v1, s[2:3] // 24\n"
                            "\ts_waitcnt vmcnt(0) // 2C\n",
                            results));
    assert_int_equal(amd_load_counts().loads - before.loads, 3);
    assert_int_equal(amd_load_counts().waits - before.waits, 2);
}

TEST(amd_interpreter, names_an_unknown_instruction_or_modifier)
{
    assert_stops("\tv_sin_f32_e32 v2, v0 // C\n", "unknown instruction", "v_sin_f32");
    assert_stops("\tv_add_f32_e64 v2, v0, v0 clamp // C\n", "unknown instruction", "clamp");
}

TEST(amd_interpreter, names_an_access_out_of_bounds)
{
    assert_stops("\tglobal_load_dword v2, v1, s[2:3] offset:4 // C\n", "outside the device's", "offset:4");
    assert_stops("\tglobal_store_dword v1, v0, s[2:3] offset:-4 // C\n", "outside the device's", "offset:-4");
    assert_stops("\tds_write_b32 v1, v0 // C\n", "outside shared memory", "ds_write_b32");
    assert_stops("\tscratch_store_dword off, v0, off // C\n", "outside scratch memory", "scratch_store");
}
