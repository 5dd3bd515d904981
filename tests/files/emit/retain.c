// What is marked `retain` survives --gc-sections, and what is not does not.
// RUN: %minicc -c %s -o direct.o && %minicc -S %s -o text.s && as text.s -o assembled.o
// RUN: for object in direct.o assembled.o; do %minicc $object -Wl,--gc-sections -o program \
// RUN:   && test "$(strings program | grep -o 'TAG_.*' | sort | xargs)" = 'TAG_named TAG_plain TAG_shared' \
// RUN:   && nm program | grep -q unused_function || exit; done
// RUN: not %minicc --emit=nasm %s 2>&1 | grep 'retain.c:.*must retain'
__attribute__((retain, section(".data"))) static char shared[] = "TAG_shared";
__attribute__((retain)) static const char plain[] = "TAG_plain";
__attribute__((retain, section("named"))) static const char placed[] = "TAG_named";
__attribute__((used, section("dropped"))) static const char lost[] = "TAG_dropped";
__attribute__((retain)) static void unused_function(void) {}
int main(void) {}
