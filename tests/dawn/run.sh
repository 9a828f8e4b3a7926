#!/bin/sh
# Starts the bundle with its own Node and Vulkan loader.
here=$(cd "$(dirname "$0")" && pwd)
LD_LIBRARY_PATH="$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" exec "$here/node" "$here/main.mjs" "$@"
