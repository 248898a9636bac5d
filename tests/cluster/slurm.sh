#!/usr/bin/env bash
# Runs a study and the tracks workflow through a real SLURM, and compares their tables with a local run's.
#
#     uv run --extra slurm tests/cluster/slurm.sh
#
# It needs Linux, root, and Debian's slurm-wlm and munge (`apt-get install slurm-wlm munge`), so it is no part of
# routine CI. It starts a cluster of one node in a scratch folder, with its own key, socket and local ports, and
# stops it at the end. It touches no SLURM or munge that the machine already runs.
set -euo pipefail

for program in munged mungekey slurmctld slurmd sbatch truepath; do
    command -v "$program" >/dev/null || { echo "$program is missing: see the top of $0." >&2; exit 2; }
done
[ "$(id -u)" = 0 ] || { echo "slurmd must run as root." >&2; exit 2; }

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
chmod 755 "$scratch"
daemons=()
finish() {
    local status=$?
    [ ${#daemons[@]} = 0 ] || kill "${daemons[@]}" 2>/dev/null || true
    wait
    if [ $status = 0 ]; then rm -rf "$scratch"; else echo "Failed. The logs are in $scratch." >&2; fi
}
trap finish EXIT
cd "$scratch"
mkdir bin state spool local cluster

wait_for() {
    for _ in $(seq 60); do "$@" && return; sleep 0.5; done
    return 1
}
free_port() { python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }
node_is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }

export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=truepath
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$scratch/jobs.txt
MinJobAge=43200
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
$(slurmd -C | head -1) NodeAddr=127.0.0.1
PartitionName=main Nodes=ALL Default=YES State=UP
CONF

# Snakemake clears SLURM's variables inside a job, so each command is wrapped to find this cluster regardless.
for program in sacct sacctmgr sbatch scancel scontrol sinfo squeue srun sshare; do
    printf '#!/bin/sh\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v $program)" >"bin/$program"
done
chmod +x bin/*
PATH=$scratch/bin:$PATH

mungekey --create --keyfile munge.key
munged --foreground --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
    --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed" >munged.log 2>&1 &
daemons+=($!)
wait_for test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
wait_for node_is_idle

run() {
    (cd "$1" && truepath workflow studies tracks --configfile "$here/config.yaml" "${@:2}") >"$1.log" 2>&1
}
truepath example example.csv >/dev/null
run local --cores 1
# This cluster keeps no accounts, so job states come from squeue.
run cluster --workflow-profile slurm --retries 0 --slurm-no-account --slurm-status-command squeue \
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2

tables=$(cd local && find results -name '*.csv')
for table in $tables; do cmp "local/$table" "cluster/$table"; done
jobs=$(grep -c JobState=COMPLETED jobs.txt)
echo "$(sinfo --version) completed $jobs jobs, and all $(wc -w <<<"$tables") tables match the local run's byte for byte."
