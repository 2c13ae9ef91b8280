#!/bin/sh
# Usage: trace.sh COMMAND...
# Runs a command with wrappers first on PATH, which give each call of a compiler debugging
# information and trace.c. So a Makefile needs no change.
set -eu

name=${0##*/}
if [ "$name" != trace.sh ]; then
  PATH=${PATH#*:}
  set -- "$@" -O0 -g -w -fno-pie "-fdebug-prefix-map=$WHYMARK_WORK=/whymark-work"
  case " $* " in
    *" -c "* | *" -E "* | *" -S "* | *" -M "* | *" -MM "*) exec "$name" "$@" ;;
    *" -shared "*) exec "$name" "$@" -fPIC ;;
    *) exec "$name" "$@" -no-pie -x none "$WHYMARK_WORK/.whymark/trace.o" ;;
  esac
fi

WHYMARK_WORK=$(pwd -P)
own=$WHYMARK_WORK/.whymark
if [ ! -f "$own/trace.o" ]; then
  cc -x c -c "$own/trace.c" -o "$own/trace.o"
  mkdir -p "$own/bin"
  for wrapper in cc c++ gcc g++ clang clang++; do
    # shellcheck disable=SC2016
    echo '#!/bin/sh
. "$WHYMARK_WORK/.whymark/trace.sh"' > "$own/bin/$wrapper"
  done
  chmod +x "$own"/bin/*
fi
export WHYMARK_WORK WHYMARK_CRASH="$own/crash" PATH="$own/bin:$PATH"
exec "$@"
