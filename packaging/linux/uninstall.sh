#!/bin/sh
# Takes away what install.sh added.
exec sh "$(dirname "$(readlink -f "$0")")/install.sh" --remove
