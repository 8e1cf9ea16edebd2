#include "nn/text/lines.h"
#include "tests/nn/text/files.h"

#include <gio/gio.h>

static GString *append_gzip(GString *file, const char *bytes, size_t size)
{
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
    g_autofree char *packed = g_malloc(size + 1024);
    gsize used = 0, made = 0;
    ck_assert(g_converter_convert(G_CONVERTER(gzip), bytes, size, packed, size + 1024,
                                  G_CONVERTER_INPUT_AT_END, &used, &made,
                                  NULL) == G_CONVERTER_FINISHED);
    return g_string_append_len(file, packed, made);
}

static void expect_refusal(const char *bytes, size_t size, const char *cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_lines_read(test_file("file", bytes, size), NULL, &error));
    assert_contains(error->message, cause);
}

TEST(gzip_gives_the_same_lines_through_any_number_of_blocks_and_streams)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 60000; i++)
        g_string_append_printf(text, "第%d行\r\n", i);
    g_autoptr(GString) file = append_gzip(g_string_new(NULL), text->str, 100001);
    append_gzip(file, text->str + 100001, text->len - 100001);
    g_autoptr(nn_lines) lines = nn_lines_read(test_file("file", file->str, file->len), NULL, NULL);
    ck_assert_int_eq(lines->count, 60000);
    g_autofree char *joined = g_strjoinv("\r\n", lines->text);
    ck_assert(strlen(joined) == text->len - 2 && g_str_has_prefix(text->str, joined));

    expect_refusal(file->str, file->len - 1, "the gzip file is cut short");
    file->str[file->len - 6] ^= 1;
    expect_refusal(file->str, file->len, "the gzip file is damaged");
}

TEST(gzip_may_hold_another_encoding)
{
    g_autoptr(GString) file = append_gzip(g_string_new(NULL), "\xFF\xFEh\0i\0\n\0", 8);
    g_autoptr(nn_lines) lines =
        nn_lines_read(test_file("file", file->str, file->len), "UTF-16", NULL);
    ck_assert_str_eq(lines->text[0], "hi");
}

TEST(an_archive_or_a_workbook_is_refused_by_its_name)
{
    expect_refusal("PK\3\4\24\0", 6, "a zip file, such as an archive or an xlsx workbook");
    expect_refusal("\xD0\xCF\x11\xE0\xA1", 5, "an xls workbook");
    expect_refusal("BZh91AY&SY\xff", 11, "bunzip2");
    char tar[512] = "pairs.tsv";
    memcpy(tar + 257, "ustar", sizeof "ustar");
    g_autoptr(GString) file = append_gzip(g_string_new(NULL), tar, sizeof tar);
    expect_refusal(file->str, file->len, "a tar archive");

    g_autofree char *mustard = g_strdup_printf("%256smustard\n", "");
    g_autoptr(nn_lines) lines = nn_lines_read(test_file("file", mustard, -1), NULL, NULL);
    ck_assert_int_eq(lines->count, 1);
}
