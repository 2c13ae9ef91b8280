#include "calc.h"
int add(int a, int b) { return a + b; }
int half(int n) { return n / 2; }
int triple(int n) { return n * 3; }
int negate(int n) { return 0 - n; }
int square(int n) { return n * n; }
int is_small(int n) { return n < 10; }
