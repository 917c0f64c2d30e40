#!/bin/sh
# Gives this user a menu entry, the file association and the command for the app in this folder.
# The app stays here. Run this again after moving it, and with --remove to take them away.
set -eu

app=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/svmstudio.desktop
link=$HOME/.local/bin/svmstudio

shared_files() {
  (cd "$app/share" && find . -type f)
}

# pip and pipx put their own command in the same place.
link_is_ours() {
  [ -L "$link" ] && [ "$(readlink "$link")" = "$data/svmstudio/app/svmstudio" ]
}

add() {
  shared_files | while read -r file; do
    install -D -m 644 "$app/share/$file" "$data/$file"
  done
  # Desktops cannot start a program with some characters in its path, so they are given a link.
  mkdir -p "$data/svmstudio"
  ln -sfn "$app" "$data/svmstudio/app"
  program=$data/svmstudio/app/svmstudio
  # Exec is unescaped twice: as a value, and then as a quoted argument.
  quoted=$(printf '%s' "$program" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
  {
    grep -v '^Exec=' "$app/share/applications/svmstudio.desktop"
    printf 'Exec="%s" %%f\n' "$quoted"
    # This hides the entry if the app's folder is deleted.
    printf 'TryExec=%s\n' "$(printf '%s' "$program" | sed 's/\\/\\\\/g')"
  } >"$entry"
  if [ -e "$link" ] || [ -L "$link" ]; then
    link_is_ours || printf '%s is another installation, and is left as it is.\n' "$link"
  else
    mkdir -p "$(dirname "$link")"
    ln -s "$program" "$link"
  fi
}

remove() {
  shared_files | while read -r file; do
    rm -f "$data/$file"
  done
  if link_is_ours; then rm "$link"; fi
  rm -f "$data/svmstudio/app"
  rmdir "$data/svmstudio" 2>/dev/null || true
}

refresh() {
  for pair in update-mime-database:mime update-desktop-database:applications; do
    tool=${pair%:*} folder=$data/${pair#*:}
    if ! command -v "$tool" >/dev/null; then
      echo "$tool is not installed, so the desktop may not notice the change." >&2
    elif [ -d "$folder" ]; then
      "$tool" "$folder"
    fi
  done
  # A newer folder tells desktops that their cache of icons is out of date.
  touch -c "$data/icons/hicolor"
}

case "$*" in
  "")
    add
    refresh
    echo "SVM Studio is in the menu, and opens .svmstudio files."
    ;;
  --remove)
    remove
    refresh
    printf 'SVM Studio is out of the menu. To remove the app itself, delete %s\n' "$app"
    ;;
  *)
    echo "usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac
