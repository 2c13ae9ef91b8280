"""Parts of scripts/benchmark."""
