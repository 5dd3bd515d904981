// Four sorts of the same random keys: quicksort, merge sort, heapsort and radix sort.
#include "common.h"

enum { COUNT = 200000, ROUNDS = 5 };
static uint32_t keys[COUNT], spare[COUNT];

static void swap(uint32_t *a, uint32_t *b) {
  uint32_t held = *a;
  *a = *b;
  *b = held;
}

static void quicksort(uint32_t *a, int count) {
  while (count > 16) {
    uint32_t pivot = a[count / 2];
    int low = 0, high = count - 1;
    for (;; low++, high--) {
      while (a[low] < pivot) low++;
      while (a[high] > pivot) high--;
      if (low >= high) break;
      swap(a + low, a + high);
    }
    quicksort(a, low);
    a += low, count -= low;
  }
  for (int i = 1; i < count; i++)
    for (int j = i; j > 0 && a[j - 1] > a[j]; j--) swap(a + j - 1, a + j);
}

static void merge_sort(uint32_t *a, int count) {
  if (count < 2) return;
  int half = count / 2, left = 0, right = half, out = 0;
  merge_sort(a, half);
  merge_sort(a + half, count - half);
  for (int i = 0; i < half; i++) spare[i] = a[i];
  while (left < half && right < count) a[out++] = spare[left] <= a[right] ? spare[left++] : a[right++];
  while (left < half) a[out++] = spare[left++];
}

static void sift_down(uint32_t *a, int parent, int count) {
  for (int child; (child = 2 * parent + 1) < count; parent = child) {
    if (child + 1 < count && a[child] < a[child + 1]) child++;
    if (a[parent] >= a[child]) return;
    swap(a + parent, a + child);
  }
}

static void heap_sort(uint32_t *a, int count) {
  for (int i = count / 2; i-- > 0;) sift_down(a, i, count);
  while (count-- > 1) swap(a, a + count), sift_down(a, 0, count);
}

static void radix_sort(uint32_t *a, int count) {
  for (int shift = 0; shift < 32; shift += 8) {
    int starts[257] = {0};
    for (int i = 0; i < count; i++) starts[(a[i] >> shift & 255) + 1]++;
    for (int digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
    for (int i = 0; i < count; i++) spare[starts[a[i] >> shift & 255]++] = a[i];
    memcpy(a, spare, count * sizeof *a);
  }
}

int main(void) {
  void (*const sorts[])(uint32_t *, int) = {quicksort, merge_sort, heap_sort, radix_sort};
  for (int sort = 0; sort < 4; sort++) {
    uint64_t state = 1, sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < COUNT; i++) keys[i] = next_random(&state);
      sorts[sort](keys, COUNT);
      for (int i = 1; i < COUNT; i++) require(keys[i - 1] <= keys[i], "sorted");
      sum = checksum(sum, keys, sizeof keys);
    }
    report("keys", sum);
  }
  return 0;
}
