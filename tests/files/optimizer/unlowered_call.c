// The callee has its structures in registers by the time that the caller, which has not, is folded.
// RUN: %minicc -O2 --passes=inline,fold,lower-abi,build-ssa,inline --run %s
struct pair { long a, b; };
static __attribute__((noinline)) struct pair swap(struct pair p) { return (struct pair){p.b, p.a}; }
int main(int argc, char **argv) { return swap((struct pair){argc, 42}).a != 42; }
