#include <stdio.h>
#include <stdlib.h>

static int ask(const char *prompt, int least, int most) {
    int number;
    do {
        printf("%s", prompt);
        if (scanf("%d", &number) != 1) {
            exit(1);
        }
    } while (number < least || number > most);
    return number;
}

static int ascending(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}

int main(void) {
    int count = ask("How many grades? ", 1, 1000);
    int *grades = malloc(count * sizeof *grades);
    for (int index = 0; index < count; index++) {
        grades[index] = ask("Grade: ", 0, 100);
    }
    qsort(grades, count, sizeof *grades, ascending);
    printf("Median: %.1f\n", (grades[(count - 1) / 2] + grades[count / 2]) / 2.0);
    free(grades);
    return 0;
}
