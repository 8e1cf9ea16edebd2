#include "examples/cli/sentences.h"

#include <string.h>

#include "nn/text/lines.h"

/* A mistyped file's name counts too, so that it is reported and not translated. */
static bool names_file(const char *argument)
{
    return g_str_equal(argument, "-") ||
           (g_file_test(argument, G_FILE_TEST_EXISTS) &&
            !g_file_test(argument, G_FILE_TEST_IS_DIR)) ||
           g_regex_match_simple("^[!-~]+\\.(txt|tsv|csv|gz|zh|en|safetensors)$", argument,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* The line without the space around it, which may be of any script. */
static const char *trimmed(char *line)
{
    char *end = line + strlen(line);
    while (*line && g_unichar_isspace(g_utf8_get_char(line)))
        line = g_utf8_next_char(line);
    while (end > line && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return g_intern_string(line);
}

static bool add_lines(GArray *sentences, const char *file, const nn_lines *sources,
                      const nn_lines *targets, GError **error)
{
    for (int i = 0; i < nn_lines_count_to_last_text(sources); i++) {
        cli_sentence sentence = {trimmed(sources->text[i]),
                                 targets ? trimmed(targets->text[i]) : NULL, file, i + 1};
        if (strchr(sentence.source, '\t'))
            return nn_fail(error, NN_ERROR_DATA,
                           "%s:%d: a tab, as in a corpus of pairs. Give one sentence on each line, "
                           "and any translations as --target FILE",
                           file, i + 1);
        if (*sentence.source)
            g_array_append_val(sentences, sentence);
        if (sentences->len > CLI_MOST_SENTENCES)
            return nn_fail(error, NN_ERROR_DATA, "%s has more than the limit of %d sentences", file,
                           CLI_MOST_SENTENCES);
    }
    return sentences->len > 0 || nn_fail(error, NN_ERROR_DATA, "%s has no sentence", file);
}

GArray *cli_find_sentences(const char *source, const char *target, const char *encoding,
                           GError **error)
{
    g_autoptr(GArray) sentences = g_array_new(FALSE, FALSE, sizeof(cli_sentence));
    const bool file = names_file(source);
    if (target && names_file(target) != file) {
        nn_fail(error, NN_ERROR_USAGE, "\"%s\" is a file, so \"%s\" must be one too",
                file ? source : target, file ? target : source);
        return NULL;
    }
    if (!file)
        return g_array_append_vals(g_steal_pointer(&sentences),
                                   &(cli_sentence){.source = source, .target = target}, 1);

    g_autoptr(nn_lines) sources = nn_lines_read(source, encoding, error);
    g_autoptr(nn_lines) targets = sources && target ? nn_lines_read(target, encoding, error) : NULL;
    if (!sources || (target && !targets))
        return NULL;
    if (targets && nn_lines_count_to_last_text(targets) != nn_lines_count_to_last_text(sources)) {
        nn_fail(error, NN_ERROR_DATA, "%s has %d lines, but %s has %d", nn_input_name(source),
                nn_lines_count_to_last_text(sources), nn_input_name(target),
                nn_lines_count_to_last_text(targets));
        return NULL;
    }
    return add_lines(sentences, nn_input_name(source), sources, targets, error)
               ? g_steal_pointer(&sentences)
               : NULL;
}

const char **cli_inputs(const cli_call *call, const char *target)
{
    const char **inputs = g_new0(const char *, call->count + 2);
    memcpy(inputs, call->arguments, call->count * sizeof *inputs);
    inputs[call->count] = target;
    return inputs;
}
