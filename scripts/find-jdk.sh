# Sourced by the launchers: exports JAVA_HOME for a JDK 25 or later, or exits saying how to install one.

is_jdk_25() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] &&
    grep -Eq '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

find_jdk() {
  on_path=$(command -v javac 2>/dev/null) && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
  for home in "${JAVA_HOME:-}" "$on_path" "${CONDA_PREFIX:-}/lib/jvm" \
    /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /usr/local/*jdk* /opt/*jdk* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "${HOME:-}"/.asdf/installs/java/* \
    "${HOME:-}"/.local/share/mise/installs/java/*; do
    if is_jdk_25 "$home"; then
      echo "$home"
      return 0
    fi
  done
  return 1
}

if ! JAVA_HOME=$(set +f; find_jdk); then
  echo "Monodon needs a JDK 25: install one ('sdk install java 25-tem' or 'brew install openjdk@25'), or point JAVA_HOME at it." >&2
  exit 1
fi
export JAVA_HOME
