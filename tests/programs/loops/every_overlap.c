// A vector loop runs only where its arrays are far enough apart, to the element.
enum { kLength = 120, kFurthest = 70 };

__attribute__((noinline)) static void follow(int* to, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = ~from[i];
}

__attribute__((noinline)) static void columns(int* to, const int* row, const int* matrix, int n,
                                              int rows) {
  for (int j = 0; j < n; j++) {
    int sum = 0;
    for (int k = 0; k < rows; k++) sum ^= row[k] + matrix[k * n + j];
    to[j] = sum & 0xfff;
  }
}

int main(void) {
  static int fast[kLength + 2 * kFurthest];
  static volatile int slow[kLength + 2 * kFurthest];
  for (int gap = -kFurthest; gap <= kFurthest; gap++) {
    for (int i = 0; i < kLength + 2 * kFurthest; i++) fast[i] = slow[i] = i * 7 % 31;
    volatile int length = kLength, width = 16;
    int* from = fast + kFurthest;
    follow(from + gap, from, length);
    for (int i = kFurthest; i < kFurthest + kLength; i++) slow[i + gap] = ~slow[i];
    columns(from + gap, fast, from, width, width / 5);
    for (int j = 0; j < width; j++) {
      int sum = 0;
      for (int k = 0; k < 3; k++) sum ^= slow[k] + slow[kFurthest + k * width + j];
      slow[kFurthest + gap + j] = sum & 0xfff;
    }
    for (int i = 0; i < kLength + 2 * kFurthest; i++) {
      if (fast[i] != slow[i]) return 1;
    }
  }
  return 0;
}
