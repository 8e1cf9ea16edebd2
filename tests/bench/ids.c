/* Prints, as JSON, the ids that a model gives each line of a file, so that a peer gets the same. */
#include "nn/nn.h"
#include "nn/store/safetensors.h"
#include "nn/text/lines.h"

int main(int argc, char **argv)
{
    if (argc != 3)
        g_error("usage: ids MODEL LINES");
    g_autoptr(GError) error = NULL;
    g_autoptr(nn_translator) translator = nn_translator_load(argv[1], &error);
    g_autoptr(nn_lines) lines = translator ? nn_lines_read(argv[2], NULL, &error) : NULL;
    if (!lines)
        g_error("%s", error->message);
    json_t *all = json_array();
    for (int line = 0; line < lines->count; line++) {
        nn_sentence sentence = nn_translator_encode(translator, NN_SOURCE, lines->text[line], NULL);
        json_t *ids = json_array();
        for (int i = 0; i < sentence.length; i++)
            json_array_append_new(ids, json_integer(sentence.ids[i]));
        json_array_append_new(all, ids);
        nn_sentence_free(sentence);
    }
    g_autoptr(json_t) report = json_pack("{so}", "ids", all);
    return json_dumpf(report, stdout, 0);
}
