#!/bin/sh
# Remake lib/pulse/weights.bin: train.sh first|tuning [FOLDER]. Run from the top of the tree, on Debian 12, with
# ffmpeg, libfluidsynth3 and a Python that has numpy, scipy and PyTorch. material.tsv lists everything that each
# stage learns from. Afterwards run lib/beat/train/fit.py, whose numbers depend on the network.
#
# first: from nothing, in half an hour with 16 cores and a fast GPU. A wide network learns from generated music,
# whose beats are known. It then labels real recordings, so their beats are model-labelled, and learns from those
# too. The small network learns from both and from the wide one's opinions.
#
# tuning: from the weights in the tree, in under an hour on one CPU core. They label the recordings, and learn
# from those and from newly generated music.
set -eu
stage=${1:?give a stage: first or tuning}
train=lib/pulse/train
work=${2:-build/pulse-$stage}
python=${PYTHON:-python3}

mkdir -p "$work/packages"
cc -O2 -D_GNU_SOURCE -shared -fPIC -Ilib -o "$work/libbands.so" \
    lib/pulse/bands.c lib/audio/spectrum.c lib/base/error.c lib/base/memory.c -lm
export LD_LIBRARY_PATH="$work${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" OMP_NUM_THREADS=1

awk -v stage="$stage" '$3 == stage || $3 == "both" { print $2 }' $train/material.tsv | while read -r package; do
    (
        cd "$work/packages"
        [ ! -d "$package" ] || exit 0
        apt-get download "$package"
        dpkg -x "$package"_*.deb "$package"
        rm "$package"_*.deb
        find "$package" -name '*.pk3' -exec "$python" -m zipfile -e {} "$package" \;
    )
done
[ -d "$work/labelled" ] || "$python" $train/gather.py "$work/packages" "$work/material"

render() {
    "$python" $train/render.py "$work/material" "$work/rendered" "$@"
}
fit() {
    name=$1
    shift
    "$python" $train/fit.py "$work/rendered" "$work/$name.pt" "$@"
}
label() {
    "$python" $train/label.py "$1" "$work/material/recordings" "$work/labelled"
}
if [ "$stage" = first ]; then
    render --hours 100
    fit wide --scale 3 --steps 8000
    label "$work/wide.pt"
    fit wiser --start "$work/wide.pt" --recordings "$work/labelled" --steps 11000
    label "$work/wiser.pt"
    fit small --teacher "$work/wiser.pt" --recordings "$work/labelled" --steps 20000
    fit final --start "$work/small.pt" --teacher "$work/wiser.pt" --recordings "$work/labelled" \
        --real-share 0.65 --rate 0.0015 --steps 6000
else
    label lib/pulse/weights.bin
    render --hours 12 --jobs 1
    fit final --start lib/pulse/weights.bin --recordings "$work/labelled" --batch 8 --real-share 0.375 \
        --rate 0.0005 --steps 4000
fi
cp "$work/final.bin" lib/pulse/weights.bin
