int add(int a, int b);
int half(int n);
int triple(int n);
int negate(int n);
int square(int n);
int is_small(int n);
