#!/bin/sh
# Usage: sanitize.sh COMPILER COMMAND...
# Runs a build command with wrappers first on PATH, which add the sanitizers to each call of a
# compiler. So a spec's own command, or a Makefile, needs no change.
set -eu

: "${WHYMARK_FOLDER:=$PWD/.whymark}"
export WHYMARK_FOLDER

# The checks are listed, since `undefined` means others to clang than to gcc. Left out are those that
# right programs fail by habit and without harm, such as an array of size 0.
FLAGS="-O0 -g -w -fno-omit-frame-pointer -fno-pie -D_GLIBCXX_ASSERTIONS -U__SANITIZE_ADDRESS__
  -fsanitize=address,alignment,bool,bounds,builtin,enum,integer-divide-by-zero,null,return
  -fsanitize=shift,signed-integer-overflow,unreachable,vptr -fno-sanitize-recover=all"

name=${0##*/}
if [ "$name" != sanitize.sh ]; then
  PATH=${PATH#*:}
  set -- "$@" -include "$WHYMARK_FOLDER/always_checked.h"
  # shellcheck disable=SC2086
  case " $* " in
    *" -c "* | *" -E "* | *" -S "* | *" -M "* | *" -MM "*) exec "$name" "$@" $FLAGS $WHYMARK_COMMON ;;
    *) exec "$name" "$@" $FLAGS $WHYMARK_COMMON $WHYMARK_LINKER -no-pie -pthread -x none "$WHYMARK_RUNTIME" \
      -Wl,--wrap=main,--wrap=_exit,--wrap=_Exit,--wrap=quick_exit ;;
  esac
fi

compiler=$1
shift
own=$WHYMARK_FOLDER
[ -f "$own/runtime.o" ] || "$compiler" -x c -c "$own/runtime.c" -o "$own/runtime.o"
mkdir -p "$own/bin"
wrapped="cc c++ gcc g++ clang clang++ $compiler"
case $1 in gcc-* | g++-* | clang-* | clang++-*) wrapped="$wrapped $1" ;; esac
for wrapper in $wrapped; do
  printf '#!/bin/sh\n. "%s"\n' "$own/sanitize.sh" > "$own/bin/$wrapper"
done
chmod +x "$own"/bin/*
# Object files that were handed in must be made again.
export PATH="$own/bin:$PATH" WHYMARK_RUNTIME="$own/runtime.o" MAKEFLAGS=-B
export WHYMARK_COMMON=-fno-common WHYMARK_LINKER=''
# The usual linker spends most of the build on the sanitizers' libraries; gold takes a third as long.
if command -v ld.gold > /dev/null && WHYMARK_LINKER=-fuse-ld=gold "$@"; then exit 0; fi
# A global that several files define links only as "common", and such a one is not guarded.
"$@" || WHYMARK_COMMON='' "$@"
