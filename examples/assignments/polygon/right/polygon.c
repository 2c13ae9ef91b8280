#include <math.h>
#include <stdio.h>

int main(void) {
    int count;
    double x[200], y[200], perimeter = 0, twice_area = 0;
    if (scanf("%d", &count) != 1 || count < 3) {
        puts("Not a polygon");
        return 1;
    }
    for (int i = 0; i < count; i++) {
        if (scanf("%lf %lf", &x[i], &y[i]) != 2) return 2;
    }
    for (int i = 0; i < count; i++) {
        int next = (i + 1) % count;
        perimeter += hypot(x[next] - x[i], y[next] - y[i]);
        twice_area += x[i] * y[next] - x[next] * y[i];
    }
    printf("perimeter: %.3f\narea: %.3f\n", perimeter, fabs(twice_area) / 2);
    return 0;
}
