/* How a model came about, so that its training can be run again. A record is a JSON object:
 *
 *     {"corpus": "cmn.txt", "corpus_checksum": "9f2c...", "version": "0.1.0", "threads": 2}
 *
 * Each input has such a name and checksum. docs/model-format.md lists the keys. */
#ifndef NN_TRAIN_RECORD_H
#define NN_TRAIN_RECORD_H

#include "nn/base/json.h"
#include "nn/text/corpus.h"

/* `paths` ends with NULL. Their folders are left out, since a model is handed to others. */
void nn_record_input(json_t *record, const char *key, const char *const paths[],
                     const char *checksum);

/* The checksum is the SHA-256 of a line for each pair, with a tab between source and target. So it
 * is the same however the file was saved, and another if the corpus is read another way. */
void nn_record_corpus(json_t *record, const char *key, const char *const paths[],
                      const nn_corpus *corpus);

/* "the corpus was cmn.txt and is now changed; --from was ...", for the inputs and for what is
 * frozen. NULL if they are the same. Free it with g_free. */
char *nn_record_differences(json_t *then, json_t *now);

#endif
