#!/bin/sh
# Remake lib/pulse/weights.bin. Run from the top of the tree, on Debian 12, with ffmpeg, libfluidsynth3 and
# a Python that has numpy, scipy and PyTorch. material.tsv lists everything that the network learns from.
#
# A wide network learns from generated music, whose beats are known. It then labels real recordings, so their
# beats are model-labelled, and learns from those too. The small network that ships learns from both and from
# the wide one's opinions. This takes about half an hour with 16 cores and a fast GPU. The result is alike but
# not the same bytes: the first networks behind the shipped weights saw only part of the generated music.
set -eu
train=lib/pulse/train
work=${1:-build/pulse}
python=${PYTHON:-python3}

mkdir -p "$work/packages"
cc -O2 -D_GNU_SOURCE -shared -fPIC -Ilib -o "$work/libbands.so" \
    lib/pulse/bands.c lib/audio/spectrum.c lib/base/error.c lib/base/memory.c -lm
export LD_LIBRARY_PATH="$work${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"

tail -n +2 $train/material.tsv | cut -f 2 | while read -r package; do
    (
        cd "$work/packages"
        [ ! -d "$package" ] || exit 0
        apt-get download "$package"
        dpkg -x "$package"_*.deb "$package"
        find "$package" -name '*.pk3' -exec "$python" -m zipfile -e {} "$package" \;
    )
done

"$python" $train/gather.py "$work/packages" "$work/material"
export OMP_NUM_THREADS=1
"$python" $train/render.py "$work/material" "$work/rendered" --hours 100

fit() {
    name=$1
    shift
    "$python" $train/fit.py "$work/rendered" "$work/$name.pt" "$@"
}
label() {
    "$python" $train/label.py "$work/$1.pt" "$work/material/recordings" "$work/labelled"
}
fit wide --scale 3 --steps 8000
label wide
fit wiser --start "$work/wide.pt" --recordings "$work/labelled" --steps 11000
label wiser
fit small --teacher "$work/wiser.pt" --recordings "$work/labelled" --steps 20000
fit final --start "$work/small.pt" --teacher "$work/wiser.pt" --recordings "$work/labelled" \
    --real-share 0.65 --rate 0.0015 --steps 6000
cp "$work/final.bin" lib/pulse/weights.bin
