/* gradus translate */
#include "examples/cli/models.h"

#include <unistd.h>

#include "nn/text/lines.h"
#include "nn/translator/cache.h"

/* Lines that are already waiting are translated together, up to this many or this much text. */
enum { CHUNK_LINES = 2048, CHUNK_BYTES = 4 << 20 };

enum { CACHE_BYTES = 64 << 20 };

static int n_best = 1, cache_entries = 10000;

typedef struct {
    nn_cache *cache;
    const char *name; /* of the input */
    const char *search;
    bool json, ranked; /* --json, --n-best */
    int lines_done, lines_refused;
} session;

static void print_translation(const session *s, const char *source,
                              const nn_translation *translation)
{
    int count = MIN(n_best, translation->count);
    if (s->json) {
        json_t *best = json_array();
        for (int i = 0; i < count; i++)
            json_array_append_new(best, json_pack("{ss sf}", "translation", translation->texts[i],
                                                  "score", translation->scores[i]));
        cli_print_json(json_pack("{ss ss ss so so}", "source", source, "search", s->search,
                                 "translation", translation->texts[0], "n_best", best, "unknown",
                                 cli_json_strings((const char **)translation->unknown,
                                                  g_strv_length(translation->unknown))));
    } else if (!s->ranked) {
        puts(translation->texts[0]);
    } else {
        for (int i = 0; i < count; i++)
            printf("%d\t%.4f\t%s\n", s->lines_done, translation->scores[i], translation->texts[i]);
    }
}

static void translate_chunk(session *s, const GPtrArray *lines)
{
    g_autofree nn_translation *translations = g_new(nn_translation, lines->len);
    cli_search.first_number = s->lines_done;
    nn_cache_translate(s->cache, lines->len, (const char **)lines->pdata, cli_search, translations);
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *where = g_strdup_printf("%s:%d", s->name, ++s->lines_done);
        if (translations[i].error) {
            cli_message("%s: %s", where, translations[i].error->message);
            s->lines_refused++;
        } else {
            cli_report_unknown(where, translations[i].unknown);
        }
        print_translation(s, lines->pdata[i], &translations[i]);
        nn_translation_clear(&translations[i]);
    }
}

/* Reads one line, and then those that are waiting. A bad line stands as an empty one, so that the
 * output stays in step. Returns false at the end of the input. */
static bool read_chunk(session *s, nn_line_reader *reader, GPtrArray *lines, GError **error)
{
    size_t bytes = 0;
    do {
        const char *line = "";
        GError *problem = NULL;
        nn_line_status status = nn_line_reader_next(reader, &line, &problem);
        if (status == NN_LINE_END) {
            if (problem)
                g_propagate_error(error, problem);
            return false;
        }
        if (status == NN_LINE_BAD) {
            cli_message("%s", problem->message);
            g_error_free(problem);
            s->lines_refused++;
            line = "";
        }
        g_ptr_array_add(lines, g_strdup(line));
        bytes += strlen(line);
    } while (lines->len < CHUNK_LINES && bytes < CHUNK_BYTES && nn_line_reader_ready(reader));
    return true;
}

static bool run(const cli_call *call, GError **error)
{
    if (!cli_complete_search(call, error))
        return false;
    if (!cli_given(call, "beam"))
        cli_search.beam = MAX(cli_search.beam, n_best);
    if (n_best > cli_search.beam)
        return nn_fail(error, NN_ERROR_USAGE, "--n-best %d needs a --beam at least that wide",
                       n_best);
    g_autoptr(nn_translator) translator = cli_load_model(call->arguments[0], error);
    const char *path = call->arguments[1];
    g_autoptr(nn_line_reader) reader =
        translator ? nn_line_reader_open(path, call->encoding, error) : NULL;
    if (!reader)
        return false;
    g_autofree char *search = nn_search_describe(cli_search);
    if (!call->json)
        cli_message("search: %s", search);
    if (!path && isatty(STDIN_FILENO))
        cli_message("Type a sentence and press Enter. Ctrl-D ends.");

    g_autoptr(nn_cache) cache = nn_cache_new(translator, cache_entries, CACHE_BYTES);
    session s = {cache, nn_input_name(path), search, call->json, cli_given(call, "n-best"), 0, 0};
    for (bool more = true; more;) {
        g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
        more = read_chunk(&s, reader, lines, error);
        translate_chunk(&s, lines);
        if (*error || !cli_flush(error))
            return false;
    }
    nn_cache_counts counts = nn_cache_count(cache);
    if (cli_given(call, "cache"))
        cli_message("cache: hits %zu, misses %zu, kept %zu", counts.hits, counts.misses,
                    counts.entries);
    return s.lines_refused == 0 ||
           nn_fail(error, NN_ERROR_DATA, "%s: %d of %d lines were refused, and left empty", s.name,
                   s.lines_refused, s.lines_done);
}

static const cli_option OPTIONS[] = {
    {"n-best", "N", "Print the N best, each as line number, score and text", .integer = &n_best,
     .min = 1, .max = NN_MAX_BEAM},
    {"cache", "N", "Remember the last N different lines (default 10000), and report the hits",
     .integer = &cache_entries, .min = 0, .max = 1e9},
    CLI_THREADS_OPTION,
    {0},
};

const cli_command cli_translate_command = {
    .name = "translate",
    .arguments = "MODEL [FILE]",
    .summary = "Translate each line of a file, or of standard input",
    .details = "One line comes out for each line that goes in.\n"
               "Tokens that the model does not know are named on standard error.",
    .example = "echo 我想喝茶。 | gradus translate model.safetensors",
    .min_arguments = 1,
    .max_arguments = 2,
    .takes_json = true,
    .takes_encoding = true,
    .options = OPTIONS,
    .more_options = cli_add_search_options,
    .run = run,
};
