/* Where the sizes of shoal-bench's variable-size batches come from. */
#include <string.h>

#include "bench_support.h"

static shoal_status add_sizes(struct workload *workload, const char *flags, const char *text)
{
    return add_command(workload, text_of("%s --sizes '%s'", flags, file_of("sizes.csv", text)));
}

static const struct bench_case *case_with_sizes(const char *flags, const char *text)
{
    struct workload *workload = new_workload();
    if (add_sizes(workload, flags, text) != shoal_status_success)
        fail_msg("%s: %s", text, shoal_last_error());
    return &workload->first->bench_case;
}

TEST(size_file, reads_the_same_however_it_was_saved)
{
    static const char *const files[] = {
        "m,n\n16,3\n1200,0\n",
        "m,n\n16,3\n1200,0",
        "\xEF\xBB\xBFm,n\r\n16,3\r\n1200,0\r\n",
        "m,n\r16,3\r1200,0\r",
        "sep=;\nM;N\n16,00;3\n1200;0\n",
        "n\tm\n3\t16\n0\t1200\n",
        "  m   n\n 16   3\n1200\t0\n",
        "\"m\", \"n\"\n\"16\", \" 3 \"\n1.2E+03,0.0\n",
        "Sizes m and n of the fronts,,\n,,\nm,n,\n16,3,\n,,\n\n1200,0,\n",
        "# fronts\nm,n\n16,3\n# the root\nm,n\n1200,0\n",
        "#,note,m,n\n1,\"a, \"\"b\"\"\nc\",16,3\n2,3\" pipe,1200,0\n",
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        const struct bench_case *bench_case = case_with_sizes("-f trsm_vbatched", files[i]);
        assert_int_equal(bench_case->call.batch_count, 2);
        const struct call first = problem_call(bench_case, 0), second = problem_call(bench_case, 1);
        if (first.m.value != 16 || first.n.value != 3 || second.m.value != 1200 || second.n.value != 0)
            fail_msg("misread: %s", files[i]);
    }
}

TEST(size_file, knows_other_spellings_of_a_heading)
{
    const struct call problem =
        problem_call(case_with_sizes("-f gemv_vbatched", "M,N,ldda,inc_x,Inc Y\n2,3,5,-2,7\n"), 0);
    assert_int_equal(problem.operands[0].ld.value, 5);
    assert_int_equal(problem.operands[1].ld.value, -2);
    assert_int_equal(problem.operands[2].ld.value, 7);
}

TEST(size_file, a_bad_row_is_named_by_its_line)
{
    static const char *const files[][2] = {
        {"m,n\n1,2\n\n3,x\n", "sizes.csv:4: n is 'x'"},
        {"m,n\n1,2\n3\n", "sizes.csv:3: n is missing"},
        {"m,n\n1.5,2\n", "sizes.csv:2: m is '1.5'"},
        {"m,n\nnan,2\n", "sizes.csv:2: m is 'nan'"},
        {"m;n\n1.000;2\n", "sizes.csv:2: m is '1.000', which reads two ways"},
        {"m,n\n1,024,2\n", "sizes.csv:2: 3 cells"},
        {"m,n\n2147483648,2\n", "sizes.csv:2: m is 2147483648"},
        {"m,n\n1,\"2\n3,4\n", "sizes.csv:2: a quote"},
        {"m,n\n1,2\n-1,2\n", "sizes.csv:3: shoal_strsm: m is -1"},
        {"m,n,ldb\n4,2,4\n5,2,4\n", "sizes.csv:3: shoal_strsm: ldb is 4"},
        {"m,n,M\n1,2,3\n", "sizes.csv:1: the header names M twice"},
        {"1,2\n3,4\n", "no header"},
        {"", "no header"},
        {"m,n\n", "no rows"},
        {"m,n\n#REF!,2\n", "sizes.csv:2: m is '#REF!'"},
        {"name,m,n\n#1,1,2\nTotal,1,2\n", "sizes.csv:3: a row called 'Total'"},
        {"m,k\n1,2\n", "no column n"},
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        assert_int_not_equal(add_sizes(new_workload(), "-f trsm_vbatched", files[i][0]),
                             shoal_status_success);
        assert_contains(shoal_last_error(), files[i][1]);
    }
}

TEST(size_file, missing_columns_come_from_flags_or_are_tight)
{
    const char *file = "m,n,lda\n3,4,9\n0,5,-1\n";
    const struct call gemm = problem_call(case_with_sizes("-f gemm_vbatched --ldc 7", file), 0);
    assert_int_equal(gemm.k.value, 4);
    assert_int_equal(gemm.operands[0].ld.value, 9);
    assert_int_equal(gemm.operands[1].ld.value, 4);
    assert_int_equal(gemm.operands[2].ld.value, 7);
    assert_int_equal(problem_call(case_with_sizes("-f gemm_vbatched -k 6", file), 0).k.value, 6);

    assert_status(add_sizes(new_workload(), "-f gemv_vbatched --batch_count 3", file),
                  shoal_status_invalid_value);
    assert_contains(shoal_last_error(), "has 2 problems");
}

TEST(size_file, distributions_have_their_ranges)
{
    const struct bench_case *uniform = case_of("-f gemv_vbatched -m 64 -n 8 --batch_count 5000");
    const struct bench_case *skewed =
        case_of("-f gemv_vbatched -m 64 -n 8 --batch_count 5000 --distribution skewed");
    int seen[65] = {0}, large = 0;
    for (int i = 0; i < 5000; i++) {
        const struct call a = problem_call(uniform, i), b = problem_call(skewed, i);
        assert_in_range(a.m.value, 1, 64);
        assert_in_range(b.m.value, 1, i % 100 ? 4 : 64);
        assert_in_range(b.n.value, 1, i % 100 ? 1 : 8);
        seen[a.m.value]++;
        large += b.m.value > 4;
    }
    for (int m = 1; m <= 64; m++)
        assert_in_range(seen[m], 40, 120);
    assert_in_range(large, 40, 50);
}
