"""An autograder that says why an answer is wrong. This package only starts the `whymark` program."""
