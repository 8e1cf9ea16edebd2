#include "nn/base/file.h"
#include "tests/nn/text/files.h"

#include <signal.h>
#include <sys/resource.h>

static void assert_only_file_holds(const char *path, const char *expected)
{
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    ck_assert_str_eq(text, expected);
    g_autoptr(GDir) folder = g_dir_open(test_folder(), 0, NULL);
    ck_assert_ptr_nonnull(g_dir_read_name(folder));
    ck_assert_ptr_null(g_dir_read_name(folder));
}

TEST(a_write_takes_over_what_a_killed_one_left)
{
    const char *path = test_file("a", "old", -1);
    test_file("a.gradus-partial", "half of a longer text", -1);
    ck_assert(nn_file_write(path, "new", 3, NULL));
    assert_only_file_holds(path, "new");
}

TEST(a_write_that_runs_out_of_room_leaves_the_earlier_file)
{
    static const char large[100000];
    const char *path = test_file("a", "old", -1);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, limit.rlim_max});
    g_autoptr(GError) error = NULL;
    bool written = nn_file_write(path, large, sizeof large, &error);
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert(!written);
    assert_contains(error->message, path);
    assert_contains(error->message, "File too large");
    assert_only_file_holds(path, "old");
}

TEST(checking_a_path_changes_nothing)
{
    const char *path = test_file("a", "old", -1);
    ck_assert(nn_file_check_writable(path, NULL));
    g_autofree char *inside_a_file = g_build_filename(path, "b", NULL);
    ck_assert(!nn_file_check_writable(inside_a_file, NULL));
    assert_only_file_holds(path, "old");
}
