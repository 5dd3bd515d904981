hello.o: examples/hello.c
