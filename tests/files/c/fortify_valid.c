// Correct programs that reach beyond a member, which _FORTIFY_SOURCE must let run. It still stops an
// inline function that only passes a pointer to the member on.
// RUN: for level in 2 3; do %minicc -O2 -D_FORTIFY_SOURCE=$level --verify-each %s -o %t && %t \
// RUN:   && { %t overrun 2>&1 || true; } | grep -q 'buffer overflow' || exit 1; done
#include <string.h>

struct base { long kind; };
struct item { struct base base; char name[32]; };
struct header { int length; char data[]; };
struct tagged { char tag[4]; char name[32]; };

const char *volatile text = "0123456789abcdef";
volatile int start;

static inline void name_item(struct base *base) { strcpy(((struct item *)base)->name, text); }
static inline void name_from(struct base *base) { strcpy(&((struct item *)base)->name[start], text); }
static inline void fill(struct header *header) { strcpy(header->data, text); }
static inline void name_tagged(void *tag) {
  char *name = ((struct tagged *)tag)->name;
  strcpy(name, text);
}
static inline void move_on(char *tag) {
  tag = ((struct tagged *)tag)->name + start;
  strcpy(tag, text);
}
static inline void pass_on(char *to) { strcpy(to + 1, text); }

// A pointer that starts at an array's beginning may have moved on by the time it is stepped back.
__attribute__((noinline)) static size_t step_back(const char *from) {
  char buffer[64], *to = buffer;
  while (*from) *to++ = *from++;
  strcpy(to - 1, from - 2);
  return strlen(buffer);
}

static inline void tag_and_name(void *base) {
  strcpy(base, "a");
  strcpy(((struct item *)base)->name, text);
}
static inline void put_before(char *end, int distance) { strcpy(end - distance, "abc"); }

struct nested { int kind; struct { int length; char data[]; } body; };
union either { struct header header; char room[64]; };
__attribute__((noipa)) static void through_members(struct nested *nested, union either *either,
                                                   struct item *item, struct tagged *tagged) {
  strcpy(nested->body.data, text);
  strcpy(either->header.data, text);
  strcpy(((struct item *)&item->base)->name, text);
  tag_and_name(&item->base);
  put_before(tagged->name + 32, start + 4);
}

__attribute__((access(write_only, 2, 3), noinline)) static void clear(int m, int (*rows)[m], int n) {
  memset(rows, 0, n * sizeof *rows);
}

int main(int argc, char **argv) {
  struct item first, second;
  struct { struct header header; char room[40]; } message;
  struct tagged tagged;
  name_item(&first.base);
  name_from(&second.base);
  fill(&message.header);
  name_tagged(tagged.tag);
  move_on(tagged.tag);
  int matrix[5][5];
  union either either;
  clear(start + 5, matrix, start + 5);
  through_members((struct nested *)matrix, &either, &first, &(struct tagged){});
  if (step_back(text) != 17) return 1;
  if (argc > 1) pass_on(tagged.tag);
  return strlen(first.name) + strlen(second.name) + strlen(message.room) + strlen(tagged.name) != 64;
}
