// cJSON parses, copies, compares, prints and minifies records.
#include "cJSON.h"

#include "common.h"

int main(void) {
  char *records = make_records(2000);
  uint64_t sum = 0;
  for (int round = 0; round < 25; round++) {
    cJSON *tree = cJSON_Parse(records), *copy = cJSON_Duplicate(tree, 1);
    require(tree && cJSON_Compare(tree, copy, 0), "parse and copy");
    char *text = cJSON_Print(copy);
    cJSON_Minify(text);
    sum = checksum(sum, text, strlen(text));
    free(text);
    cJSON_Delete(tree);
    cJSON_Delete(copy);
  }
  report("json", sum);
  return 0;
}
