#!/bin/sh
# Builds load_check.cc against the TensorFlow wheel, once, and runs it on a version folder.
# Python only says where the wheels are. Set PYTHON, CXX or BUILD to override the defaults.
set -eu
[ $# -eq 1 ] || { echo "Usage: $0 VERSION_FOLDER" >&2; exit 2; }

folder_of() {
    "${PYTHON:-python3}" -c "import importlib.util as u; print(u.find_spec('$1').submodule_search_locations[0])"
}
tensorflow=$(folder_of tensorflow)
text=$(folder_of tensorflow_text)
source=$(dirname "$0")/load_check.cc
binary=${BUILD:-build}/load_check

if [ ! -x "$binary" ] || [ "$source" -nt "$binary" ] || [ "$tensorflow" -nt "$binary" ]; then
    mkdir -p "$(dirname "$binary")"
    # NDEBUG matches the wheel. libtensorflow_cc registers the kernels, though no symbol names it.
    "${CXX:-c++}" -std=c++17 -O0 -DNDEBUG -DEIGEN_MAX_ALIGN_BYTES=64 \
        -isystem "$tensorflow/include" "$source" -o "$binary" \
        -L"$tensorflow" -Wl,-rpath,"$tensorflow" -Wl,--no-as-needed \
        -l:libtensorflow_cc.so.2 -l:libtensorflow_framework.so.2 -ldl
fi
exec "$binary" "$1" "$text"/python/ops/*.so
