<?php
// Loaded before a student's program. Reports a fatal error over the channel.

namespace Whymark;

const FRAME_BYTES = 480;
const MAX_FRAMES = 200;
const FATAL = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;

function report(array $fields): void
{
    $record = '';
    foreach ($fields as $field) {
        $field = substr((string) $field, 0, 2000);
        $record .= strlen($field) . ':' . $field;
    }
    foreach (str_split($record . "\n", FRAME_BYTES) as $piece) {
        fwrite(STDERR, sprintf("\x01%s%04x%s", getenv('WHYMARK_CHANNEL'), strlen($piece), $piece));
    }
}

set_exception_handler(function (\Throwable $error): void {
    $fields = ['threw', get_class($error), $error->getMessage(), $error->getFile(), $error->getLine()];
    // Each step of a trace names a function, and the place that it was called from.
    foreach (array_slice($error->getTrace(), 0, MAX_FRAMES) as $step) {
        array_push($fields, $step['function'], $step['file'] ?? '', $step['line'] ?? 0);
    }
    report(array_merge($fields, ['']));
    exit(255);
});

register_shutdown_function(function (): void {
    ini_set('memory_limit', '-1');
    $error = error_get_last();
    if ($error !== null && $error['type'] & FATAL) {
        report(['threw', 'fatal error', $error['message'], $error['file'], $error['line'], '']);
    }
});
