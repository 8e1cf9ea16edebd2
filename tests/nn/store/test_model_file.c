#include "nn/store/safetensors.h"
#include "tests/nn/text/files.h"
#include "tests/nn/translator/forge.h"
#include "tests/nn/translator/tiny.h"

static const char *saved(const nn_translator *translator, const char *name)
{
    const char *path = test_file(name, "", 0);
    ck_assert(nn_translator_save(translator, path, NULL));
    return path;
}

static GString *bytes_of(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
    return g_string_new_len(bytes, (gssize)size);
}

static GString *tiny_model(void)
{
    g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("lstm", "concat"));
    return bytes_of(saved(translator, "tiny"));
}

static void expect_refusal(const char *bytes, size_t size, const char *cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_translator_load(test_file("我的 model", bytes, (gssize)size), &error));
    ck_assert_int_eq(error->code, NN_ERROR_DATA);
    assert_contains(error->message, "我的 model: ");
    assert_contains(error->message, cause);
}

/* The tiny model with one entry of its metadata replaced or, for NULL, removed. */
static GString *with_metadata(const char *key, const char *value)
{
    g_autoptr(GString) file = tiny_model();
    size_t start = 0;
    json_t *header = forge_header(file->str, file->len, &start);
    json_t *metadata = json_object_get(header, "__metadata__");
    if (value)
        json_object_set_new(metadata, key, json_string(value));
    else
        json_object_del(metadata, key);
    return forge_model(header, file->str + start, file->len - start);
}

TEST(a_loaded_model_translates_the_same_and_saves_the_same_bytes)
{
    const char *const kinds[][2] = {
        {"recurrent", "auto"}, {"recurrent", "wordpiece"}, {"transformer", "bpe"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        nn_settings settings = tiny_settings("gru", "general");
        settings.architecture = kinds[i][0];
        settings.source_tokenizer = settings.target_tokenizer = kinds[i][1];
        g_autoptr(nn_translator) original = tiny_translator(settings);
        original->epoch = 3;
        original->valid_bleu = 12.5;
        const char *path = saved(original, "first");
        g_autoptr(nn_translator) loaded = nn_translator_load(path, NULL);
        ck_assert_int_eq(loaded->epoch, 3);

        g_autofree char *before = nn_translate(original, TINY_SOURCE, 1, NULL);
        g_autofree char *after = nn_translate(loaded, TINY_SOURCE, 1, NULL);
        ck_assert_str_eq(before, after);
        g_autoptr(GString) first = bytes_of(path);
        g_autoptr(GString) second = bytes_of(saved(loaded, "second"));
        ck_assert(g_string_equal(first, second));
    }
}

TEST(a_file_cut_anywhere_is_refused)
{
    g_autoptr(GString) file = tiny_model();
    for (size_t size = 0; size < file->len; size += size < 16 ? 1 : 97)
        expect_refusal(file->str, size, size <= 8 ? "not a model" : "cut short");
    expect_refusal(file->str, file->len - 1, "cut short");
}

TEST(one_changed_bit_anywhere_is_noticed)
{
    g_autoptr(GString) file = tiny_model();
    for (size_t at = 0; at < file->len; at += 37) {
        file->str[at] ^= 2;
        expect_refusal(file->str, file->len, at > file->len - 100 ? "checksum" : "");
        file->str[at] ^= 2;
    }
    g_string_append_c(file, 0);
    expect_refusal(file->str, file->len, "checksum");
}

TEST(a_foreign_file_is_refused)
{
    expect_refusal("Go.\t走。\nStop.\t停。\n", 20, "not a safetensors file");
    expect_refusal("\2\0\0\0\0\0\0\0{}", 10, "not a Gradus model");
    expect_refusal("\0\0\0\0\0\1\0\0{}", 10, "past the limit");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_translator_load(test_folder(), &error));
    assert_contains(error->message, "not a model file");
}

TEST(a_header_that_is_wrong_behind_a_good_checksum_is_refused_with_the_cause)
{
    const char *const cases[][3] = {
        {"version", "999", "use a newer Gradus"},
        {"version", NULL, "no format version"},
        {"format", "pt", "not a Gradus model"},
        {"settings", NULL, "settings are missing"},
        {"settings", "{\"cell\":\"mine\"}", "cell is \"mine\""},
        {"settings", "{\"embed\":\"4\"}", "embed has the wrong type"},
        {"settings", "{\"embed\":4,\"hidden\":8}", "tokenizer \"auto\""},
        {"settings", "{\"embed\":4,\"hidden\":6,\"source-tokenizer\":\"a.json\"}",
         "tokenizer \"a.json\""},
        {"settings",
         "{\"embed\":4,\"hidden\":8,\"source-tokenizer\":\"chars\",\"target-tokenizer\":\"chars\"}",
         "no tensor"},
        {"settings", "{\"architecture\":\"transformer\",\"heads\":3}", "3 does not divide"},
        {"settings",
         "{\"embed\":4096,\"hidden\":4096,\"layers\":4,\"source-tokenizer\":\"chars\","
         "\"target-tokenizer\":\"chars\"}",
         "no tensor"},
        {"source_vocabulary", "[1]", "token 0 is not <pad>"},
        {"target_vocabulary", "[\"<pad>\",\"<sos>\",\"<eos>\",\"<unk>\",\"a\\nb\"]", "token 4 is"},
        {"target_tokenizer", "{", "target_tokenizer: "}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) file = with_metadata(cases[i][0], cases[i][1]);
        expect_refusal(file->str, file->len, cases[i][2]);
    }
    g_autoptr(GString) file = with_metadata("comment", "an entry that a later version adds");
    g_autoptr(nn_translator) loaded =
        nn_translator_load(test_file("later", file->str, (gssize)file->len), NULL);
    ck_assert_ptr_nonnull(loaded);
}

/* Never make these files anew: they stand for the models that people have. A new format version
 * gets further files. Each line of a .txt is a source, a tab and what the model made of it. */
TEST(models_of_format_1_still_translate_the_same)
{
    const char *const names[] = {"format1-recurrent", "format1-transformer"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path =
            g_strdup_printf("tests/nn/translator/models/%s.safetensors", names[i]);
        g_autofree char *pairs = nn_path_beside_model(path, "txt");
        g_autoptr(GError) error = NULL;
        g_autoptr(nn_translator) translator = nn_translator_load(path, &error);
        ck_assert_msg(translator, "%s", error->message);
        g_autoptr(nn_corpus) expected = nn_corpus_read(pairs, NULL, NULL);
        ck_assert_int_ge(expected->count, 8);
        for (int n = 0; n < expected->count; n++) {
            g_autofree char *found = nn_translate(translator, expected->pairs[n].source, 1, NULL);
            ck_assert_str_eq(found, expected->pairs[n].target);
        }
    }
}

/* As Python's safetensors saves it: the same header, but the tensors in the order of their names.
 */
static GString *sorted_by_name(const GString *file)
{
    size_t start = 0;
    g_autoptr(json_t) header = forge_header(file->str, file->len, &start);
    char *text = json_dumps(header, JSON_SORT_KEYS);
    g_autoptr(json_t) sorted = json_loads(text, 0, NULL);
    free(text);
    GString *numbers = g_string_new(NULL);
    const char *name;
    json_t *entry;
    json_object_foreach(sorted, name, entry)
    {
        int from = 0, to = 0, at = numbers->len;
        if (json_unpack(entry, "{s[ii]}", "data_offsets", &from, &to) != 0)
            continue;
        g_string_append_len(numbers, file->str + start + from, to - from);
        json_object_set_new(entry, "data_offsets", json_pack("[ii]", at, at + to - from));
    }
    text = json_dumps(sorted, JSON_COMPACT);
    guint64 length = strlen(text);
    g_string_prepend_len(g_string_prepend(numbers, text), (char *)&length, sizeof length);
    free(text);
    return numbers;
}

TEST(a_model_whose_tensors_python_has_sorted_opens_unless_it_was_changed)
{
    g_autoptr(GString) original = tiny_model(), file = sorted_by_name(original);
    g_autoptr(nn_translator) loaded =
        nn_translator_load(test_file("m", file->str, file->len), NULL);
    ck_assert_ptr_nonnull(loaded);
    g_autoptr(GString) again = bytes_of(saved(loaded, "again"));
    ck_assert(g_string_equal(again, original));
    file->str[file->len - 3] ^= 1;
    expect_refusal(file->str, file->len, "checksum does not match");
}
