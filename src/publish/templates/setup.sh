#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")"

bash install-toolchains
chmod 755 whymark
# A binary that cannot start here should fail the build, not a student's submission.
./whymark doctor
# Outside this folder, because programs must be able to read the packages that go there.
mkdir -p ../cache
WHYMARK_CACHE="$PWD/../cache" ./whymark setup '@SPEC@'
