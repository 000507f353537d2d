# shellcheck shell=bash
# Installs Debian packages, for install.sh and CI. With nothing missing it needs neither root nor a network.

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

refresh_package_lists() {
    [[ ${package_lists_are_fresh-} ]] || as_root apt-get update -qq
    package_lists_are_fresh=yes
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt. Install its equivalents of these, and leave out -d: $*" >&2
        return 1
    fi
    local name missing=()
    for name; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    echo "== Installing ${missing[*]}"
    refresh_package_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
