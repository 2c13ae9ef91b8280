<?php
function descend($depth) {
    return descend($depth + 1) + 1; /* memory */
}

function look($thing) {
    return $thing->size(); /* null */
}

$what = trim(fgets(STDIN));
if ($what === 'memory') descend(0);
if ($what === 'null') look(null);
if ($what === 'divide') intdiv(1, 0); /* divide */
echo ctype_alpha($what) ? "ok\n" : "";
