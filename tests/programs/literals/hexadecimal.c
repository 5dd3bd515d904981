// Hexadecimal digits that look like another prefix or an exponent.
int main(void) { return 0x0b1 != 177 || 0x0B0f != 2831 || 0b101 != 5 || 0x1e1 != 481 || 00 != 0; }
