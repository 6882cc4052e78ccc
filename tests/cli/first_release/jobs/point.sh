#!/bin/sh
# Evaluates the point whose number is given.
folder=/data/jobs
mkdir -p "$folder/logs"
exec /usr/bin/mxhw sweep --run "$folder" --point "$1" >>"$folder/logs/$1.log" 2>&1
