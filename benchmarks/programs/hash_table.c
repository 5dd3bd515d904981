// Counts words in a growing hash table with open addressing.
#include "common.h"

enum { LOOKUPS = 5000000, VOCABULARY = 20000 };

typedef struct {
  char word[12];
  uint32_t hash, count;
} Entry;

typedef struct {
  Entry *entries;
  uint32_t capacity, used;
} Table;

static uint32_t hash_word(const char *word) {
  uint32_t hash = 2166136261u;
  while (*word) hash = (hash ^ (unsigned char)*word++) * 16777619;
  return hash;
}

static int same_word(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

static Entry *find(const Table *table, const char *word, uint32_t hash) {
  for (uint32_t slot = hash;; slot++) {
    Entry *entry = &table->entries[slot & (table->capacity - 1)];
    if (!entry->count || (entry->hash == hash && same_word(entry->word, word))) return entry;
  }
}

static void grow(Table *table) {
  Table larger = {calloc(2 * table->capacity, sizeof(Entry)), 2 * table->capacity, table->used};
  for (Entry *entry = table->entries; entry < table->entries + table->capacity; entry++)
    if (entry->count) *find(&larger, entry->word, entry->hash) = *entry;
  free(table->entries);
  *table = larger;
}

static void count_word(Table *table, const char *word) {
  uint32_t hash = hash_word(word);
  Entry *entry = find(table, word, hash);
  if (entry->count++) return;
  strcpy(entry->word, word);
  entry->hash = hash;
  if (++table->used * 4 > table->capacity * 3) grow(table);
}

int main(void) {
  Table table = {calloc(8, sizeof(Entry)), 8, 0};
  uint64_t state = 1;
  for (int i = 0; i < LOOKUPS; i++) {
    char word[12], *end = word;
    for (uint32_t code = next_random(&state) % VOCABULARY * 40503; code; code /= 26)
      *end++ = 'a' + code % 26;
    *end = 0;
    count_word(&table, word);
  }
  printf("%u words\n", table.used);
  report("table", checksum(0, table.entries, table.capacity * sizeof(Entry)));
  return 0;
}
