// RUN: %minicc -c %s -o a.o && nm a.o | grep ' T read@OLD_1$'
__attribute__((symver("read@OLD_1"))) int old_read(void) { return 1; }
