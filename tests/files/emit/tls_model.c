// A library that must not call __tls_get_addr, which may allocate, asks for initial-exec.

// RUN: %minicc -O1 -fPIC -S %s -o - | FileCheck %s --check-prefixes=CHECK,DYNAMIC
// RUN: %minicc -O1 -fPIC -ftls-model=initial-exec -S %s -o - | FileCheck %s --check-prefixes=CHECK,INITIAL
// RUN: %minicc -O0 -fPIC --emit=mir %s -o t.mir && %minicc -S t.mir -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,DYNAMIC
// RUN: echo 'int sum(void); int main(void) { return sum() != 3; }' > main.c
// RUN: %minicc -O2 -fPIC -shared %s -o t.so && %minicc main.c ./t.so -o t && ./t

static _Thread_local int asked __attribute__((tls_model("initial-exec"))) = 1;
_Thread_local int other = 2;

// CHECK-DAG: asked@GOTTPOFF
// DYNAMIC-DAG: other@TLSGD
// INITIAL-DAG: other@GOTTPOFF
int sum(void) { return asked++ + other; }
