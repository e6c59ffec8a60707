# What ./tufa and benchmarks/run share: finding Java and keeping a module's jars up to date. Needs $root.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! command -v "$java" >/dev/null; then
  echo "tufa: found no Java; install JDK 17 or later, or set JAVA_HOME" >&2
  exit 1
fi

# In the C locale the JVM cannot decode arguments or file names beyond ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in '' | C | POSIX) export LC_ALL=C.UTF-8 ;; esac

# The JVM's warnings go to standard output unless told otherwise.
java_options=(-XX:MaxRAMPercentage=75 -Xshare:auto -Xlog:disable '-Xlog:all=warning,cds*=off:stderr')
case "${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${TUFA_JAVA_OPTS:-}" in
  *-XX:+Use*GC*) ;;
  *) java_options+=(-XX:+UseParallelGC) ;;
esac
# From Java 24 on, the JVM would warn that the Snappy and protobuf libraries use Unsafe. Java 17 refuses the flag's own form.
java_options+=(-Dsun.misc.unsafe.memory.access=allow)
# An optional module is built when a statement first needs it, and its jars are added to the running JVM.
java_options+=("-Dtufa.fetch=$root/cli/fetch-module" --add-opens=java.base/jdk.internal.loader=ALL-UNNAMED)
read -ra extra_options <<<"${TUFA_JAVA_OPTS:-}"
java_options+=(${extra_options[@]+"${extra_options[@]}"})

is_stale() {
  [[ ! -e $home/built ]] || [[ -n $(cd "$root" && find . \( -name target -o -name .git -o -path '*/src/test' \) -prune \
    -o \( -name pom.xml -o -path '*/src/main/*' \) -newer "$home/built" -print -quit) ]]
}

build() {
  if ! command -v mvn >/dev/null; then
    echo "tufa: must build first, but found no Maven (mvn)" >&2
    exit 1
  fi
  echo "Building Tufa ($1); the first build also downloads its libraries ..." >&2
  local next=$home.next
  rm -rf "$next" && mkdir -p "$next" && touch "$next/built"
  if ! (cd "$root" && mvn -B -q -Dquick -Dmaven.test.skip -pl "$1" -am package </dev/null >"$home.log" 2>&1); then
    cat "$home.log" >&2
    echo "tufa: the build failed" >&2
    exit 1
  fi
  # Copies, so that a later Maven run does not change the jars under a running JVM.
  cp "$root/$1"/target/*.jar "$next"
  tr ':' '\n' <"$root/$1/target/classpath" | while IFS= read -r jar || [[ -n $jar ]]; do cp "$jar" "$next"; done
  rm -rf "$home" && mv "$next" "$home"
}

# Builds the module in folder $1 if need be, and sets $home to the folder of its jars and $classpath to their list.
ensure_built() {
  home=$root/target/launcher/${1//\//-}
  if [[ ! -e $root/pom.xml ]]; then
    # An unpacked release has the command's jars, and no sources.
    home=$root/lib
    if [[ $1 != cli ]]; then
      echo "tufa: $1 is not in the release archive; run ./tufa from a checkout, which builds it" >&2
      exit 1
    fi
  elif is_stale; then
    mkdir -p "$root/target/launcher"
    (
      if command -v flock >/dev/null; then flock 9; fi
      if is_stale; then build "$1"; fi
    ) 9>"$root/target/launcher/lock"
  fi
  local jars=("$home"/*.jar) IFS=:
  classpath=${jars[*]}
}
