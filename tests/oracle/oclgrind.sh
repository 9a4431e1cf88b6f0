#!/bin/sh
# Runs a cmocka program on Oclgrind's simulated device. Oclgrind reports races and bad accesses on standard
# error without changing the exit status, so anything written there is a failure.
# It cannot run an intrinsic that its own optimizer and inliner emit, so those are off. It counts as a GPU, so
# the groups have a GPU's sizes.
set -u
export CMOCKA_MESSAGE_OUTPUT=TAP LINSWEEP_TEST_DEVICE=0
exec 3>&1
reports=$(oclgrind --build-options '-cl-opt-disable -DINLINE=inline' --data-races --uninitialized --check-api --max-errors 10 "$@" 2>&1 >&3)
status=$?
if [ -n "$reports" ]; then
    printf '%s\n' "$reports" >&2
    exit 1
fi
exit "$status"
