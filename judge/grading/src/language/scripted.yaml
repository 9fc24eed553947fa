# A problem's own program that brings `build` and `run` scripts.
name: A shell
tools: [sh]
version: [-c, echo POSIX]
compile: ["{tool}", -c, "if [ -f build ]; then ./build; fi && { test -f run || ! echo there is no file named run; }"]
run: ["{program}/run"]
