# Sourced by test_window.c: a virtual display of its own, and ways to work the window on it. Nothing
# here counts on the host's speed: each step waits for the window's title to show its effect.
set -eE
trap 'echo "failed: $BASH_COMMAND" >&2' ERR
mkfifo number
# Without -noreset it starts afresh whenever its last client leaves, and turns the next one away.
# -r stops keys from repeating, which they would if a busy host let go of one late.
Xvfb -displayfd 5 -noreset -r -nolisten tcp -screen 0 800x900x24 5> number 2> display.log &
display=$!
trap 'kill $display $player 2> /dev/null || true' EXIT
read -r -t 60 screen < number
export DISPLAY=:$screen SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy
export SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
export ASAN_OPTIONS=detect_leaks=0 # the display's libraries keep memory

await() {
    for _ in $(seq 1200); do
        window=$(xdotool search --name "$1" 2> /dev/null) && return
        kill -0 "$player"
        sleep 0.05
    done
    echo "no window's title matched $1" >&2
    return 1
}

start() {
    "$QPROF" play "$@" &
    player=$!
    await ': playing$'
    xdotool windowfocus --sync "$window"
}

frame() { xdotool getwindowname "$window" | sed 's/.*frame \([0-9]*\).*/\1/'; }

# Presses a key that moves the paused game, and waits until it has.
move() {
    before=$(xdotool getwindowname "$window")
    xdotool key "$1"
    for _ in $(seq 1200); do
        [ "$(xdotool getwindowname "$window")" = "$before" ] || break
        sleep 0.05
    done
    await paused
}

step() { for _ in $(seq "$1"); do move s; done; }
