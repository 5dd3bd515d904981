// Suits glibc's malloc to a short run that touches tens of megabytes once. By default it grows a
// thread's heap by a system call for each page, and takes a page fault for each as well. These
// calls change only the speed.
#pragma once

namespace minicc {

/// To be called first of all.
void tuneHeap();

/// Once the calling thread has used its first megabytes, backs its heap with huge pages.
void preferHugePages();

}  // namespace minicc
