// Attributes and pragmas give single functions the flags of the command line.
// RUN: %minicc -O2 --stop-after=fold %s | FileCheck %s
// RUN: for fault in 1 2 3 4 5 6 7; do not %minicc -c -DFAULT=$fault %s; done 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ERROR

// CHECK-LABEL: function @wraps
// CHECK-NOT: nsw
__attribute__((optimize("O2,wrapv", "-fno-tree-pre"))) int wraps(int x);
__attribute__((target("avx2,no-fma", "arch=haswell"))) int wraps(int x) { return x + 1; }

// CHECK-LABEL: function @plain{{.*}} unoptimized
__attribute__((optimize(0))) int plain(int x) { return x + 1; }
// CHECK-LABEL: function @none{{.*}} unoptimized
__attribute__((optnone)) int none(int x) { return x + 1; }
// CHECK-LABEL: function @hidden{{.*}} opaque
__attribute__((noipa)) int hidden(void) { return 1; }

#pragma GCC push_options
#pragma GCC optimize("-fno-delete-null-pointer-checks")
#pragma GCC target("sse4.2")
// CHECK-LABEL: function @pushed{{.*}} null_is_valid
void pushed(void) {}
#pragma GCC pop_options
// CHECK-LABEL: function @popped
// CHECK-NOT: null_is_valid
void popped(void) {}
#pragma GCC optimize "wrapv"
#pragma GCC reset_options
// CHECK-LABEL: function @reset
// CHECK: nsw
int reset(int x) { return x + 1; }

// CHECK-LABEL: function @tests_flags{{.*}} float_environment
void tests_flags(void) {
#pragma STDC FENV_ACCESS ON
}

#if FAULT == 1
// ERROR: :[[@LINE+1]]:{{.*}} '-fshort-enums' is not supported
__attribute__((optimize("short-enums"))) void f(void);
#elif FAULT == 2
// ERROR: :[[@LINE+1]]:{{.*}} '-fcommon' cannot be given to a single function
#pragma GCC optimize("common")
#elif FAULT == 3
// ERROR: :[[@LINE+1]]:{{.*}} unknown option '-mnonsense'
__attribute__((target("nonsense"))) void f(void);
#elif FAULT == 4
// ERROR: :[[@LINE+1]]:{{.*}} tls_model must be
__thread int x __attribute__((tls_model("inital-exec")));
#elif FAULT == 5
// ERROR: :[[@LINE+1]]:{{.*}} 'simd' is not supported on a definition
__attribute__((simd)) double f(double x) { return x; }
#elif FAULT == 6
// ERROR: :[[@LINE+1]]:{{.*}} #pragma STDC FENV_ROUND is not supported
#pragma STDC FENV_ROUND FE_UPWARD
#elif FAULT == 7
// ERROR: :[[@LINE+1]]:{{.*}} 'no_reorder' is not supported in a file with top-level asm
__attribute__((no_reorder)) int x = 1;
__asm__(".data");
#endif
