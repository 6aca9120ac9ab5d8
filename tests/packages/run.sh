#!/usr/bin/env bash
# run.sh FOLDER: installs the packages of build/packages in a clean Debian 12, and runs the main job from each.
# FOLDER gets that system, and a second call reuses it. It takes root and debootstrap.
set -euo pipefail
root=${1:?give a folder for the clean system}
packages=$(cd "$(dirname "$0")/../../build/packages" && pwd)

inside() { chroot "$root" env -i HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"; }
install_inside() { inside apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }

# main_job PREFIX
main_job() {
    local crosscap=("$1/bin/crosscap" -q -C /root/sample)
    inside rm -rf /root/sample
    inside "${crosscap[@]}" doctor
    inside "$1/bin/crosscap" -q caption --pretrained /root/tests/phone --set vlm.model=/root/tests/smolvlm \
        -o /root/captions.csv --overwrite
    inside grep -qF tests/phone/plain.heic /root/captions.csv
    inside "${crosscap[@]}" init /root/sample --sample
    inside "${crosscap[@]}" train --name first --steps 40
    inside "${crosscap[@]}" evaluate first
    inside "${crosscap[@]}" inspect /root/tests/pages.parquet
    inside "${crosscap[@]}" add phone /root/tests/phone
    inside "${crosscap[@]}" search "a red square" --domains phone --set encoder.image=/root/tests/siglip
    inside "${crosscap[@]}" gap --samples 100
    # shellcheck disable=SC2016
    inside xvfb-run -a sh -c '"$0" /root/sample & timeout 60 xdotool search --sync --onlyvisible --name Crosscap && kill $!' \
        "$1/bin/crosscap-workbench"
}

[[ -e $root/etc/debian_version ]] || debootstrap --variant=minbase bookworm "$root" >/dev/null
mount -t proc proc "$root/proc"
trap 'umount "$root/proc"' EXIT
tests=$(dirname "$0")/..
mkdir -p "$root/root/tests/phone"
cp -r "$tests/fixtures/containers/pages.parquet" "$tests/core/pretrained/models/"{siglip,smolvlm} "$root/root/tests"
cp "$tests"/fixtures/data/plain.{heic,avif} "$root/root/tests/phone"
cp "$packages"/*.deb "$root/tmp/crosscap.deb"
install_inside /tmp/crosscap.deb xvfb xauth xdotool
main_job /usr

# The archive needs the libraries that the .deb brought, and must do without the .deb's own files.
inside dpkg --purge crosscap
folder='/opt/another place'
inside rm -rf "$folder"
inside mkdir "$folder"
tar -xf "$packages"/*.tar.zst --strip-components=1 -C "$root$folder"
main_job "$folder"
echo "both packages work"
