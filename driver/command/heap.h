// Suits glibc's malloc to a short run that touches tens of megabytes once. By default it grows a
// thread's heap by a system call for each page, and takes a page fault for each as well.
#pragma once

#include <cstddef>

namespace minicc {

/// To be called first of all.
void tuneHeap();

/// `malloc`, on huge pages where the system has them: clearing one costs no more than fifty faults
/// on small ones. Throws if there is no memory.
void* allocateOnHugePages(size_t bytes);

/// To be called by a new thread that will use much memory, so that it does not start on small
/// pages.
void skipSmallPages();

}  // namespace minicc
