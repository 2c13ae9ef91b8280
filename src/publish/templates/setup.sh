#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")"

bash install-toolchains
chmod 755 whymark
# Outside this folder, because programs must be able to read the packages that go there.
mkdir -p ../cache
export WHYMARK_CACHE="$PWD/../cache"
[[ ! -d junit ]] || export WHYMARK_JUNIT="$PWD/junit"
# A binary that cannot start here should fail the build, not a student's submission. This also makes
# what speeds up every later check.
./whymark doctor
./whymark setup '@SPEC@'
