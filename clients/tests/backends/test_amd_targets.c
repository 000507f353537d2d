/* Which AMD cards a build accepts. */
#include "backend/gpu/amd_targets.h"
#include "harness/harness.h"
#include "kernels/abi/registry.h"

TEST(amd_targets, a_processor_must_match_in_full)
{
    assert_true(has_code_for("gfx908 gfx90a gfx1030", "gfx90a:sramecc+:xnack-"));
    assert_true(has_code_for("gfx908 gfx90a gfx1030", "gfx1030"));
    assert_false(has_code_for("gfx908 gfx90a gfx1030", "gfx1031"));
    assert_false(has_code_for("gfx1030", "gfx103"));
    assert_false(has_code_for("gfx1030", ""));
}

TEST(amd_targets, a_mode_that_the_target_names_must_be_the_cards)
{
    assert_true(has_code_for("gfx90a:xnack-", "gfx90a:sramecc+:xnack-"));
    assert_false(has_code_for("gfx90a:xnack+", "gfx90a:sramecc+:xnack-"));
    assert_false(has_code_for("gfx90a:sramecc-:xnack-", "gfx90a:sramecc+:xnack-"));
    assert_true(has_code_for("gfx90a:xnack+ gfx90a:xnack-", "gfx90a:sramecc+:xnack-"));
}

TEST(amd_targets, a_generic_target_serves_its_members)
{
    assert_true(has_code_for("gfx11-generic", "gfx1102"));
    assert_true(has_code_for("gfx11-generic", "gfx1151"));
    assert_true(has_code_for("gfx9-4-generic:xnack-", "gfx950:sramecc+:xnack-"));
    assert_false(has_code_for("gfx9-generic", "gfx90a:sramecc+:xnack-"));
    assert_false(has_code_for("gfx10-3-generic gfx12-generic", "gfx1100"));
}

TEST(amd_targets, matrix_units_follow_the_processor)
{
    assert_int_equal(amd_features("gfx908"), AMD_CARD | MATRIX_F16 | MATRIX_BF16 | MATRIX_F32);
    assert_int_equal(amd_features("gfx942"), amd_features("gfx908") | MATRIX_F64);
    assert_int_equal(amd_features("gfx1100"), AMD_CARD);
}
