// .debug_aranges lists the code of each function, whatever its section.

// RUN: for kind in -c -S; do out=t.o; test $kind = -c || out=t.s; \
// RUN:   %minicc -g $kind %s -o $out && gcc $out -o t && llvm-dwarfdump-19 --debug-aranges t > ranges && \
// RUN:   nm -S t | grep -E ' (main|apart)$' > functions && test $(wc -l < functions) = 2 && \
// RUN:   while read start size rest; do \
// RUN:     grep -F "$(printf '[0x%%s, 0x%%016x)' $start $((0x$start + 0x$size)))" ranges || exit 1; \
// RUN:   done < functions || exit 1; done

__attribute__((section("elsewhere"))) void apart(void) { __asm__("nop"); }
int main(void) { return 0; }
