// With a prefix map, builds in two folders give the same bytes.

// RUN: for flag in -fdebug-prefix-map -ffile-prefix-map; do for kind in -c -S; do \
// RUN:   for folder in one other; do mkdir -p $folder && cp %s $folder/main.c && \
// RUN:     echo 'static int get(void) { return 1; }' > $folder/get.h && \
// RUN:     (cd $folder && %minicc -g $flag=/=/unused/ $flag=$PWD=/src $kind $PWD/main.c -o out) || exit 1; done; \
// RUN:   cmp one/out other/out || exit 1; done; done
// RUN: FileCheck %s < one/out
// CHECK: .file 0 "/src" "/src/main.c"
// CHECK: .file 1 "/src/get.h"

#include "get.h"
int main(void) { return get(); }
