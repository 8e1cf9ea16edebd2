#include "examples/course/translation.h"

#include "nn/store/safetensors.h"

void exit_on(const GError *error)
{
    if (error) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

/* ---- The corpus ---- */

static nn_corpus *parts[3]; /* by nn_builtin_part */

bool corpus_is_builtin(void)
{
    const char *path = getenv("LESSON_DATA");
    return !path || !*path;
}

/* The lessons' models are small, and so they keep to sentences. */
static nn_corpus *short_pairs(const nn_corpus *all)
{
    nn_corpus *kept = nn_corpus_new(all->name);
    const nn_tokenizer *by_side[] = {nn_corpus_tokenizer(all, NN_SOURCE),
                                     nn_corpus_tokenizer(all, NN_TARGET)};
    for (const nn_pair *pair = all->pairs; pair < all->pairs + all->count; pair++) {
        g_auto(GStrv) source = nn_tokenize_for_model(by_side[NN_SOURCE], pair->source);
        g_auto(GStrv) target = nn_tokenize_for_model(by_side[NN_TARGET], pair->target);
        if (MAX(g_strv_length(source), g_strv_length(target)) <= MOST_TOKENS)
            nn_corpus_add(kept, pair->source, pair->target, pair->line);
    }
    if (kept->count < all->count)
        printf("%s: left out %d pairs of more than %d tokens\n", all->name,
               all->count - kept->count, MOST_TOKENS);
    return kept;
}

static void read_own_corpus(void)
{
    GError *error = NULL;
    g_autoptr(nn_corpus) all = nn_corpus_read(getenv("LESSON_DATA"), NULL, &error);
    if (error && strstr(error->message, " --"))
        fputs("A lesson takes no flags. `gradus corpus FILE FLAGS > pairs.tsv` makes a file that "
              "needs none.\n",
              stderr);
    exit_on(error);
    char *reports[] = {nn_corpus_describe_direction(all), nn_corpus_describe_skipped(all),
                       nn_corpus_describe_markup(all)};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        if (reports[i])
            printf("%s: %s\n", all->name, reports[i]);
        g_free(reports[i]);
    }
    nn_corpus *training = short_pairs(all);
    nn_corpus *test = nn_corpus_split_validation(training, 1);
    nn_corpus *validation = nn_corpus_split_validation(training, 2);
    if (test->count < 10 || validation->count < 10)
        nn_fail(&error, NN_ERROR_DATA, "%s: a lesson needs about 120 different pairs or more",
                all->name);
    exit_on(error);
    use_pairs(training, validation, test);
    only_report_claims();
}

static const nn_corpus *pairs(nn_builtin_part part)
{
    if (!parts[part] && corpus_is_builtin())
        parts[part] = nn_builtin_corpus(part);
    else if (!parts[part])
        read_own_corpus();
    return parts[part];
}

const nn_corpus *training_pairs(void)
{
    return pairs(NN_BUILTIN_TRAIN);
}

const nn_corpus *validation_pairs(void)
{
    return pairs(NN_BUILTIN_VALID);
}

const nn_corpus *test_pairs(void)
{
    return pairs(NN_BUILTIN_TEST);
}

void use_pairs(nn_corpus *training, nn_corpus *validation, nn_corpus *test)
{
    nn_corpus *chosen[] = {training, validation, test};
    for (int part = 0; part < COUNT(parts); part++) {
        g_clear_pointer(&parts[part], nn_corpus_free);
        parts[part] = chosen[part];
    }
}

void spread_lengths_evenly(void)
{
    static bool done;
    if (done || !corpus_is_builtin())
        return;
    done = true;
    use_pairs(nn_builtin_generate(NN_BUILTIN_TRAIN, 1, 9000, 3, 30, NULL),
              nn_builtin_generate(NN_BUILTIN_VALID, 1, 150, 3, 30, NULL),
              nn_builtin_generate(NN_BUILTIN_TEST, 1, 600, 3, 30, NULL));
}

const nn_pair *example_pair(int number)
{
    static nn_corpus *aligned; /* only the standard part knows its true links */
    if (!aligned && corpus_is_builtin())
        aligned = nn_builtin_corpus(NN_BUILTIN_TEST);
    const nn_corpus *test = aligned ? aligned : test_pairs();
    g_autofree char *showcase = corpus_is_builtin() ? nn_builtin_showcase(number) : NULL;
    for (int i = 0; showcase && i < test->count; i++)
        if (g_str_equal(test->pairs[i].source, showcase))
            return &test->pairs[i];
    for (int i = 0, found = 0; i < test->count; i++) {
        long letters = g_utf8_strlen(test->pairs[i].target, -1);
        if (letters >= 30 && letters <= 60 && found++ == number)
            return &test->pairs[i];
    }
    return &test->pairs[(unsigned)number % test->count];
}

/* ---- Models ---- */

nn_settings lesson_settings(void)
{
    nn_settings settings = nn_preset("classic");
    settings.cell = "gru";
    settings.attention = "none";
    settings.embed = 32;
    settings.hidden = 64;
    settings.dropout = 0;
    settings.min_count = 2;
    settings.batch = 32;
    settings.epochs = 3;
    settings.lr = 0.01;
    settings.schedule = "decay";
    settings.seed = lesson_seed();
    return settings;
}

nn_translator *new_translator(nn_settings settings)
{
    GError *error = NULL;
    nn_translator *translator = nn_translator_new(training_pairs(), settings, &error);
    exit_on(error);
    return translator;
}

nn_translator *new_translator_with(nn_settings settings,
                                   nn_model *(*create)(int source_words, int target_words))
{
    nn_translator *translator = new_translator(settings);
    nn_model_free(translator->model);
    ag_seed(settings.seed);
    translator->model = create(nn_vocab_size(translator->vocab[NN_SOURCE]),
                               nn_vocab_size(translator->vocab[NN_TARGET]));
    return translator;
}

static bool print_epoch(nn_listener *listener, const nn_progress *progress, GError **error)
{
    (void)listener, (void)error;
    printf(" %5.1f%s", progress->valid_bleu, progress->last ? "\n" : "");
    fflush(stdout);
    return true;
}

void train(nn_translator *translator, const char *name)
{
    printf("Training %-12s %6zu weights; validation BLEU by epoch:", name,
           nn_parameters_size(&translator->model->parameters));
    fflush(stdout);
    GError *error = NULL;
    nn_listener printer = {.after_epoch = print_epoch};
    nn_train(translator, training_pairs(), validation_pairs(), lesson_path(name, "safetensors"),
             (nn_listener *[]){&printer, NULL}, &error);
    exit_on(error);
}

static const char *saved_path(const char *name)
{
    const char *path = lesson_path(name, "safetensors");
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        fprintf(stderr, "There is no model named %s yet: run the part that trains it.\n", name);
        exit(1);
    }
    return path;
}

nn_translator *load(const char *name)
{
    GError *error = NULL;
    nn_translator *translator = nn_translator_load(saved_path(name), &error);
    exit_on(error);
    return translator;
}

void save_weights(const nn_parameters *parameters, const char *name)
{
    GError *error = NULL;
    g_autoptr(json_t) metadata = json_object();
    nn_safetensors_write(lesson_path(name, "safetensors"), metadata, parameters, &error);
    exit_on(error);
}

void load_weights(const nn_parameters *parameters, const char *name)
{
    GError *error = NULL;
    g_autoptr(nn_safetensors) file = nn_safetensors_open(saved_path(name), &error);
    if (!file || !nn_safetensors_read(file, parameters, &error))
        g_prefix_error(&error, "%s is not this model's, so train it again: ", saved_path(name));
    exit_on(error);
}

/* ---- Results ---- */

double test_bleu(const nn_translator *translator)
{
    g_autoptr(nn_evaluation) result = nn_evaluate(translator, test_pairs(), nn_search_with_beam(1));
    return result->bleu;
}

void show_translation(const nn_translator *translator, const char *source, const char *reference)
{
    GError *error = NULL;
    g_autofree char *translation = nn_translate(translator, source, 1, &error);
    exit_on(error);
    int count;
    g_autofree nn_gloss *glosses = nn_builtin_glosses(source, &count);
    printf("  source     %s\n", source);
    for (int i = 0; i < count && count <= 16; i++) /* more would not fit on a line */
        printf("%s%s%s", i == 0 ? "  glosses    " : "", glosses[i].text,
               i + 1 < count ? " | " : "\n");
    if (reference)
        printf("  reference  %s\n", reference);
    printf("  model      %s\n\n", translation);
}

nn_reading *read_pair(const nn_translator *translator, const char *name, const char *source,
                      const char *target)
{
    GError *error = NULL;
    nn_reading *reading = nn_read(translator, name, source, target, nn_search_with_beam(1), &error);
    exit_on(error);
    return reading;
}

/* A missing gnuplot or font does not end a lesson. */
static void announce_picture(const char *name, GError *error)
{
    if (error && nn_plot_lacks_package(error)) {
        printf("No picture: %s\n", error->message);
        g_error_free(error);
        return;
    }
    exit_on(error);
    printf("Picture: %s\n", lesson_path(name, "png"));
}

void draw_charts(const char *name, const nn_chart charts[], int count)
{
    GError *error = NULL;
    nn_charts_write(charts, count, lesson_path(name, "png"), &error);
    announce_picture(name, error);
}

void draw_heatmap(const char *name, nn_heatmap heatmap)
{
    GError *error = NULL;
    nn_heatmap_write(&heatmap, lesson_path(name, "png"), &error);
    announce_picture(name, error);
}

void draw_readings(const char *name, nn_reading *const readings[], int count)
{
    GError *error = NULL;
    nn_readings_draw(readings, count, lesson_path(name, "png"), &error);
    announce_picture(name, error);
}

void draw_bleu_by_length(const char *name, const char *const labels[],
                         nn_evaluation *const evaluations[], int count)
{
    enum { BANDS = NN_LENGTH_BANDS - 1, ENOUGH = 10 }; /* the last band has no middle */
    nn_chart_series *series = ag_scratch(count * sizeof *series);
    float *bleu = ag_scratch(sizeof *bleu * count * BANDS);
    float middle[BANDS];
    for (int i = 0; i < count; i++) {
        for (int b = 0; b < BANDS; b++) {
            const nn_length_band *band = &evaluations[i]->by_length[b];
            middle[b] = (band->shortest + band->longest) / 2.0f;
            bleu[i * BANDS + b] = band->sentences >= ENOUGH ? band->bleu : NAN;
        }
        series[i] = (nn_chart_series){labels[i], bleu + i * BANDS, middle, BANDS};
    }
    nn_chart chart = {"Quality against length", "tokens in the reference", "test BLEU", series,
                      .series_count = count};
    draw_charts(name, &chart, 1);
}

void write_explorer(const char *name, nn_reading *const readings[], int count)
{
    GError *error = NULL;
    nn_readings_write_page(readings, count, lesson_path(name, "html"), &error);
    exit_on(error);
    printf("Open in a browser: %s\n", lesson_path(name, "html"));
}
