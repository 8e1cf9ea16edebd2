#include "nn/text/lines.h"
#include "tests/nn/text/files.h"

#include <unistd.h>

static void expect_lines(const char *path, const char *encoding, const char *expected)
{
    g_autoptr(nn_lines) lines = nn_lines_read(path, encoding, NULL);
    ck_assert_ptr_nonnull(lines);
    ck_assert_int_eq(lines->count, g_strv_length(lines->text));
    g_autofree char *joined = g_strjoinv("|", lines->text);
    ck_assert_str_eq(joined, expected);
}

static void expect_refusal(const char *path, const char *encoding, const char *cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_lines_read(path, encoding, &error));
    assert_contains(error->message, cause);
}

static void expect_next(nn_line_reader *reader, nn_line_status status, const char *text)
{
    const char *line = "";
    g_autoptr(GError) error = NULL;
    ck_assert_int_eq(nn_line_reader_next(reader, &line, &error), status);
    if (status == NN_LINE_BAD)
        assert_contains(error->message, text);
    else
        ck_assert_str_eq(line, text);
}

TEST(any_line_ends_and_a_byte_order_mark_give_the_same_lines)
{
    const char *files[] = {"a\n\n我\n", "a\r\n\r\n我\r\n", "a\r\r我\r", "a\n\r\n我",
                           "\uFEFFa\n\n我"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        expect_lines(test_file("file", files[i], -1), NULL, "a||我");
    expect_lines(test_file("file", "a\u2028b\fc\n", -1), NULL, "a\u2028b\fc");
    expect_lines(test_file("file", "", -1), NULL, "");
}

TEST(beside_line_feeds_a_carriage_return_ends_no_line)
{
    expect_lines(test_file("file", "a\rb\nc\r\r\n\r\r\nd\r", -1), NULL, "a\rb|c||d");
}

TEST(other_encodings_need_their_name)
{
    const char *encodings[] = {"GBK", "BIG5", "UTF-16", "UTF-16BE", "UTF-32"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        const char *path = test_encoded_file("file", "hi\r\n你好上\r\n", encodings[i]);
        expect_lines(path, encodings[i], "hi|你好上");
        expect_refusal(path, NULL, "--encoding");
    }
    expect_refusal(test_file("file", "hi\n\xc4\xe3\n", -1), NULL,
                   "file: line 2 is not valid UTF-8");
    expect_refusal(test_file("file", "hi\n\xc4", -1), "GBK", "line 2 is not valid GBK");
    expect_refusal(test_file("file", "hi", -1), "klingon", "unknown encoding");
}

TEST(characters_and_line_ends_may_straddle_two_reads)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 70000; i++)
        g_string_append(text, "a你\r\n"); /* 5 bytes in GBK, so blocks end at every offset */
    g_autoptr(nn_lines) lines =
        nn_lines_read(test_encoded_file("file", text->str, "GBK"), "GBK", NULL);
    int right = 0;
    for (int i = 0; i < lines->count; i++)
        right += g_str_equal(lines->text[i], "a你");
    ck_assert_int_eq(right, 70000);
    ck_assert_int_eq(lines->count, 70000);
    ck_assert_int_eq(lines->stray_return, 0);
}

TEST(a_file_that_cannot_be_read_is_named)
{
    expect_refusal("no-such-file", NULL, "no-such-file: No such file");
    expect_refusal(test_folder(), NULL, "Is a directory");
}

TEST(reading_goes_on_after_a_bad_line)
{
    g_autofree char *longest = g_strnfill(NN_MAX_LINE_BYTES, 'x');
    g_autoptr(GString) text = g_string_new_len("\xff\na\0b\n", 6);
    g_string_append_printf(text, "%s%s%s\r\n%s\nend", longest, longest, longest, longest);
    g_autoptr(nn_line_reader) reader =
        nn_line_reader_open(test_file("file", text->str, text->len), NULL, NULL);
    expect_next(reader, NN_LINE_BAD, "line 1 is not valid");
    expect_next(reader, NN_LINE_BAD, "line 2 holds a NUL");
    expect_next(reader, NN_LINE_BAD, "line 3 is longer");
    expect_next(reader, NN_LINE_OK, longest);
    expect_next(reader, NN_LINE_OK, "end");
    ck_assert_int_eq(nn_line_reader_number(reader), 5);
    expect_next(reader, NN_LINE_END, "");
}

TEST(half_a_surrogate_pair_costs_only_its_line)
{
    g_autoptr(nn_line_reader) reader =
        nn_line_reader_open(test_file("file", "\0\xd8\n\0z\0", 6), "UTF-16LE", NULL);
    expect_next(reader, NN_LINE_BAD, "line 1");
    expect_next(reader, NN_LINE_OK, "z");
}

TEST(a_line_on_a_pipe_is_returned_before_more_arrives)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    dup2(ends[0], STDIN_FILENO);
    g_autoptr(nn_line_reader) reader = nn_line_reader_open("-", NULL, NULL);
    ck_assert_int_eq(write(ends[1], "one\r", 4), 4);
    const char *line = NULL;
    ck_assert_int_eq(nn_line_reader_next(reader, &line, NULL), NN_LINE_OK);
    ck_assert_int_eq(write(ends[1], "\ntw", 3), 3);
    ck_assert(!nn_line_reader_ready(reader));
    ck_assert_str_eq(line, "one");
    ck_assert_int_eq(write(ends[1], "o\n", 2), 2);
    ck_assert(nn_line_reader_ready(reader));
    expect_next(reader, NN_LINE_OK, "two");
    close(ends[1]);
    expect_next(reader, NN_LINE_END, "");
}
