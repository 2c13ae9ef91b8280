"""Rows for programs that read and print: prompts, memory checks and the search for a fix."""

from __future__ import annotations

import random
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .bench import CASES, Bench, Rows
from .timing import (
    Timing,
    medians,
    tell,
    timed,
)

# Each adds five numbers, and `@` stands for the prompt.
ADDERS = {
    "a.c": """#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int *numbers = malloc(5 * sizeof *numbers), sum = 0;
    for (int i = 0; i < 5; i++) { printf("@"); scanf("%d", &numbers[i]); sum += numbers[i]; }
    printf("%d\\n", sum);
    free(numbers);
}""",
    "a.py": 'print(sum(int(input("@")) for _ in range(5)))',
    "Main.java": """public class Main { public static void main(String[] args) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    int sum = 0;
    for (int i = 0; i < 5; i++) { System.out.print("@"); sum += in.nextInt(); }
    System.out.println(sum);
} }""",
}
# For the row "explain": the mean and the largest of the numbers that are not negative.
MEAN_PROGRAMS = {
    "mean.py": """n = int(input())
values = [int(word) for word in input().split()]
total = 0
count = 0
largest = 0
for i in range(0, n):
    if values[i] >= 0:
        total += values[i]
        count += 1
    if values[i] > largest:
        largest = values[i]
print("Mean: %.2f" % (1.0 * total / count))
print("Largest: %d" % largest)
""",
    "mean.c": """#include <stdio.h>
int main(void) {
    int n, values[100], total = 0, count = 0, largest = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &values[i]);
        if (values[i] >= 0) {
            total += values[i];
            count += 1;
        }
        if (values[i] > largest)
            largest = values[i];
    }
    printf("Mean: %.2f\\n", 1.0 * total / count);
    printf("Largest: %d\\n", largest);
    return 0;
}
""",
    "Mean.java": """import java.util.Scanner;
public class Mean {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), total = 0, count = 0, largest = 0;
        int[] values = new int[100];
        for (int i = 0; i < n; i++) {
            values[i] = in.nextInt();
            if (values[i] >= 0) {
                total += values[i];
                count += 1;
            }
            if (values[i] > largest)
                largest = values[i];
        }
        System.out.printf("Mean: %.2f\\n", 1.0 * total / count);
        System.out.printf("Largest: %d\\n", largest);
    }
}
""",
}
# Three wrong programs with one slip, one with two, and one that no small edit mends.
SLIPS = [
    {">= 0": "> 0"},
    {"Largest": "largest"},
    {"total += ": "total = "},
    {"%.2f": "%f", "> largest": "< largest"},
    {"total += values[i]": "total = 7 * i", "count += 1": "count = 9", "largest = values[i]": "largest = 5 + i"},
]


def adding(bench: Bench, name: str, source: str, keys: str = "", criterion_keys: str = "") -> Callable[[], Timing]:
    """Writes a spec of cases with five numbers each, and a submission. Gives the run that checks it."""
    folder = bench.top / name
    (folder / "work").mkdir(parents=True)
    (folder / "work" / source).write_text(ADDERS[source].replace("@", "Number: " if keys else ""))
    for number in range(CASES):
        (folder / f"{number}.in").write_text(f"{number}\n" * 5)
        (folder / f"{number}.out").write_text(f"{number * 5}\n")
    criterion = f'[[criteria]]\nname = "Sums"\npoints = 1\ncases = "*.in"\n{criterion_keys}'
    (folder / "whymark.toml").write_text(f'format = 1\nname = "sums"\n{keys}\n{criterion}')
    command = [bench.whymark, "check", ".", "work", "--no-cache"]
    timed(command, folder)
    return lambda: timed(command, folder)


def prompts(bench: Bench) -> None:
    """Without the key the program has no prompts, so that it passes too."""
    for source in ADDERS:
        plain = adding(bench, f"plain-{source}", source)
        typed = adding(bench, f"typed-{source}", source, 'io.prompts = "ignore"')
        times = medians({"plain": plain, "typed": typed}, bench.rounds)
        tell(f"prompts: {source} without the key", times["plain"])
        tell(f"prompts: {source} with it", times["typed"], f"{times['typed'] / times['plain']:.2f} times as long")


def memory(bench: Bench) -> None:
    check = adding(bench, "memory", "a.c", criterion_keys="memory_check = true")
    each = 'valgrind -q --leak-check=full --error-exitcode=1 ./a < "$f" > out; diff out "${f%.in}.out"'
    loop = ["sh", "-ec", f"gcc -g work/a.c -o a; for f in *.in; do {each}; done"]
    times = medians({"whymark": check, "loop": lambda: timed(loop, bench.top / "memory")}, bench.rounds)
    tell("memory: valgrind in a loop", times["loop"])
    tell("memory: whymark", times["whymark"], f"{times['loop'] / times['whymark']:.0f} times faster")


def mean_spec(bench: Bench) -> Path:
    folder, dice = bench.top / "mean", random.Random(0)
    (folder / "cases").mkdir(parents=True, exist_ok=True)
    for number in range(12):
        values = [dice.randint(1, 99)] + [dice.choice([0, -7, dice.randint(1, 99)]) for _ in range(number)]
        kept = [value for value in values if value >= 0]
        (folder / f"cases/{number}.in").write_text(f"{len(values)}\n{' '.join(map(str, values))}\n")
        answer = f"Mean: {sum(kept) / len(kept):.2f}\nLargest: {max(kept)}\n"
        (folder / f"cases/{number}.out").write_text(answer)
    criterion = '[[criteria]]\nname = "All"\npoints = 100\ncases = "cases/*.in"\n'
    (folder / "whymark.toml").write_text(f'format = 1\nname = "mean"\nrules = "io"\n{criterion}')
    return folder


def explain(bench: Bench) -> None:
    spec = mean_spec(bench)

    def time_program(name: str, source: str, code: int) -> dict[str, float]:
        work = Path(tempfile.mkdtemp(dir=bench.top))
        (work / name).write_text(source)
        arguments = ["check", str(spec), str(work), "--no-cache"]
        commands = {"plain": [bench.whymark, *arguments], "explain": [bench.whymark, *arguments, "--explain"]}
        contenders: dict[str, Callable[[], Timing]] = {
            label: partial(timed, command, bench.top, (code,)) for label, command in commands.items()
        }
        return medians(contenders, bench.rounds)

    for name, source in MEAN_PROGRAMS.items():
        right, wrong = time_program(name, source, 0), []
        for slip in SLIPS:
            text = source
            for old, new in slip.items():
                text = text.replace(old, new)
            wrong.append(time_program(name, text, 1))
        ratios = sorted(times["explain"] / times["plain"] for times in wrong)
        remark = f"{statistics.median(ratios):.1f} times a plain check, at most {ratios[-1]:.1f}"
        tell(f"explain: {name}, --explain", statistics.median(times["explain"] for times in wrong), remark)
        for label, group in (("right", [right]), ("wrong", wrong)):
            tell(f"explain: {name}, {label} work, plain", statistics.median(t["plain"] for t in group))


ROWS: Rows = {"prompts": prompts, "memory": memory, "explain": explain}
