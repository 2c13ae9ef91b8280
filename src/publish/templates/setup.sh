#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")"

bash install-toolchains
chmod 755 whymark
# A binary that cannot start here should fail the build, not a student's submission.
./whymark doctor
