#!/bin/sh
# Usage: chart.sh TICKTAPE OUTPUT.svg
# Draws what a cell update costs the dense engine against the size of the grid.
set -eu

measure() {
    for side in 64 128 256 512 1024 2048 4096 8192 16384; do
        "$1" bench --size "$side" --ticks $((40000000000 / side / side + 256)) --engine dense \
            --threads "$2" --csv | awk -F, -v side="$side" '
                NR == 1 { for (i = 1; i <= NF; i++) if ($i == "cell_updates_per_second") rate = i }
                NR == 2 { print side, 1e12 / $rate }'
    done
    echo e
}

{
    cat <<'END'
set terminal svg size 640,340 font "sans-serif,13" background "white"
set logscale x 2
set yrange [0:]
set grid ytics
set xlabel "Side of a random grid, in cells"
set ylabel "Picoseconds for a cell update"
set key top right
plot "-" with linespoints lw 2 pt 7 title "One thread", "-" with linespoints lw 2 pt 5 title "Two threads"
END
    measure "$1" 1
    measure "$1" 2
} | gnuplot >"$2"
