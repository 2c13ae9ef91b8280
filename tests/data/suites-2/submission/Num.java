public class Num { static int twice(int n) { return n * n; } }
