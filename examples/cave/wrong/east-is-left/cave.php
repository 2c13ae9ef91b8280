<?php

function search(array &$cave, int $row, int $column): ?string
{
    foreach (['e' => [0, -1], 's' => [1, 0], 'w' => [0, 1], 'n' => [-1, 0]] as $letter => [$down, $right]) {
        [$r, $c] = [$row + $down, $column + $right];
        $cell = $cave[$r][$c] ?? 'R';
        if ($cell === 'M') {
            return $letter;
        }
        if ($cell === '.') {
            $cave[$r][$c] = ' ';
            $rest = search($cave, $r, $c);
            if ($rest !== null) {
                return $letter . $rest;
            }
        }
    }
    return null;
}

$cave = array_map('str_split', array_slice(file($argv[1], FILE_IGNORE_NEW_LINES), 1));
echo implode("\n", array_map('implode', $cave)), "\n\n";
foreach ($cave as $row => $cells) {
    if (in_array('S', $cells)) {
        $path = search($cave, $row, array_search('S', $cells));
    }
}
echo implode("\n", array_map('implode', $cave)), "\n\n";
echo $path === null ? "没有路径\n" : "路径：{$path}\n";
