/* Finds the references on a thread's stack, for a garbage collector. It is C99 and C++, and needs
 * nothing of minicc's libraries. docs/collectors.md gives the format of the tables that it reads.
 */
#ifndef MINICC_ROOTS_H
#define MINICC_ROOTS_H

#include <stdint.h>
#include <string.h>
#include <unwind.h>

/* It may change `*root`. */
typedef void minicc_root_visitor(uintptr_t* root, void* data);

struct minicc_root_walk {
  minicc_root_visitor* visit;
  void* data;
};

static inline int32_t minicc_root_word(const unsigned char* words, int32_t index) {
  int32_t word;
  memcpy(&word, words + (intptr_t)index * 4, sizeof word);
  return word;
}

/* The words of a function's stack maps, or null if another compiler wrote `table`. */
static inline const unsigned char* minicc_root_maps(const unsigned char* table) {
  uintptr_t length = 0;
  unsigned shift = 0;
  if (!table || strncmp((const char*)table, "\377\377\3", 3) != 0) return 0;
  for (table += 3; *table & 128; shift += 7) length |= (uintptr_t)(*table++ & 127) << shift;
  table += 1 + (length | (uintptr_t)*table << shift);
  return strncmp((const char*)table, "miniroot", 8) == 0 ? table + 8 : 0;
}

static inline _Unwind_Reason_Code minicc_root_frame(struct _Unwind_Context* frame, void* argument) {
  const struct minicc_root_walk* walk = (const struct minicc_root_walk*)argument;
  const unsigned char* maps =
      minicc_root_maps((const unsigned char*)_Unwind_GetLanguageSpecificData(frame));
  if (!maps) return _URC_NO_REASON;
  int32_t here = (int32_t)(_Unwind_GetIP(frame) - _Unwind_GetRegionStart(frame));
  int32_t count = minicc_root_word(maps, 1), low = 0;
  for (int32_t high = count - 1; low < high;) {
    int32_t middle = (low + high) / 2;
    if (minicc_root_word(maps, 2 + 3 * middle) < here) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (minicc_root_word(maps, 2 + 3 * low) != here) return _URC_NO_REASON;
  /* The stack pointer of this frame is the frame address of the one that it has called. */
  uintptr_t base = minicc_root_word(maps, 0) == 6 ? _Unwind_GetGR(frame, 6) : _Unwind_GetCFA(frame);
  int32_t end = minicc_root_word(maps, 4 + 3 * low);
  for (int32_t i = minicc_root_word(maps, 3 + 3 * low); i < end; i++) {
    walk->visit((uintptr_t*)(base + (intptr_t)minicc_root_word(maps, 2 + 3 * count + i)),
                walk->data);
  }
  return _URC_NO_REASON;
}

/* Visits each root of each call that this thread is in, innermost first. */
static inline void minicc_visit_roots(minicc_root_visitor* visit, void* data) {
  struct minicc_root_walk walk = {visit, data};
  _Unwind_Backtrace(minicc_root_frame, &walk);
}

#endif
