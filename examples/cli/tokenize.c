/* gradus tokenize: a line of tokens for each line of text, or a tokenizer learned from the text. */
#include "examples/cli/models.h"

#include "nn/base/file.h"
#include "nn/store/safetensors.h"
#include "nn/text/lines.h"
#include "nn/text/normalize.h"

static const char *with, *out;
static bool as_ids, decode, lowercase, force;
static int kind, size = NN_DEFAULT_SUBWORDS;

/* What --with names: one of the three. */
typedef struct {
    const nn_tokenizer *words;
    const nn_subwords *subwords;
    const nn_translator *model;
} choice;

/* Takes over `list`, of strings or of numbers. */
static void print_list(const char *name, json_t *list, bool as_json)
{
    if (as_json) {
        cli_print_json(json_pack("{s:o}", name, list));
        return;
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (i > 0)
            putchar(' ');
        if (json_is_string(item))
            fputs(json_string_value(item), stdout);
        else
            printf("%" JSON_INTEGER_FORMAT, json_integer_value(item));
    }
    putchar('\n');
    json_decref(list);
}

static void print_words(choice chosen, const char *line, bool as_json)
{
    g_auto(GStrv) tokens = chosen.model ? nn_translator_tokenize(chosen.model, NN_SOURCE, line)
                                        : nn_tokenize(chosen.words, line);
    print_list("tokens", cli_json_strings((const char **)tokens, g_strv_length(tokens)), as_json);
}

static void print_subwords(const nn_subwords *subwords, const char *line, bool as_json)
{
    g_autoptr(GArray) ids = nn_subwords_encode(subwords, line);
    json_t *list = json_array();
    for (guint i = 0; i < ids->len; i++) {
        int id = g_array_index(ids, int, i);
        json_array_append_new(list, as_ids ? json_integer(id)
                                           : json_string(nn_subwords_token(subwords, id)));
    }
    print_list(as_ids ? "ids" : "tokens", list, as_json);
}

static void print_decoded(const nn_subwords *subwords, const char *line, bool as_json,
                          GError **error)
{
    g_auto(GStrv) numbers = nn_split_on_spaces(line);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int));
    for (char **number = numbers; *number; number++) {
        guint64 id = 0;
        if (!g_ascii_string_to_unsigned(*number, 10, 0, G_MAXINT, &id, NULL) ||
            !nn_subwords_token(subwords, (int)id)) {
            nn_fail(error, NN_ERROR_DATA, "\"%.40s\" is not an id of %s", *number, with);
            g_array_set_size(ids, 0);
            break;
        }
        g_array_append_vals(ids, &(int){(int)id}, 1);
    }
    g_autofree char *text = nn_subwords_decode(subwords, (int *)ids->data, (int)ids->len);
    if (as_json)
        cli_print_json(json_pack("{s:s}", "text", text));
    else
        puts(text);
}

static bool tokenize(const cli_call *call, choice chosen, GError **error)
{
    const char *path = call->arguments[0];
    g_autoptr(nn_line_reader) reader = nn_line_reader_open(path, call->encoding, error);
    if (!reader)
        return false;
    int bad_lines = 0;
    for (;;) {
        const char *line = "";
        g_autoptr(GError) failure = NULL;
        if (nn_line_reader_next(reader, &line, &failure) == NN_LINE_END) {
            if (failure)
                return nn_fail(error, NN_ERROR_FILE, "%s", failure->message);
            break;
        }
        /* A bad line becomes an empty one, so that the output stays in step with the input. */
        if (!chosen.subwords) {
            print_words(chosen, line, call->json);
        } else if (!decode) {
            print_subwords(chosen.subwords, line, call->json);
        } else {
            print_decoded(chosen.subwords, line, call->json, &failure);
            if (*line)
                g_prefix_error(&failure, "%s:%d: ", nn_input_name(path),
                               nn_line_reader_number(reader));
        }
        if (failure && bad_lines++ == 0)
            cli_message("%s", failure->message);
        if ((ferror(stdout) || !nn_line_reader_ready(reader)) && !cli_flush(error))
            return false;
    }
    return bad_lines == 0 ||
           nn_fail(error, NN_ERROR_DATA, "%s: %d of %d lines could not be read and were left empty",
                   nn_input_name(path), bad_lines, nn_line_reader_number(reader));
}

static bool learn(const cli_call *call, GError **error)
{
    const char *path = call->arguments[0];
    if (out && !cli_check_output(out, (const char *const *)call->arguments, force, error))
        return false;
    g_autoptr(nn_lines) lines = nn_lines_read(path, call->encoding, error);
    if (!lines)
        return false;
    if (lines->count == 0)
        return nn_fail(error, NN_ERROR_DATA, "%s has no text to learn from", nn_input_name(path));
    g_autoptr(nn_subwords) subwords =
        nn_subwords_learn((const char *const *)lines->text, lines->count,
                          (nn_subword_plan){kind, size, .lowercase = lowercase}, error);
    if (!subwords)
        return false;
    cli_message("learned %d tokens from %d lines", nn_subwords_size(subwords), lines->count);
    g_autofree char *text = nn_subwords_json(subwords);
    if (out)
        return nn_file_write(out, text, strlen(text), error);
    puts(text);
    return true;
}

static bool check_not_given(const cli_call *call, const char *const *flags, const char *need,
                            GError **error)
{
    for (; *flags; flags++)
        if (cli_given(call, *flags))
            return nn_fail(error, NN_ERROR_USAGE, "--%s needs %s", *flags, need);
    return true;
}

static bool run(const cli_call *call, GError **error)
{
    if (cli_given(call, "learn") == (with != NULL))
        return nn_fail(error, NN_ERROR_USAGE, "give either --with or --learn");
    const nn_tokenizer *words = with ? nn_tokenizer_named(with, NULL) : NULL;
    g_autoptr(nn_safetensors) model_file = with && !words ? nn_safetensors_open(with, NULL) : NULL;
    const char *const for_files[] = {"ids", "decode", NULL};
    const char *const for_learning[] = {"subwords", "lowercase", "out", "force", NULL};
    if ((!with || words || model_file) &&
        !check_not_given(call, for_files, "--with TOKENIZER_FILE", error))
        return false;
    if (!with)
        return learn(call, error);
    if (!check_not_given(call, for_learning, "--learn", error))
        return false;
    if (words)
        return tokenize(call, (choice){.words = words}, error);
    if (model_file) {
        g_autoptr(nn_translator) model = nn_translator_load(with, error);
        return model && tokenize(call, (choice){.model = model}, error);
    }
    if (!g_file_test(with, G_FILE_TEST_EXISTS))
        return nn_fail(error, strpbrk(with, "./") ? NN_ERROR_FILE : NN_ERROR_USAGE,
                       "%s: no such file. Choose chars or treebank, or a file that --learn made",
                       with);
    g_autoptr(nn_subwords) subwords = nn_subwords_read(with, error);
    return subwords && tokenize(call, (choice){.subwords = subwords}, error);
}

const cli_command cli_tokenize_command = {
    .name = "tokenize",
    .arguments = "[FILE] --with TOKENIZER | --learn KIND",
    .summary = "Split each line into tokens, or learn subwords",
    .details =
        "Reads FILE or standard input. The text is taken as it is, whereas a model first\n"
        "normalizes it and, for treebank, lowercases it. A TOKENIZER_FILE is Hugging Face's\n"
        "tokenizer.json, a vocab.json with its merges.txt, or a vocab.txt. A MODEL gives the\n"
        "tokens that it sees of a source sentence.",
    .example = "echo \"I can't pay.\" | gradus tokenize --with treebank",
    .max_arguments = 1,
    .takes_json = true,
    .takes_encoding = true,
    .options =
        (const cli_option[]){
            {"with", "chars|treebank|TOKENIZER_FILE|MODEL", "The tokenizer", .text = &with},
            {"ids", NULL, "Print the tokens' ids", .flag = &as_ids},
            {"decode", NULL, "Read lines of ids, and print their text", .flag = &decode},
            {"learn", NULL, "Learn a tokenizer.json from the text", .choice = &kind,
             .choices = nn_subword_kind_names},
            {"subwords", "N", "How many tokens to learn, at most (default 4000)", .integer = &size,
             .min = 1, .max = NN_MAX_SUBWORDS},
            {"lowercase", NULL, "Learn a tokenizer that lowercases", .flag = &lowercase},
            {"out", "FILE", "Where to save it (default: standard output)", .text = &out},
            {"force", NULL, "Replace that file if it exists", .flag = &force},
            {0}},
    .run = run,
};
