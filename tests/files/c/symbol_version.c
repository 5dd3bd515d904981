// RUN: %minicc -c %s -o a.o && nm a.o | grep -o '[A-Z] .*@.*' | LC_ALL=C sort | xargs > names
// RUN: echo 'B count@OLD_1 T both@@NEW_2 T both@OLD_1 T late@@NEW_2 T read@OLD_1 T twice@OLD_1' | diff - names
// RUN: not %minicc -c -DUNDEFINED %s 2>&1 | grep "'absent' must be defined and public to have a version"
__attribute__((symver("read@OLD_1"))) int old_read(void) { return 1; }
__attribute__((symver("both@OLD_1"), symver("both@@NEW_2"))) int either(void) { return 2; }
int tentative __attribute__((symver("count@OLD_1")));

int after_its_definition(void) { return 3; }
int after_its_definition(void) __attribute__((symver("late@@NEW_2")));

__attribute__((symver("twice@OLD_1"))) int repeated(void);
__attribute__((symver("twice@OLD_1"))) int repeated(void) { return 4; }

#ifdef UNDEFINED
int absent(void) __attribute__((symver("absent@OLD_1")));
int user(void) { return absent(); }
#endif
