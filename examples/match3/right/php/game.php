<?php
$data = array_map('intval', preg_split('/\s+/', trim(file_get_contents($argv[1]))));
$board = array_slice($data, 2, 64);
$colours = array_slice($data, 67);
$used = $total = $step = 0;

function show(string $title, array $cells): void {
    echo "{$title}：\n    1 2 3 4 5 6 7 8\n  +-----------------+\n";
    foreach (array_chunk($cells, 8) as $r => $row) {
        echo $r + 1, ' | ', strtr(implode(' ', $row), '0', '-'), " |\n";
    }
    echo "  +-----------------+\n";
}

while (true) {
    for ($c = 0; $c < 8; $c++) {
        for ($i = 56 + $c; $i >= 0; $i -= 8) {
            $board[$i] = $board[$i] ?: $colours[$used++ % count($colours)];
        }
    }
    $groups = [];
    foreach ($board as $i => $colour) {
        foreach ($i % 8 < 6 ? [1, 8] : [8] as $d) {
            if (($board[$i + 2 * $d] ?? 0) != $colour || $board[$i + $d] != $colour) continue;
            $new = [$i, $i + $d, $i + 2 * $d];
            foreach ($groups as $k => $old) {
                if (!array_intersect($old, $new)) continue;
                $new = array_unique([...$old, ...$new]);
                unset($groups[$k]);
            }
            $groups[] = $new;
        }
    }
    if (!$groups) break;

    $step++;
    show("第{$step}步", $board);
    $points = 0;
    foreach ($groups as $group) {
        $n = count($group);
        $points += [10, 15, 20, 30, 40, 70, 100][$n - 3] ?? 50 * ($n - 7);
        foreach ($group as $i) $board[$i] = '*';
    }
    show('消除', $board);
    foreach (array_keys($board, '*', true) as $i) {
        for (; $i >= 8; $i -= 8) $board[$i] = $board[$i - 8];
        $board[$i] = 0;
    }
    show('下落', $board);
    echo "第{$step}步得分：{$points}\n";
    $total += $points;
}
show('结束', $board);
echo "共{$step}步，总分：{$total}\n";
